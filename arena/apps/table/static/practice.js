// A position of a finished game is tried again in a room of its own.
import { ask } from "./connection.js";
import { goTo, remember } from "./memory.js";
import { link, tell } from "./page.js";
import { reviewPath } from "./results.js";
import { word } from "./words.js";

export async function practise({ room, game, deal, move }, seat) {
  const made = await ask(`/api/rooms/${room}/games/${game}/retry`, { seat, deal, move });
  if (made.reason) return tell(made.reason);
  remember(`seat:${made.room}`, made.token);
  goTo(`/room/${made.room}`);
}

export function reviewLink({ room, game, deal, move }, seat) {
  const address = `${reviewPath(room, game)}#deal=${deal}&move=${move}&seat=${seat}`;
  return Object.assign(link(address, word("backToReview")), { className: "button" });
}
