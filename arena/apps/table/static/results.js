// How a finished game is told, wherever it is listed.
import { namesOf, titleOf } from "./names.js";
import { element, link, text } from "./page.js";
import { word } from "./words.js";

export const reviewPath = (room, number) => `/room/${room}/game/${number}`;

export function recordLink(game, room, number) {
  const href = `/api/rooms/${room}/games/${number}/record`;
  return Object.assign(element("a", "button", word("record")), { href, download: `${game}.json` });
}

export const byRank = ({ ranks }) => ranks.map((_, seat) => seat).sort((one, other) => ranks[one] - ranks[other]);

export function winnersOf(result) {
  const { ranks, sides, seat: own } = result;
  const winners = byRank(result).filter((seat) => ranks[seat] === 1);
  const isDrawn = winners.some((seat) => sides[seat] !== sides[winners[0]]);
  const title = isDrawn ? "drawn" : winners.includes(own) ? "won" : winners.length > 1 ? "wonByPair" : "wonBy";
  return text(word(title, ...winners.map((seat) => `[@${seat}]`)), namesOf(result));
}

export const withMinus = (number) => String(number).replace("-", "−");
export const scoreOf = ({ scores, resigned }, seat) => `[@${seat}]: ${resigned.includes(seat) ? word("resigned") : withMinus(scores[seat])}`;

export function resultOf(game) {
  return element("div", "result", element("div", "winners", winnersOf(game)),
    text(byRank(game).map((seat) => scoreOf(game, seat)).join(" · "), namesOf(game)));
}

export function finishedGame(game, ...more) {
  const when = new Date(1000 * game.ended).toLocaleString(document.documentElement.lang.replace("sr", "sr-Latn"), { dateStyle: "medium", timeStyle: "short" });
  const review = Object.assign(link(reviewPath(game.room, game.number), word("openReview")), { className: "button" });
  return element("li", "entry",
    element("div", "", resultOf(game), element("div", "small", `${titleOf(game)} · ${when}`)),
    element("div", "row", review, recordLink(game.game, game.room, game.number), ...more));
}
