// This row says whom the table waits for, when it will move on by itself, and for whom a computer plays.
import { namesOf } from "./names.js";
import { button, element, first, redraw, text } from "./page.js";
import { word } from "./words.js";

let tick = null;

export function claims({ claims: seats, names, seat: own }, send) {
  const answer = (seat, allowed) => () => send({ type: "answer_claim", seat, allowed });
  return seats.flatMap((seat) => [
    element("span", "news", text(word(seat === own ? "claimOfYours" : "claimOf", `[@${seat}]`), names)),
    button(`let-in-${seat}`, "go", answer(seat, true), word("letIn")),
    button(`keep-out-${seat}`, "", answer(seat, false), word("keepOut")),
  ]);
}

// These people played the match before, and have given their seats up.
const leavers = ({ previous, called }) => namesOf(previous).filter((_, seat) => previous.kinds[seat] !== "computer" && !called.includes(previous.called[seat]));

export function waitingRow(state, send) {
  const { names, seat, countdown, hurry_in: hurryIn } = state;
  const passed = (performance.now() - state.receivedAt) / 1000;
  const line = (className, key, ...values) => element("span", className, text(word(key, ...values), names));
  const here = (key) => first(button("here", "go", () => send({ type: "here" }), word(key)));
  const news = state.news.filter((item) => item.seconds > passed && !(item.seat === seat && item.kind === "stands_in"));
  const parts = news.map((item) => line("news", item.missed ? "returnedAfter" : item.kind, `[@${item.seat}]`, item.missed));
  if (state.ranks && !state.ready) parts.push(...state.agreed.map((other) => line("news", "offersRematch", `[@${other}]`)));
  if (state.previous && !state.deal) parts.push(...leavers(state).map((name) => element("span", "news", text(word("gaveSeat", "[@0]"), [name]))));
  if (countdown) {
    const kind = countdown.kind === "stand_in" && state.to_move === seat ? "stand_in_for_you" : countdown.kind;
    parts.push(line("countdown", `in.${kind}`, Math.max(Math.ceil(countdown.seconds - passed), 0), `[@${state.to_move}]`));
  }
  if (state.resigned.includes(seat) && !state.ranks) parts.push(line("news", "youResigned"));
  else if (state.covered.includes(seat)) parts.push(line("news", "playsForYou"), here("back"));
  else if (state.hurried) parts.push(here("here"));
  if (hurryIn !== null && hurryIn <= passed) {
    const label = state.ranks ? word("hurryAll") : text(word("hurry", `[@${state.to_move}]`), names);
    parts.push(button("hurry", "", () => send({ type: "hurry" }), label));
  }
  parts.push(...claims(state, send));
  clearTimeout(tick);
  if (countdown?.seconds > passed || news.length || hurryIn > passed) tick = setTimeout(redraw, 500);
  const row = element("div", "waiting", ...parts);
  row.setAttribute("role", "status");
  return row;
}
