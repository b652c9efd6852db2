// A bot for Skopa and Preferans. Change `choose`; console.error writes to the run's log.
import { createInterface } from "node:readline";

// Return one of `ask.legal`. `ask.view` is all that this seat knows; for chance, start from `ask.seed`.
function choose(ask, hello) {
  if (hello.game === "skopa") {
    // "7D:3B+4K" takes two cards, and "7D" none.
    const taken = (move) => move.split(/[:+]/).length;
    return ask.legal.reduce((best, move) => (taken(move) > taken(best) ? move : best));
  }
  // Pass, stay, and play the last card that is allowed. The first move is a pass in "igra" and "kontra" too.
  return ["defend", "play"].includes(ask.view.phase) ? ask.legal.at(-1) : ask.legal[0];
}

let hello;
for await (const line of createInterface({ input: process.stdin })) {
  const ask = JSON.parse(line);
  if (ask.type === "hello") hello = ask;
  console.log(JSON.stringify({ id: ask.id, move: ask.type === "act" ? choose(ask, hello) : undefined }));
}
