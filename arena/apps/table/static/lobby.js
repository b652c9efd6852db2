// These screens come before the table: the free seats, the wait for friends, and a room that cannot be joined.
import { withTerms } from "./guide.js";
import { show } from "./input.js";
import { lastsOnlyInThisTab } from "./memory.js";
import { titleOf } from "./names.js";
import { button, element, first, link, nameField, tell } from "./page.js";
import { finishedGame } from "./results.js";
import { claims } from "./waiting.js";
import { word } from "./words.js";

// `actionAt` gives a seat's button, if it has one.
function seats({ names, kinds, sides, host, seat: own }, actionAt) {
  const isPaired = new Set(sides).size < sides.length;
  const rows = kinds.map((kind, seat) => {
    const tags = kind === "empty" ? [] : [seat === own && "you", seat === host && "host", kind === "away" && "away"];
    const holder = element("span", "holder",
      kind === "empty" ? word("empty") : element("bdi", "name", names[seat]),
      ...tags.filter(Boolean).map((tag) => element("span", "tag", word(tag))),
      isPaired && ` · ${word("pair")} ${"AB"[sides[seat]]}`);
    return element("li", "entry", holder, actionAt(seat, kind));
  });
  return element("ol", "seats entries", ...rows);
}

const results = (games) => games.length && element("ul", "entries", ...games.map((game) => finishedGame(game)).reverse());
const newGame = () => Object.assign(link("/", word("again")), { className: "button" });

function showPaper(step, state, guide, ...parts) {
  show("door", step, withTerms(element("section", `${step} paper`, element("h2", "", titleOf(state)), ...parts), guide));
}

async function copyInvitation() {
  const address = document.getElementById("invitation");
  address.select();
  // Only a page under TLS, or on this computer, has the newer way.
  if (navigator.clipboard) await navigator.clipboard.writeText(address.value);
  else document.execCommand("copy");
  tell("copied");
}

function invitation({ url, qr }) {
  const address = Object.assign(element("input"), { value: url, readOnly: true, id: "invitation" });
  address.setAttribute("aria-label", word("invite"));
  return [
    element("p", "", word("invite")),
    element("div", "row", address, first(button("copy", "", copyInvitation, word("copy")))),
    qr ? Object.assign(element("img", "qr"), { src: qr, alt: word("qr") }) : element("p", "small", word("onlyHere")),
  ];
}

export function hintsSwitch({ hints, host, seat }, send) {
  const box = Object.assign(element("input"), { type: "checkbox", checked: hints, disabled: seat !== host });
  box.onchange = (event) => send({ type: "allow_hints", allowed: event.target.checked });
  return element("label", "switch", box, word("allowHints"));
}

export function drawLobby(state, { send, guide }) {
  function actionAt(seat, kind) {
    if (kind === "empty") return button(`sit-${seat}`, "", () => send({ type: "sit", seat }), word("moveHere"));
    return kind === "away" && button(`free-${seat}`, "", () => send({ type: "free", seat }), word("free"));
  }
  showPaper("lobby", state, guide,
    ...invitation(state.invitation),
    nameField((event) => send({ type: "rename", name: event.target.value })),
    seats(state, actionAt),
    element("div", "claims", ...claims(state, send)),
    hintsSwitch(state, send),
    lastsOnlyInThisTab && element("p", "small", word("noStorage")),
    element("div", "row",
      button("start", "go", () => send({ type: "start" }), word(state.kinds.includes("empty") ? "start" : "startNow")),
      button("leave", "", () => send({ type: "leave" }), word("leave"))));
}

// This is a room as a visitor without a seat sees it.
export function drawSeats(seating, { request, guide }) {
  const { started, over, claimed, finished } = seating;
  function actionAt(seat, kind) {
    if (kind === "empty") return first(button(`sit-${seat}`, "go", () => request("join", seat), word("sit")));
    return kind !== "computer" && !claimed && button(`claim-${seat}`, "", () => request("claim", seat), word("claim"));
  }
  showPaper(started ? "closed" : "free", seating, guide,
    started ? element("p", "", word(over ? "finished" : "started")) : nameField(),
    seats(seating, actionAt),
    claimed && element("p", "", word("claimed")),
    results(finished),
    started && newGame());
}

export function drawClosedDoor(why, finished = []) {
  show("door", "closed", element("section", "closed paper", element("p", "", word(why)), results(finished), newGame()));
}
