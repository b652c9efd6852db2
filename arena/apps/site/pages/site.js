// The site's pages come whole from the server. This script sends their forms, and fills in what loads later.
"use strict";

const SILENT = "The server does not answer.";
const localTime = (time) => new Date(time).toLocaleString([], { dateStyle: "medium", timeStyle: "long" });

function showLocalTimes(part) {
  for (const time of part.querySelectorAll("time")) time.textContent = localTime(time.dateTime);
}

// A request names the user whom this page shows, and the server refuses it if another tab has since changed that.
function fetchAsShown(path, options = {}) {
  const headers = options.headers ?? { "X-Arena-User": document.body.dataset.user };
  return fetch(path, { ...options, headers }).catch(() => Promise.reject(new Error(SILENT)));
}

async function ask(path, options) {
  const response = await fetchAsShown(path, options);
  if (response.status === 204) return null;
  const answer = await response.json().catch(() => ({ error: `the server answers ${response.status}` }));
  if (response.ok) return answer;
  const words = answer.time ? `${answer.reason} ${localTime(answer.time)}` : answer.error;
  throw new Error(`${words[0].toUpperCase()}${words.slice(1).replace(/\.$/, "")}.`);
}

async function signIn(form) {
  if (!isSecureContext && !form.clear.checked) throw new Error("Use this site's https:// address, or tick the box.");
  const token = form.token.value.trim();
  if (!/^[a-z0-9]+$/i.test(token)) throw new Error("Copy your token into its field, with nothing around it.");
  const headers = { Authorization: `Bearer ${token}` };
  await ask("/api/session", { method: "POST", headers });
  return headers;
}

// This signs in, uploads, or does both. Without a file, as after Enter in the token's field, it only signs in.
async function enter(form, button, output) {
  const [file] = (button.value && form.bot.files) || [];
  if (!file && !form.token) throw new Error("Choose your bot's file first.");
  const headers = form.token ? await signIn(form) : undefined;
  if (!file) return location.reload();
  if (file.size > form.dataset.mostMb * 2 ** 20) throw new Error(`The limit is ${form.dataset.mostMb} MB.`);
  output.value = "Sending…";
  const query = new URLSearchParams({ file: file.name });
  const { id } = await ask(`/api/${button.value}?${query}`, { method: "POST", headers, body: file });
  location.assign(`/${button.value}/${id}`);
}

async function send(form) {
  if (form.dataset.confirm && !confirm(form.dataset.confirm)) return;
  const [method, path] = form.dataset.send.split(" ");
  const fields = [...new FormData(form)].map(([name, value]) => {
    const isTime = form.elements[name].type === "datetime-local";
    return [name, isTime ? new Date(value).toISOString() : value || null];
  });
  const answer = await ask(path, { method, body: JSON.stringify(Object.fromEntries(fields)) });
  if (form.dataset.then) return location.assign(form.dataset.then);
  if (!path.startsWith("/api/organiser/")) return location.reload();
  form.reset();
  await refresh();
  if (answer) showTokens(answer);
}

function showTokens(invitations) {
  const box = document.getElementById("tokens");
  box.querySelector("pre").textContent = invitations.map(({ name, token }) => `${name}\t${token}`).join("\n");
  box.hidden = false;
  box.scrollIntoView({ block: "nearest" });
}

document.addEventListener("submit", async (event) => {
  const form = event.target;
  if (!form.matches("[data-send], [data-enter]")) return;
  event.preventDefault();
  const output = form.querySelector("output");
  const button = event.submitter;
  output.value = "";
  button.disabled = true;
  await (form.dataset.send ? send(form) : enter(form, button, output)).catch((error) => (output.value = error.message));
  button.disabled = false;
});

for (const warning of document.querySelectorAll(".in-clear")) warning.hidden = isSecureContext;

// The parts that a page follows are fetched again with the page, and replaced where they have changed.
const followed = () => [...document.querySelectorAll("[data-follow]")];
const lastSent = new Map(followed().map((part) => [part.id, part.outerHTML]));

async function refresh() {
  const response = await fetchAsShown(location.href, { signal: AbortSignal.timeout(15_000) }).catch(() => null);
  const text = await response?.text().catch(() => null);
  const page = new DOMParser().parseFromString(text ?? "", "text/html");
  const isAway = !text || response.status >= 500 || response.status === 429;
  const connection = document.getElementById("connection");
  connection.hidden = !isAway && response.ok;
  if (isAway) {
    connection.textContent = `${SILENT} This page may be out of date, and keeps trying. No upload is lost.`;
  } else if (response.ok) {
    for (const part of followed()) replacePart(part, page.getElementById(part.id));
  } else {
    connection.textContent = `${page.querySelector(".summary:not([hidden])")?.textContent ?? "The server refuses."} `;
    connection.append(Object.assign(document.createElement("a"), { href: location.pathname, textContent: "Reload" }));
  }
  for (const part of followed()) part.classList.toggle("stale", !connection.hidden);
}

function replacePart(part, fresh) {
  if (fresh.outerHTML === lastSent.get(part.id)) return;
  lastSent.set(part.id, fresh.outerHTML);
  const { scrollLeft = 0, scrollTop = 0 } = part.querySelector(".wide") ?? {};
  showLocalTimes(fresh);
  part.replaceChildren(...fresh.childNodes);
  part.querySelector(".wide")?.scrollTo(scrollLeft, scrollTop);
  if (fresh.dataset.follow) part.dataset.follow = fresh.dataset.follow;
  else delete part.dataset.follow;
}

(async function follow() {
  while (followed().length) {
    await new Promise((resolve) => setTimeout(resolve, 1000 * followed()[0].dataset.follow));
    await refresh();
  }
})();

showLocalTimes(document);

// Charts take the longest to draw, so the tables do not wait for them.
for (const part of document.querySelectorAll("[data-part]")) {
  fetch(part.dataset.part).then(async (response) => response.ok && (part.innerHTML = await response.text()));
}

// A page that comes back from the browser's cache keeps the choices that led away from it, which its address lacks.
addEventListener("pageshow", ({ persisted }) => {
  if (persisted) for (const form of document.querySelectorAll("#matches form, .search")) form.reset();
});

for (const { dataset } of document.querySelectorAll("#viewer")) {
  const api = (match) => `${dataset.base}/api/matches/${match}`;
  const [position, record] = ["position", "record"].map((id) => document.getElementById(id));
  const addressed = () => Number(location.pathname.split("/").at(-1));
  let settling;
  const viewer = Viewer((match, deal, move) => {
    document.querySelector("h1").textContent = `Match ${match}`;
    document.title = `Match ${match} · arena`;
    position.href = `${dataset.base}/matches/${match}#deal=${deal}&move=${move}`;
    record.href = api(match);
    // Browsers limit how often the address may change, and a held key would pass that.
    clearTimeout(settling);
    settling = setTimeout(() => history.replaceState(null, "", position.href), 100);
  });
  const block = api(addressed());
  const outline = ask(`${block}/seatings`);
  const open = () => {
    clearTimeout(settling);
    const place = new URLSearchParams(location.hash.slice(1));
    const [deal, move] = ["deal", "move"].map((key) => parseInt(place.get(key)) || 0);
    viewer.show(outline, (number) => ask(`${block}/deals/${number}`), addressed(), deal, move);
  };
  // Back may change the match in the path as well as the position after it, and that is no `hashchange`.
  addEventListener("popstate", open);
  open();
}
