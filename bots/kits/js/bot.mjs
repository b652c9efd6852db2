// A bot for Skopa and Preferans. Change the `choose` functions; console.error writes to the run's log.
//
// Each returns one of `ask.legal`, and may add a note to show beside it in replays, and stats, which are named numbers.
// `ask.view` is all that this seat knows. For chance, start from `ask.seed`.
import * as preferans from "./preferans.mjs";
import { serve } from "./protocol.mjs";
import * as skopa from "./skopa.mjs";

/**
 * Take as many cards as possible.
 * @param {import("./protocol.mjs").Ask<skopa.View, skopa.Move>} ask
 */
function chooseSkopa(ask) {
  const best = ask.legal.reduce((most, move) => (move.taken.length > most.taken.length ? move : most));
  const note = `takes ${best.taken.length} of ${ask.view.table.length}`;
  return { move: best, note, stats: { considered: ask.legal.length } };
}

/**
 * Pass, stay, and play the last card that is allowed. The first move is a pass in igra and kontra too.
 * @param {import("./protocol.mjs").Ask<preferans.View, preferans.Move>} ask
 */
function choosePreferans(ask) {
  const wantsLast = ask.view.phase === "defend" || ask.view.phase === "play";
  return { move: ask.legal[wantsLast ? ask.legal.length - 1 : 0] };
}

await serve({
  skopa: { types: skopa, choose: chooseSkopa },
  preferans: { types: preferans, choose: choosePreferans },
});
