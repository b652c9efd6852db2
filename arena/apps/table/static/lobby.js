// These screens come before the table: the free seats, the wait for friends, and a room that cannot be joined.
import { withTerms } from "./guide.js";
import { lastsOnlyInThisTab } from "./memory.js";
import { titleOf } from "./names.js";
import { button, element, first, link, nameField, show, tell } from "./page.js";
import { recordLink } from "./verdict.js";
import { word } from "./words.js";

function seats({ names, kinds, sides, host, seat: own }, forEmpty) {
  const isPaired = new Set(sides).size < sides.length;
  const rows = kinds.map((kind, seat) => {
    const tags = kind === "empty" ? [] : [seat === own && "you", seat === host && "host", kind === "away" && "away"];
    return element("li", "",
      kind === "empty" ? forEmpty(seat) : element("bdi", "name", names[seat]),
      ...tags.filter(Boolean).map((tag) => element("span", "tag", word(tag))),
      isPaired && ` · ${word("pair")} ${"AB"[sides[seat]]}`);
  });
  return element("ol", "seats", ...rows);
}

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
  const move = (seat) => button(`sit-${seat}`, "", () => send({ type: "sit", seat }), word("moveHere"));
  showPaper("lobby", state, guide,
    ...invitation(state.invitation),
    seats(state, (seat) => element("span", "", `${word("empty")} `, move(seat))),
    hintsSwitch(state, send),
    lastsOnlyInThisTab && element("p", "small", word("noStorage")),
    element("div", "row",
      button("start", "go", () => send({ type: "start" }), word("start")),
      button("leave", "", () => send({ type: "leave" }), word("leave"))));
}

export function drawFreeSeats(seating, { sit, guide }) {
  const offer = (seat) => first(button(`sit-${seat}`, "go", () => sit(seat), word("sit")));
  showPaper("free", seating, guide, nameField(), seats(seating, offer));
}

// Without a `seating` there is no such room.
export function drawClosedDoor(seating, { path, guide } = {}) {
  const again = link("/", word("again"));
  if (!seating) return show("door", "closed", element("section", "closed paper", element("p", "", word("no_room")), again));
  showPaper("closed", seating, guide, element("p", "", word(seating.over ? "finished" : "started")), seats(seating),
    element("div", "row", again, seating.over && recordLink(seating, path)));
}
