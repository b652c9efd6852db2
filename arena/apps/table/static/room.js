// A visit to a room watches its seats until this browser holds one, and then stays connected to that seat.
import { ask, connect, deferred } from "./connection.js";
import { guideAt, showRules } from "./guide.js";
import { chooseLanguage, drawHeader, drawHeading } from "./header.js";
import { onKey } from "./input.js";
import { drawClosedDoor, drawFreeSeats, drawLobby } from "./lobby.js";
import { lastsOnlyInThisTab, recall, remember, visitor } from "./memory.js";
import { gameName, namesOf } from "./names.js";
import { setOffline, setScreen, tell } from "./page.js";
import { drawTable } from "./table.js";

const POLL_MS = 1000;
// The other refusals answer a press on a screen that was out of date, and the next state says it all.
const SHOWN_REFUSALS = ["taken", "too_fast", "no_hints"];

export async function visitRoom(key) {
  const path = `/api/rooms/${key}`;
  const token = () => recall(`seat:${key}`);
  const hello = () => connection?.send({ type: "hello", token: token() ?? "", language: document.documentElement.lang });
  const openRules = () => showRules(guideAt(`${path}/guide`));
  let connection = null;
  let hasWorked = false;
  let pause = deferred();

  function present(state, draw) {
    setOffline(false);
    hasWorked = true;
    const receivedAt = performance.now();
    setScreen(() => {
      const guide = guideAt(`${path}/guide`);
      drawHeader({ game: state.game, openRules, onLanguage: hello });
      drawHeading(state.scene?.heading ?? "", guide);
      document.title = `${state.legal?.length ? "● " : ""}${gameName(state.game)}`;
      const sitAndWake = (seat) => sit(seat).then(() => pause.resolve());
      const send = (message) => connection.send(message);
      draw({ ...state, names: namesOf(state), receivedAt }, { path, guide, sit: sitAndWake, send });
    });
  }

  // If the answer is lost the seat may be taken all the same, so the request is kept until it has one.
  async function sit(seat) {
    remember(`asked:${key}`, String(seat));
    const joined = await ask(`${path}/join`, { ...visitor(), seat });
    if (joined.reason !== "unreachable") remember(`asked:${key}`, null);
    if (joined.token) remember(`seat:${key}`, joined.token);
    else tell(joined.reason);
  }

  function receive(message) {
    if (message.type === "state") present(message, message.started ? drawTable : drawLobby);
    else if (message.reason === "no_seat") remember(`seat:${key}`, null);
    else if (SHOWN_REFUSALS.includes(message.reason)) tell(message.reason);
  }

  // A socket that has worked is opened again at once, since a request could wait on another dead connection.
  async function stayConnected() {
    if (lastsOnlyInThisTab && !connection) tell("noStorage");
    do {
      hasWorked = false;
      connection = connect(`${path}/socket`, hello, receive);
      await connection.lost;
      setOffline(Boolean(token()));
    } while (token() && hasWorked);
  }

  onKey(["?"], openRules);
  for (;;) {
    pause = deferred();
    const seating = await ask(path);
    if (seating.reason === "no_room") break;
    if (seating.reason) setOffline(true);
    else chooseLanguage(seating.game);
    if (!seating.reason && !token() && recall(`asked:${key}`)) await sit(Number(recall(`asked:${key}`)));
    if (!seating.reason && token()) {
      await stayConnected();
      if (!token()) continue;
    } else if (!seating.reason) present(seating, seating.started ? drawClosedDoor : drawFreeSeats);
    setTimeout(pause.resolve, POLL_MS);
    await pause.promise;
  }
  remember(`seat:${key}`, null);
  setOffline(false);
  setScreen(() => {
    drawHeader();
    drawHeading("", {});
    drawClosedDoor(null);
  });
}
