// The bot's side of the protocol: one JSON request to a line on stdin, and one reply to each on stdout.
import { createInterface } from "node:readline";

/**
 * A request for a move.
 * @template View, Move
 * @typedef {object} Ask
 * @property {number} match Identifies the match. One process plays many at once.
 * @property {number} deal
 * @property {number} seat
 * @property {number} seed
 * @property {number} timeMs
 * @property {number} bankMs What is left of the time bank, or 0 if the run has none.
 * @property {View} view
 * @property {Move[]} legal
 * @property {Record<string, number | boolean>} rules Every option of the game.
 * @property {Record<string, any>} options The bot's own options.
 * @property {any} request The request as it came, for any other field.
 */

/**
 * @typedef {object} Choice
 * @property {object} move
 * @property {string} [note] It is cut to 200 characters.
 * @property {Record<string, number>} [stats] At most 8 names of at most 32 characters. NaN and infinities are left out.
 */

/**
 * @typedef {object} Player
 * @property {{View: new (json: any) => any, Move: {parse(text: string): any}}} types The game's module.
 * @property {(ask: Ask<any, any>) => Choice} choose
 */

/**
 * Answer requests until the input ends.
 * @param {Record<string, Player>} players By the name of the game. Any other game is refused.
 */
export async function serve(players) {
  let hello;
  for await (const line of createInterface({ input: process.stdin })) {
    const request = JSON.parse(line);
    let reply = {};
    if (request.type === "hello") {
      hello = request;
      if (!Object.hasOwn(players, hello.game)) reply = { error: `this bot does not play ${hello.game}` };
    } else if (request.type === "act") {
      reply = answer(request, hello, players[hello.game]);
    }
    console.log(JSON.stringify({ id: request.id, ...reply }));
  }
}

/**
 * @param {any} request
 * @param {any} hello
 * @param {Player} player
 */
function answer(request, hello, { types, choose }) {
  const { move, note, stats } = choose({
    match: request.match,
    deal: request.deal,
    seat: request.seat,
    seed: request.seed,
    timeMs: request.time_ms,
    bankMs: request.bank_ms ?? 0,
    view: new types.View(request.view),
    legal: request.legal.map(types.Move.parse),
    rules: hello.rules,
    options: hello.options,
    request,
  });
  const finite = Object.entries(stats ?? {}).filter(([, value]) => Number.isFinite(value));
  return { move: String(move), note: note || undefined, stats: finite.length ? Object.fromEntries(finite) : undefined };
}
