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
export function visitor() {
  if (!recall("visitor")) remember("visitor", crypto.getRandomValues(new Uint32Array(8)).join("-"));
  return { visitor: recall("visitor"), name: recall("name") ?? "" };
}

if (!storage) addEventListener("popstate", () => location.reload());
