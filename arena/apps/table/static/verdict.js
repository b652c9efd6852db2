// The verdict on a deal or a match says who won, how the score came about, and what can be done next.
import { ask } from "./connection.js";
import { goTo, visitor } from "./memory.js";
import { button, element, first, link, text } from "./page.js";
import { practise, reviewLink } from "./practice.js";
import { byRank, recordLink, reviewPath, scoreOf, winnersOf, withMinus } from "./results.js";
import { sideSpots } from "./scene.js";
import { reckoning } from "./sheets.js";
import { word } from "./words.js";

const signed = (points) => (points > 0 ? `+${points}` : withMinus(points));

function standings(state) {
  const { names, ranks, practice, points } = state;
  if (practice) return [element("h2", "over", word("practised")), element("p", "", word("thenAndNow", signed(points), signed(practice.points)))];
  const rows = byRank(state).map((seat) => element("div", ranks[seat] === 1 ? "winner" : "", text(`${ranks[seat]}. ${scoreOf(state, seat)}`, names)));
  return [element("h2", "over", winnersOf(state)), element("div", "standings row", ...rows),
    state.decided && element("p", "small", word("playedOut"))];
}

// These stay in view while the verdict scrolls.
function choices(state, { key, path, send }) {
  const { ranks, practice, rematches, seat } = state;
  if (ranks && practice) {
    return [reviewLink(practice, seat), first(button("again", "go", () => practise(practice, seat), word("tryAgain")))];
  }
  const next = button("next", "go", () => send({ type: "next", turn: state.turn }), word(ranks ? "rematch" : "nextDeal"));
  const onward = state.ready ? element("span", "", word("waiting")) : first(next);
  if (!ranks) return [onward];
  // Whoever goes on to a new game gives the seat up, so that no rematch is played in their name.
  const leave = () => ask(`${path}/quit`, visitor(key)).then(() => goTo("/"));
  return [
    Object.assign(link(reviewPath(key, rematches), word("review")), { className: "button" }),
    recordLink(state.game, key, rematches),
    button("new", "", leave, word("again")),
    onward,
  ];
}

export function verdict(state, room) {
  const { names, ranks } = state;
  const paper = element("div", "verdict paper",
    ...(ranks ? standings(state) : []),
    element("p", "outcome", text(state.outcome, names)),
    element("div", "wide", Cards.sheet(state.sheet, names)),
    reckoning(state),
    sideSpots(state),
    element("p", "small", text(state.log.at(-1) ?? "", names)));
  return [Object.assign(paper, { tabIndex: 0 }), element("div", "asked", ...choices(state, room))];
}
