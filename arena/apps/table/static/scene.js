// A scene is the table at one moment as one seat sees it, whether in play or after it.
import { element, text } from "./page.js";
import { word } from "./words.js";

const PLACES = { 2: ["me", "top"], 3: ["me", "right", "left"], 4: ["me", "right", "top", "left"] };

const placeOf = ({ names, seat }, other) => PLACES[names.length][(other - seat + names.length) % names.length];

function plate(state, other) {
  const { seat, sides, names, scene } = state;
  const isWinner = state.ranks?.[other] === 1 && !state.practice;
  const tags = [
    isWinner && "winner",
    other !== seat && sides[other] === sides[seat] && "partner",
    state.left.includes(other) ? "left" : state.covered.includes(other) ? "covered" : state.kinds[other] === "away" && "away",
    state.agreed.includes(other) && "ready",
    state.resigned.includes(other) ? "resigned" : state.forfeited.includes(other) && "forfeited",
  ];
  const node = element("div", `plate ${state.to_move === other ? "turn" : ""} ${isWinner ? "winner" : ""}`,
    element("div", "who", element("bdi", "name", names[other]), ...tags.filter(Boolean).map((tag) => element("span", "tag", word(tag)))),
    element("div", "status", ...scene.hands[other].status.split(" · ").map((fact) => element("span", "", fact))));
  node.dataset.seat = other;
  return node;
}

const ledMark = () => element("span", "led", word("led"));

export function sideSpots({ scene, names }) {
  const spots = scene.spots.slice(1).map((spot) => {
    const drawn = Cards.spot(spot, names);
    const pieces = drawn.querySelectorAll(".piece");
    if (spot.seats.length) {
      pieces[spot.seats.indexOf(spot.taker)]?.classList.add("takes");
      pieces[0].append(ledMark());
    } else if (spot.taker !== null) drawn.firstChild.append(": ", element("bdi", "name", names[spot.taker]));
    return drawn;
  });
  return element("div", "aside", ...spots);
}

// A finished trick stays in the middle until the next card is led.
export function centre(state, drawCard) {
  const [main, previous] = state.scene.spots;
  const { label, cards, seats, taker } = !main.cards.length && previous?.seats.length ? previous : main;
  const isTaken = seats.length && taker !== null;
  const pieces = cards.map((card, at) => {
    const marks = seats.length ? `${placeOf(state, seats[at])} ${!isTaken ? "" : seats[at] === taker ? "takes" : "beaten"}` : "";
    const piece = element("div", `piece ${marks}`, seats.length ? Cards.card(card) : drawCard(card), seats.length && !at && ledMark());
    piece.dataset.key = card;
    return piece;
  });
  const caption = isTaken ? text(word("trickTo", `[@${taker}]`), state.names) : !seats.length && cards.length && label;
  const node = element("div", `centre ${seats.length ? "trick" : ""}`, element("div", "caption", caption), element("div", "lying", ...pieces));
  node.style.cssText = `--count: ${cards.length || 1}; --half: ${Math.ceil(cards.length / 2) || 1}`;
  if (isTaken) node.dataset.taker = taker;
  node.setAttribute("role", "group");
  node.setAttribute("aria-label", label);
  return node;
}

export function tableOf(state, className, drawHeld, ...middle) {
  const { names, seat, scene } = state;
  const rivals = names.map((_, other) => other).filter((other) => other !== seat).map((other) =>
    element("div", `${placeOf(state, other)} rival`, plate(state, other), Cards.hand(scene.hands[other])));
  const { cards } = scene.hands[seat];
  const hand = element("div", `hand ${cards.length > 6 ? "long" : ""}`, ...cards.map(drawHeld));
  hand.style.cssText = `--count: ${cards.length || 1}; --half: ${Math.ceil(cards.length / 2) || 1}`;
  const table = element("section", `table ${className}`, ...rivals, ...middle, element("div", "mine", hand, plate(state, seat)));
  Object.assign(table.dataset, { turn: state.turn, deal: state.deal });
  return Object.assign(table, { tabIndex: -1 });
}
