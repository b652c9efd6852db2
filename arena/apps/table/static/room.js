// A visit to a room watches its seats until this browser holds one, and then stays connected to that seat.
import { ask, connect, deferred, sleep } from "./connection.js";
import { guideAt, showRules, withTerms } from "./guide.js";
import { chooseLanguage, drawHeader } from "./header.js";
import { onKey } from "./input.js";
import { drawClosedDoor, drawLobby, drawSeats } from "./lobby.js";
import { lastsOnlyInThisTab, recall, remember, takeSeatFromAddress, visitor } from "./memory.js";
import { gameName, namesOf } from "./names.js";
import { element, setOffline, setScreen, tell } from "./page.js";
import { drawTable } from "./table.js";
import { word } from "./words.js";

const POLL_MS = 1000;
const MISSING_POLL_MS = 5000;
const RETRY_MS = 500;
// The other refusals answer a press on a screen that was out of date, and the next state says it all.
const SHOWN_REFUSALS = ["taken", "too_fast", "no_hints"];

export async function visitRoom(key) {
  const path = `/api/rooms/${key}`;
  const hello = () => connection?.send({ type: "hello", token: recall(`seat:${key}`) ?? "", language: document.documentElement.lang });
  let openRules = () => {};
  let connection = null;
  let isSeated = false;
  let hasWorked = false;
  let pause = deferred();

  function present(state, draw) {
    setOffline(false);
    hasWorked = true;
    const receivedAt = performance.now();
    setScreen(() => {
      const guide = guideAt(`${path}/guide`, state);
      openRules = () => showRules(guide);
      const heading = withTerms(element("span", "", state.practice && `${word("practice")} · `, state.scene?.heading ?? gameName(state.game)), guide);
      drawHeader({ game: state.game, openRules, onLanguage: hello, heading });
      document.title = `${state.legal?.length ? "● " : ""}${gameName(state.game)}`;
      const send = (message) => connection.send(message);
      draw({ ...state, names: namesOf(state), receivedAt }, { key, path, guide, request, send });
    });
  }

  // If the answer is lost, the next look finds the seat all the same.
  async function request(action, seat) {
    const { token, reason } = await ask(`${path}/${action}`, { ...visitor(key), seat });
    if (token) remember(`seat:${key}`, token);
    else tell(reason);
    pause.resolve();
  }

  function receive(message) {
    if (message.type === "state") present(message, message.started ? drawTable : drawLobby);
    else if (message.reason === "no_seat") isSeated = false;
    else if (SHOWN_REFUSALS.includes(message.reason)) tell(message.reason);
  }

  // Only the server knows whether this browser has a seat. The token is never thrown away on its word.
  async function look() {
    const seen = await ask(path, visitor(key));
    if (seen.token) remember(`seat:${key}`, seen.token);
    if (!seen.reason) isSeated = Boolean(seen.token);
    return seen;
  }

  // The socket never waits for a request, which could hang on one dead connection after another.
  async function stayConnected() {
    if (lastsOnlyInThisTab && !connection) tell("noStorage");
    while (isSeated) {
      hasWorked = false;
      connection = connect(`${path}/socket`, hello, receive);
      await connection.lost;
      setOffline(isSeated);
      if (!hasWorked) {
        look();
        await sleep(RETRY_MS);
      }
    }
  }

  takeSeatFromAddress(key);
  onKey(["?"], () => openRules());
  for (;;) {
    pause = deferred();
    const { reason, seating, claimed, finished } = await look();
    chooseLanguage(seating?.game);
    setOffline(Boolean(reason));
    // A page that was served while the room was unknown has no cards of its game.
    if (seating && !document.getElementById("card-back")) return location.reload();
    if (isSeated) {
      await stayConnected();
      continue;
    }
    if (seating) present({ ...seating, claimed, finished }, drawSeats);
    else if (!reason) {
      setScreen(() => {
        drawHeader();
        drawClosedDoor("no_room", finished);
      });
    }
    setTimeout(pause.resolve, seating || reason ? POLL_MS : MISSING_POLL_MS);
    await pause.promise;
  }
}
