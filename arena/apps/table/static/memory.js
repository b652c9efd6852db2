// The browser remembers a name, a language and its seats. Where storage is forbidden, the tab's history keeps them.
function openStorage() {
  try {
    localStorage.setItem("usable", "yes");
    return localStorage;
  } catch {
    return null;
  }
}

const storage = openStorage();
const everything = () => storage ?? history.state ?? {};

export const lastsOnlyInThisTab = !storage;
export const recall = (key) => everything()[key] || null;
export const roomsWithASeat = () => Object.keys(everything()).filter((key) => key.startsWith("seat:") && recall(key)).map((key) => key.slice(5));

export function remember(key, value) {
  if (!storage) history.replaceState({ ...history.state, [key]: value }, "");
  else if (value) storage.setItem(key, value);
  else storage.removeItem(key);
}

export function goTo(path) {
  if (storage) return location.assign(path);
  history.pushState(history.state, "", path);
  location.reload();
}

// The server gives the same seat to the same secret, however often and from whichever tab it is asked.
// In a `room`, a token that it has been given counts instead.
export function visitor(room) {
  if (!recall("visitor")) remember("visitor", crypto.getRandomValues(new Uint32Array(8)).join("-"));
  return { visitor: recall("visitor"), name: recall("name") ?? "", token: recall(`seat:${room}`) };
}

// Each address of a server has its own storage. So a host who moves to the shared one brings these along.
const CARRIED = ["name", "language"];

export function addressWithSeat(origin, room) {
  const known = [`seat:${room}`, ...CARRIED].filter(recall).map((key) => [key, recall(key)]);
  return `${origin}/room/${room}#${new URLSearchParams(known)}`;
}

export function takeSeatFromAddress(room) {
  const brought = new URLSearchParams(location.hash.slice(1));
  if (!brought.has(`seat:${room}`)) return;
  for (const key of [`seat:${room}`, ...CARRIED]) if (!recall(key)) remember(key, brought.get(key));
  history.replaceState(history.state, "", location.pathname);
}

if (!storage) addEventListener("popstate", () => location.reload());
