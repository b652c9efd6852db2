// The site's pages come whole from the server. This script sends their forms, and fills in what loads later.
"use strict";

async function ask(path, options) {
  const response = await fetch(path, options).catch(() => Promise.reject(new Error("The server does not answer.")));
  if (response.status === 204) return null;
  const answer = await response.json().catch(() => ({ error: `the server answers ${response.status}` }));
  if (!response.ok) throw new Error(`${answer.error[0].toUpperCase()}${answer.error.slice(1).replace(/\.$/, "")}.`);
  return answer;
}

function onSubmit(form, send) {
  form.onsubmit = async (event) => {
    event.preventDefault();
    const output = form.querySelector("output");
    output.value = "";
    event.submitter.disabled = true;
    await send(event.submitter, output).catch((error) => (output.value = error.message));
    event.submitter.disabled = false;
  };
}

for (const form of document.querySelectorAll("[data-send]")) {
  const [method, path] = form.dataset.send.split(" ");
  onSubmit(form, async () => {
    const fields = [...new FormData(form)].map(([name, value]) => [name, value || null]);
    await ask(path, { method, body: JSON.stringify(Object.fromEntries(fields)) });
    location.reload();
  });
}

for (const form of document.querySelectorAll("#upload")) {
  if (form.token) document.getElementById("in-clear").hidden = isSecureContext;
  onSubmit(form, async (button, output) => {
    if (form.token) {
      if (!isSecureContext && !form.clear.checked) throw new Error("Use this site's https:// address, or tick the box.");
      const token = form.token.value.trim();
      if (!/^[a-z0-9]+$/i.test(token)) throw new Error("Copy your token into its field, with nothing around it.");
      await ask("/api/session", { method: "POST", headers: { Authorization: `Bearer ${token}` } });
    }
    if (button.name === "only") return location.reload();
    const [file] = form.bot.files;
    if (file.size > form.dataset.mostMb * 2 ** 20) throw new Error(`The limit is ${form.dataset.mostMb} MB.`);
    output.value = "Sending…";
    const { id } = await ask(`/api/submissions?${new URLSearchParams({ file: file.name })}`, { method: "POST", body: file });
    location.assign(`/submissions/${id}`);
  });
}

// A submission's page is loaded again when it has moved on. While the server is away, the page stays.
for (const { dataset } of document.querySelectorAll("[data-follow]")) {
  setInterval(async () => {
    const receipt = await ask(dataset.follow).catch(() => null);
    if (receipt && `${receipt.state} ${receipt.ahead ?? 0}` !== dataset.state) location.reload();
  }, 1000);
}

// Charts take the longest to draw, so the tables do not wait for them.
for (const part of document.querySelectorAll("[data-part]")) {
  fetch(part.dataset.part).then(async (response) => response.ok && (part.innerHTML = await response.text()));
}

for (const time of document.querySelectorAll("time")) {
  time.textContent = new Date(time.dateTime).toLocaleString([], { dateStyle: "medium", timeStyle: "long" });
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
