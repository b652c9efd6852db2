// A review shows a player's costliest decisions one at a time, each on the table as it was, with the better move.
import { drawHeading } from "./header.js";
import { onKey } from "./input.js";
import { button, element, first, labelled, redraw, text } from "./page.js";
import { centre, reason, sideSpots, tableOf } from "./scene.js";
import { waitingRow } from "./waiting.js";
import { word } from "./words.js";

// While a review is open: `match` is the room's count of rematches, and `at` the index of the position shown.
let shown = null;

function open(place) {
  shown = place;
  redraw();
}

const isOpen = (state) => shown?.match === state.rematches;
export const reviewStep = (state) => isOpen(state) && Boolean(state.review?.positions);

onKey(["Escape"], () => open(null));

export function reviewButton(state, send) {
  const { review, rematches } = state;
  if (review?.positions?.length === 0) return element("span", "", word("flawless"));
  const label = review?.pending ? word("reviewing", Math.round(100 * review.progress)) : word(review && !review.positions ? "reviewFailed" : "review");
  function ask() {
    send({ type: "review" });
    open({ match: rematches, at: 0 });
  }
  return first(button("review", "", ask, label));
}

export function reviewTable(state, { guide, send }) {
  const positions = state.review?.positions;
  if (!isOpen(state) || !positions?.length) return null;
  const at = Math.min(shown.at, positions.length - 1);
  const { scene, played, better, loss, deal, reason: why } = positions[at];
  const position = { ...state, scene, to_move: state.seat, ranks: null };
  const marked = (className, place) => (card) => {
    const marks = `${better[place].includes(card) ? "better" : ""} ${played[place].includes(card) ? "played" : ""}`;
    return element("span", `${className} ${marks}`, Cards.card(card));
  };
  function step(by) {
    send({ type: "here" }); // Somebody who reads a review is not idle.
    open({ ...shown, at: (at + by + positions.length) % positions.length });
  }
  const arrow = (key, sign, by) => labelled(button(key, "repeats", () => step(by), sign), word(key));
  drawHeading(scene.heading, guide);
  const cost = loss.toLocaleString(document.documentElement.lang, { maximumFractionDigits: 1 });
  return tableOf(position, "reviewed", marked("held", "hand"), centre(position, marked("laid", "table")), sideSpots(position),
    element("p", "latest hint",
      element("span", "fact", word("deal", deal + 1)),
      element("span", "fact yours", `${word("youChose")} `, text(played.label, state.names)),
      element("b", "fact", `${word("better", cost)} `, text(better.label, state.names)),
      element("span", "fact", reason(why, state.names))),
    waitingRow(state, send),
    element("div", "asked", arrow("previous", "‹", -1), element("span", "", `${at + 1} / ${positions.length}`), first(arrow("following", "›", 1)),
      button("close", "", () => open(null), word("close"))));
}
