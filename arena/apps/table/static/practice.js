// A position of a finished game is tried again in a room of its own.
import { ask } from "./connection.js";
import { goTo, remember } from "./memory.js";
import { tell } from "./page.js";

export async function practise({ room, game, deal, move }, seat) {
  const made = await ask(`/api/rooms/${room}/games/${game}/retry`, { seat, deal, move });
  if (made.reason) return tell(made.reason);
  remember(`seat:${made.room}`, made.token);
  goTo(`/room/${made.room}`);
}
