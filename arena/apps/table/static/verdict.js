// The verdict on a deal or a match says who won, how the score came about, and what can be done next.
import { button, element, first, link, text } from "./page.js";
import { reviewButton } from "./review.js";
import { sideSpots } from "./scene.js";
import { reckoning } from "./sheets.js";
import { word } from "./words.js";

export function recordLink({ game }, path) {
  return Object.assign(element("a", "", word("record")), { href: `${path}/record`, download: `${game}.json` });
}

function standings({ names, ranks, scores, sides, seat: own }) {
  const order = names.map((_, seat) => seat).sort((one, other) => ranks[one] - ranks[other]);
  const winners = order.filter((seat) => ranks[seat] === 1);
  const isDrawn = winners.some((seat) => sides[seat] !== sides[winners[0]]);
  const title = isDrawn ? "drawn" : winners.includes(own) ? "won" : winners.length > 1 ? "wonByPair" : "wonBy";
  const rows = order.map((seat) => element("div", ranks[seat] === 1 ? "winner" : "", text(`${ranks[seat]}. [@${seat}] ${scores[seat]}`, names)));
  return [element("h2", "over", text(word(title, ...winners.map((seat) => `[@${seat}]`)), names)), element("div", "standings row", ...rows)];
}

export function verdict(state, { send, path }) {
  const { names, ranks } = state;
  const paper = element("div", "verdict paper",
    ...(ranks ? standings(state) : []),
    element("p", "outcome", text(state.outcome, names)),
    element("div", "wide", Cards.sheet(state.sheet, names)),
    reckoning(state),
    sideSpots(state),
    element("p", "small", text(state.log.at(-1) ?? "", names)),
    ranks && element("div", "row", link("/", word("again")), recordLink(state, path)));
  const next = button("next", "go", () => send({ type: "next", turn: state.turn }), word(ranks ? "rematch" : "nextDeal"));
  const asked = element("div", "asked", ranks && reviewButton(state, send), state.ready ? element("span", "", word("waiting")) : first(next));
  return [Object.assign(paper, { tabIndex: 0 }), asked];
}
