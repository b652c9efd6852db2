// The score sheet, a deal's arithmetic and the latest moves lie beside the table.
import { confirm } from "./dialog.js";
import { hintsSwitch } from "./lobby.js";
import { titleOf } from "./names.js";
import { button, element, text } from "./page.js";
import { reviewLink } from "./practice.js";
import { finishedGame } from "./results.js";
import { word } from "./words.js";

// As on paper, each new figure goes under the last, which is struck out.
function tally({ title, headers, columns, marks }, names) {
  const drawn = columns.map((figures, at) =>
    element("div", "column", element("div", "head", text(headers[at], names)), ...figures.map((figure) => element("div", "figure", String(figure)))));
  return element("div", "tally", element("div", "title", text(title, names), " ", element("span", "marks", marks)), element("div", "columns", ...drawn));
}

export function reckoning({ reckoning: steps, names }) {
  const rows = steps.map(([subject, working]) => element("div", "step", text(subject, names), element("span", "working", working)));
  return element("div", "reckoning", ...rows);
}

export function sidebar(state, send) {
  const { tallies, log, names, kinds } = state;
  const isAmongFriends = kinds.filter((kind) => kind !== "computer").length > 1;
  const mayResign = !state.ranks && !state.practice && !state.decided && !state.resigned.includes(state.seat);
  const resign = () => confirm(word("askResign"), word("resign"), () => send({ type: "resign" }));
  return element("div", "sidebar",
    state.practice && !state.ranks && element("section", "practice paper", element("h2", "", word("practice")), reviewLink(state.practice, state.seat)),
    state.previous && element("section", "previous paper", element("h2", "", word("previous")), element("ul", "entries", finishedGame(state.previous))),
    element("section", "score paper", element("h2", "", word("sheet")), element("p", "small", titleOf(state)),
      element("div", "tallies", ...tallies.map((one) => tally(one, names)))),
    element("section", "moves paper", element("h2", "", word("moves")),
      ...log.slice(-8).map((line) => element("div", "line", text(line, names))),
      isAmongFriends && hintsSwitch(state, send),
      element("p", "small keys", word("keys")),
      mayResign && button("resign", "", resign, word("resign"))),
    !state.sheet && state.reckoning.length && element("section", "last paper", element("h2", "", word("lastDeal")), reckoning(state)));
}
