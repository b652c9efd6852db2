// At the table a move is put together from cards of the hand and of the table, or chosen from a row of answers.
import { closeDialog } from "./dialog.js";
import { explain, termsIn, withTerms } from "./guide.js";
import { onKey, show } from "./input.js";
import { withMotion } from "./motion.js";
import { gamePhrase } from "./names.js";
import { button, element, first, labelled, reason, redraw, text } from "./page.js";
import { centre, sideSpots, tableOf } from "./scene.js";
import { sidebar } from "./sheets.js";
import { verdict } from "./verdict.js";
import { waitingRow } from "./waiting.js";
import { word } from "./words.js";

// These cards of the hand and of the table have been chosen towards the move of this moment.
let chosen = { moment: null, hand: [], table: [], last: null };
// The state that was last drawn, and the pause in which a move stays on the table.
let shown = null;
let lingering = null;

const toggled = (cards, card) => (cards.includes(card) ? cards.filter((other) => other !== card) : [...cards, card]);
const isSubset = (some, all) => some.every((card) => all.includes(card));

onKey(["Escape"], () => {
  Object.assign(chosen, { hand: [], table: [] });
  redraw();
});
onKey(["h", "H"], () => document.querySelector("[data-key=hint]")?.click());

// Whatever is pointed at, or has the focus, lights up the cards that it would take.
function lightCaptures() {
  const source = document.querySelector("[data-takes]:hover") ?? document.querySelector("[data-takes]:focus-visible");
  const cards = source?.dataset.takes.split(" ") ?? [];
  for (const card of document.querySelectorAll(".centre .card")) card.classList.toggle("taken", cards.includes(card.dataset.card));
}
for (const kind of ["pointerover", "focusin", "focusout"]) document.addEventListener(kind, lightCaptures);

function markCaptures(node, options) {
  node.dataset.takes = options.flatMap((option) => option.table).join(" ");
  return node;
}

// This and the other kinds of table return the table's element, and a value that changes whenever the focus should move.
function playingTable(state, { send, guide }) {
  const { names, legal, hint, turn } = state;
  // Every legal move takes the same number of cards from the hand.
  const handCardsNeeded = legal[0]?.hand.length ?? 0;
  const isComplete = chosen.hand.length === handCardsNeeded;
  const hinted = legal.find((option) => option.move === hint?.move);
  const matchingMoves = () => legal.filter((option) => isSubset(chosen.hand, option.hand) && isSubset(chosen.table, option.table));
  const play = (option) => send({ type: "move", turn, move: option.move });

  // A single card that fits only one move is played at once. A move of several cards is confirmed first.
  function pickFromHand(card) {
    Object.assign(chosen, { hand: toggled(chosen.hand, card).slice(-handCardsNeeded), last: card });
    if (handCardsNeeded > 1 || !chosen.hand.length || matchingMoves().length > 1) return redraw();
    play(matchingMoves()[0]);
    chosen.hand = [];
  }

  function pickFromTable(card) {
    chosen.table = toggled(chosen.table, card);
    const whole = isComplete && chosen.table.length && matchingMoves().find((option) => isSubset(option.table, chosen.table));
    if (whole) play(whole);
    redraw();
  }

  function heldCard(card) {
    const ways = legal.filter((option) => option.hand.includes(card) && isSubset(chosen.table, option.table));
    const look = `held ${ways.length ? "legal" : handCardsNeeded ? "barred" : ""} ${hinted?.hand.includes(card) ? "better" : ""}`;
    const node = Object.assign(button(card, look, () => pickFromHand(card), Cards.card(card)), { disabled: !ways.length });
    node.setAttribute("aria-pressed", chosen.hand.includes(card));
    const isNext = hinted ? hinted.hand.includes(card) && !chosen.hand.includes(card) : [null, card].includes(chosen.last);
    return markCaptures(first(node, !isComplete && isNext), ways);
  }

  function lyingCard(card) {
    const node = button(`table-${card}`, `laid ${hinted?.table.includes(card) ? "better" : ""}`, () => pickFromTable(card), Cards.card(card));
    node.setAttribute("aria-pressed", chosen.table.includes(card));
    return Object.assign(node, { disabled: !matchingMoves().some((option) => option.table.includes(card)) });
  }

  function answer(option, _, options) {
    const face = option.table.length
      ? element("span", "capture", ...option.table.map((card) => Cards.card(card)))
      : text(option.label, names);
    const node = button(option.move, `go ${option === hinted ? "better" : ""}`, () => play(option), face);
    if (option.table.length) labelled(node, text(option.label, names).textContent);
    return markCaptures(first(node, option === hinted || !options.includes(hinted)), [option]);
  }

  function prompt() {
    if (state.prompt) return gamePhrase(state.game, state.prompt);
    if (handCardsNeeded === 1 && isComplete) return word("chooseCapture");
    return state.reminder || word(chosen.table.length ? "chooseTaker" : "yourTurn");
  }

  function question() {
    if (!legal.length) return element("div", "asked", state.to_move >= 0 && text(word("toMove", `[@${state.to_move}]`), names));
    const options = isComplete ? matchingMoves() : [];
    const terms = termsIn(options.map((option) => option.label).join(" "), guide);
    return element("div", "asked",
      element("span", "prompt", prompt()),
      ...options.map(answer),
      terms.length && labelled(button("explain", "quiet", () => explain(terms, guide), "?"), word("explain")),
      state.hints && button("hint", "quiet", () => send({ type: "hint", turn }), word("hint")));
  }

  function latest() {
    if (!hint) return element("p", "latest", text(state.log.at(-1) ?? "", names));
    if (!hinted) return element("p", "latest hint", word(hint.pending ? "thinking" : "noHint"));
    return element("p", "latest hint", element("b", "", `${word("hint")}: `, text(hinted.label, names)), " · ", reason(hint.reason, names));
  }

  const table = tableOf(state, "", heldCard, centre(state, lyingCard), sideSpots(state), latest(), waitingRow(state, send), question());
  return [table, `${isComplete} ${hinted?.move} ${hinted && chosen.hand.length}`];
}

const idleCard = (card) => element("span", "held", Cards.card(card));

function endedTable(state, room) {
  return [tableOf(state, "ended", idleCard, ...verdict(state, room), waitingRow(state, room.send)), "ended"];
}

// The last move stays on the table for a moment, before its cards are gathered or the deal is scored.
function lingeringTable(state) {
  const { gathering, taken, event } = state.last_move;
  const paused = { ...state, ranks: null, to_move: -1, scene: { ...state.scene, spots: [gathering, ...lingering.spots] } };
  const isInvolved = (card) => taken.includes(card) || card === gathering.cards.at(-1);
  const table = tableOf(paused, "lingering", idleCard,
    centre(paused, (card) => element("span", `laid ${isInvolved(card) ? "gathered" : ""}`, Cards.card(card))),
    event && element("div", "event", event),
    sideSpots(paused), element("p", "latest", text(state.log.at(-1), state.names)), element("div", "asked"));
  return [table, "lingering"];
}

// A finished trick needs no pause of its own in the middle of a deal, as it lies there until the next card is led.
function beginLingering({ last_move: last, sheet, rematches, deal }) {
  const isWatched = shown?.rematches === rematches && shown.deal === deal;
  if (!isWatched || !last?.gathering || !last.pause_ms || (last.gathering.seats.length && !sheet)) return null;
  function end() {
    lingering = null;
    redraw();
  }
  return { spots: shown.scene.spots.slice(1), timer: setTimeout(end, last.pause_ms * (sheet || last.event ? 1.8 : 1)) };
}

export function drawTable(state, room) {
  const moment = `${state.rematches} ${state.deal} ${state.turn}`;
  if (moment !== chosen.moment) {
    chosen = { moment, hand: [], table: [], last: null };
    clearTimeout(lingering?.timer);
    lingering = beginLingering(state);
  }
  if (state.hurried && !shown?.hurried) closeDialog(); // The rules would hide the countdown.
  if (!state.last_move) lingering = null;
  const [table, stage] = lingering ? lingeringTable(state) : state.sheet ? endedTable(state, room) : playingTable(state, room);
  const draw = () => show("room", `${moment} ${stage} ${state.hurried}`, withTerms(table, room.guide), withTerms(sidebar(state, room.send), room.guide));
  const layout = `${moment} ${Boolean(lingering)}`;
  if (shown && shown.layout !== layout) withMotion(draw, state.last_move?.seat);
  else draw();
  if (state.ranks && shown && !shown.ranks) scrollTo(0, 0); // On a phone, one who resigns is far below the table.
  shown = { ...state, layout };
  lightCaptures();
  const spoken = `${table.querySelector(".latest, .outcome")?.textContent ?? ""} ${state.legal.length && !lingering ? word("yourTurn") : ""}`;
  const speaker = document.getElementById("spoken");
  if (speaker.textContent !== spoken) speaker.textContent = spoken;
}
