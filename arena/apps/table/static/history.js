// This browser's games, unfinished and finished. It keeps the rooms' keys, and the server keeps the games.
import { ask } from "./connection.js";
import { confirm } from "./dialog.js";
import { recall, remember, roomsWithASeat, visitor } from "./memory.js";
import { namesOf, titleOf } from "./names.js";
import { button, element, link, redraw, tell } from "./page.js";
import { finishedGame } from "./results.js";
import { word } from "./words.js";

// A room that the server does not know may only be in another folder, so it is not forgotten at once.
const KEEP_UNKNOWN_MS = 30 * 24 * 3600 * 1000;
const SHOWN_AT_FIRST = 3;
let unfinished = [];
let finished = [];
let showsAll = false;

const removedIn = (room) => recall(`removed:${room}`)?.split(" ").map(Number) ?? [];
const isKept = ({ room, number }) => !removedIn(room).includes(number);

function remove({ room, number }) {
  remember(`removed:${room}`, [...removedIn(room), number].join(" "));
  redraw();
}

async function gamesIn(room) {
  const { reason, seating, token, finished: games } = await ask(`/api/rooms/${room}`, visitor(room));
  if (reason) return {};
  const own = games.filter((game) => game.seat !== null);
  const isUnknown = !seating && !own.some(isKept);
  remember(`missed:${room}`, isUnknown && (recall(`missed:${room}`) ?? String(Date.now())));
  if (isUnknown && Date.now() - recall(`missed:${room}`) > KEEP_UNKNOWN_MS) {
    for (const key of ["seat", "missed", "removed"]) remember(`${key}:${room}`, null);
  }
  return { open: token && !seating.over && !seating.practice && { ...seating, room, number: seating.rematches }, own };
}

export async function loadHistory() {
  const rooms = await Promise.all(roomsWithASeat().map(gamesIn));
  unfinished = rooms.map(({ open }) => open).filter(Boolean);
  finished = rooms.flatMap(({ own }) => own ?? []).sort((one, other) => other.ended - one.ended);
  redraw();
}

function removeButton(game, question, action) {
  return button(`remove-${game.room}-${game.number}`, "", () => confirm(word(question), word("remove"), action), word("remove"));
}

function unfinishedGame(game) {
  async function quit() {
    const { reason } = await ask(`/api/rooms/${game.room}/quit`, visitor(game.room));
    if (reason) return tell(reason);
    if (game.started) remove(game);
    else loadHistory();
  }
  const names = namesOf(game).filter((_, seat) => game.kinds[seat] !== "empty");
  const stage = game.started ? word("deal", game.deal + 1) : word("notStarted");
  return element("li", "entry",
    element("div", "", link(`/room/${game.room}`, titleOf(game)), element("div", "small", `${names.join(", ")} · ${stage}`)),
    removeButton(game, game.started ? "askQuit" : "askLeave", quit));
}

function list(name, entries, ...more) {
  return entries.length && element("section", `${name} across paper`, element("h2", "", word(name)), element("ul", "entries", ...entries), ...more);
}

export const unfinishedGames = () => list("unfinished", unfinished.filter(isKept).map(unfinishedGame));

export function finishedGames() {
  const kept = finished.filter(isKept);
  const shown = showsAll ? kept : kept.slice(0, SHOWN_AT_FIRST);
  function showAll() {
    showsAll = true;
    redraw();
  }
  return list("history", shown.map((game) => finishedGame(game, removeButton(game, "askRemove", () => remove(game)))),
    kept.length > shown.length && button("all", "", showAll, word("showAll", kept.length)));
}
