// The table as one seat sees it.
import { button, element, link, show, text } from "./page.js";
import { word } from "./words.js";

const PLACES = { 2: ["me", "top"], 3: ["me", "right", "left"], 4: ["me", "right", "top", "left"] };
let picked = [];
let turn = null;
let lastSeen = new Set();
let redraw = () => {};

document.addEventListener("keydown", (event) => {
  if (event.key !== "Escape" || !picked.length) return;
  picked = [];
  redraw();
});

export function drawTable(state, send, room) {
  const { names, scene, seat, legal } = state;
  if (state.turn !== turn) picked = [];
  turn = state.turn;
  redraw = () => drawTable(state, send, room);
  const placeOf = (other) => PLACES[names.length][(other - seat + names.length) % names.length];
  const play = (option) => send({ type: "move", turn: state.turn, move: option.move });
  const open = () => legal.filter((option) => picked.every((card) => option.hand.includes(card)));
  const wanted = legal[0]?.hand.length ?? 0;

  function pick(card) {
    const before = picked;
    picked = picked.includes(card) ? picked.filter((other) => other !== card) : [...picked, card].slice(-wanted);
    // One card with one way to go is played at once. Two to discard are confirmed first.
    if (wanted > 1 || !picked.length || open().length > 1) return redraw();
    play(open()[0]);
    picked = before;
  }

  function mark(cards) {
    for (const card of document.querySelectorAll(".centre .card")) card.classList.toggle("taken", cards.includes(card.dataset.card));
  }

  function marking(node, cards) {
    node.onpointerenter = node.onfocus = () => mark(cards);
    node.onpointerleave = node.onblur = () => mark([]);
    return node;
  }

  function plate(other) {
    const tags = [
      other !== seat && state.sides[other] === state.sides[seat] && "partner",
      state.kinds[other] === "away" && "away",
      state.forfeited.includes(other) && "forfeited",
    ];
    return element("div", state.to_move === other ? "plate turn" : "plate",
      element("bdi", "name", names[other]),
      ...tags.filter(Boolean).map((tag) => element("span", "tag", word(tag))),
      element("div", "status", ...scene.hands[other].status.split(" · ").map((fact) => element("span", "", fact))));
  }

  function ownCard(card) {
    const ways = legal.filter((option) => option.hand.includes(card));
    const node = button(card, ways.length ? "held legal" : wanted ? "held barred" : "held", () => pick(card), Cards.card(card));
    node.disabled = !ways.length;
    node.setAttribute("aria-pressed", picked.includes(card));
    return marking(node, ways.flatMap((option) => option.table));
  }

  function question() {
    if (!legal.length) return element("div", "asked", ...(state.to_move < 0 ? [] : [text(`${word("toMove")} [@${state.to_move}]`, names)]));
    const complete = picked.length === wanted;
    const spoken = /^(contract|igra):/.test(legal[0].move) ? "chooseContract" : "yourTurn";
    const prompt = wanted > 1 ? "chooseCards" : wanted && complete ? "chooseCapture" : spoken;
    const options = (complete ? open() : []).map((option) =>
      marking(button(option.move, "go", () => play(option), text(option.label, names)), option.table));
    return element("div", "asked new", element("span", "prompt", word(prompt)), ...options);
  }

  // A finished trick stays in the middle until the next card is led.
  const [main, ...others] = scene.spots;
  const middle = !main.cards.length && others[0]?.seats.length ? others[0] : main;
  const pieces = middle.cards.map((card, at) => {
    const place = middle.seats.length ? placeOf(middle.seats[at]) : "";
    return element("div", `piece ${place} ${lastSeen.has(card) ? "" : "fresh"}`, Cards.card(card));
  });
  lastSeen = new Set(middle.cards);
  const centre = element("div", `centre ${middle.seats.length ? "trick" : ""} ${middle === main ? "" : "done"}`, ...pieces);
  if (pieces.length && !middle.seats.length) centre.prepend(element("div", "caption", middle.label));
  centre.setAttribute("role", "group");
  centre.setAttribute("aria-label", middle.label);
  const latest = text(state.log.at(-1) ?? "", names);

  const rivals = names.map((_, other) => other).filter((other) => other !== seat);
  const table = element("section", "table",
    ...rivals.map((other) => element("div", `rival ${placeOf(other)}`, plate(other), Cards.hand(scene.hands[other]))),
    ...(state.sheet ? [verdict(state, send, room)] : [
      centre,
      element("div", "aside", ...others.map((spot) => Cards.spot(spot, names))),
      element("p", "latest", latest),
      question(),
    ]),
    element("div", "mine", element("div", "hand", ...scene.hands[seat].cards.map(ownCard)), plate(seat)));
  table.dataset.turn = state.turn;
  table.dataset.deal = state.deal;
  show("room", table, sidebar(state));
  document.getElementById("heading").textContent = scene.heading;
  document.getElementById("spoken").textContent = `${latest.textContent} ${legal.length ? word("yourTurn") : ""}`;
  document.title = `${legal.length ? "● " : ""}${state.game[0].toUpperCase()}${state.game.slice(1)}`;
}

function verdict(state, send, room) {
  const { names, ranks, scores } = state;
  const paper = element("div", "paper verdict",
    element("div", "aside", ...state.scene.spots.slice(1).map((spot) => Cards.spot(spot, names))),
    element("p", "small", text(state.log.at(-1) ?? "", names)),
    element("p", "", text(state.outcome, names)),
    element("div", "wide", Cards.sheet(state.sheet, names)));
  if (!ranks) {
    const next = button("next", "go", () => send({ type: "next", turn: state.turn }), word("nextDeal"));
    paper.append(element("div", "asked new", state.ready ? word("waiting") : next));
    return paper;
  }
  const order = names.map((_, seat) => seat).sort((one, other) => ranks[one] - ranks[other]);
  const alone = ranks.every((rank, seat) => rank > 1 || state.sides[seat] === state.sides[state.seat]);
  paper.prepend(element("h2", "over", word(alone ? "won" : "over")),
    element("p", "", text(order.map((seat) => `${ranks[seat]}. [@${seat}] ${scores[seat]}`).join(" · "), names)));
  const record = Object.assign(link("", `/api/rooms/${room}/record`, word("record")), { download: `${state.game}.json` });
  paper.append(element("div", "row", link("", "/", word("again")), record));
  return paper;
}

// As on paper: each new figure goes under the last, which is struck out.
function tally({ title, headers, columns, marks }, names) {
  const drawn = columns.map((figures, at) =>
    element("div", "column", element("div", "head", text(headers[at], names)), ...figures.map((figure) => element("div", "figure", String(figure)))));
  return element("div", "tally", element("div", "title", text(title, names), " ", element("span", "marks", marks)), element("div", "columns", ...drawn));
}

function sidebar({ tallies, log, names, title }) {
  return element("aside", "",
    element("section", "paper", element("h2", "", word("sheet")), element("p", "small", title),
      element("div", "tallies", ...tallies.map((one) => tally(one, names)))),
    element("section", "paper", element("h2", "", word("moves")),
      ...log.slice(-8).map((line) => element("div", "line", text(line, names))),
      element("p", "small keys", word("keys"))));
}
