// The front door offers new games, and lists this browser's unfinished ones.
import { ask } from "./connection.js";
import { guideAt, showRules, withTerms } from "./guide.js";
import { drawHeader } from "./header.js";
import { goTo, remember, roomsWithASeat, visitor } from "./memory.js";
import { computerName, gameName, gamePhrase, namesOf, optionName, titleOf, variantName } from "./names.js";
import { button, element, games, link, nameField, redraw, setScreen, show, tell } from "./page.js";
import { word } from "./words.js";

const chosen = {};
let unfinished = [];
let isOpening = false;

function dropdown(game, field, label, current, options) {
  const select = element("select", "", ...options.map(([value, shown]) => new Option(shown, value)));
  select.value = current;
  select.onchange = (event) => {
    chosen[game][field] = event.target.value;
    redraw(); // The other lists depend on the variant.
  };
  return element("label", "", label, select);
}

async function openRoom(wanted) {
  if (isOpening) return;
  isOpening = true;
  const made = await ask("/api/rooms", { ...wanted, ...visitor() });
  isOpening = !made.reason;
  if (made.reason) return tell(made.reason);
  remember(`seat:${made.room}`, made.token);
  goTo(`/room/${made.room}`);
}

function gameCard([game, offer]) {
  const own = (chosen[game] ??= { variant: Object.keys(offer.variants)[0], bot: "" });
  const { variant } = own;
  const { values, bots } = offer.variants[variant];
  const option = [Number(own.option), offer.usual, values[0]].find((value) => values.includes(value));
  const bot = bots.includes(own.bot) ? own.bot : "";
  const guide = guideAt("/api/guide", { game, variant, option });
  const open = (friends) => () => openRoom({ game, variant, option, bot: bot || null, friends });
  const usualOpponents = offer.opponents.map((each) => computerName(game, each)).join(", ");
  const singleBots = bots.filter((each) => offer.opponents.join() !== each).map((each) => [each, computerName(game, each)]);
  const card = element("section", "paper game",
    Cards.fan(offer.showcase.map((one) => Cards.card(`${game}-${one}`))),
    element("h2", "", element("bdi", "", gameName(game))),
    element("p", "", gamePhrase(game, "description")),
    dropdown(game, "variant", word("variant"), variant, Object.keys(offer.variants).map((each) => [each, variantName(game, each)])),
    element("p", "small", gamePhrase(game, `variant.${variant}.rules`)),
    dropdown(game, "option", optionName(game), option, values.map((value) => [value, value])),
    dropdown(game, "bot", word("against"), bot, [["", usualOpponents], ...singleBots]),
    element("div", "row",
      button("play", "go", open(false), word("play")),
      button("friend", "", open(true), word("withFriend")),
      button("rules", "", () => showRules(guide), word("rules"))));
  card.id = card.dataset.key = game;
  return withTerms(card, guide);
}

function unfinishedGame(seating) {
  const names = namesOf(seating).filter((_, seat) => seating.kinds[seat] !== "empty");
  const stage = seating.started ? word("deal", seating.deal + 1) : word("notStarted");
  return element("li", "", link(`/room/${seating.room}`, titleOf(seating)), element("div", "small", `${names.join(", ")} · ${stage}`));
}

export async function openFrontDoor() {
  setScreen(() => {
    drawHeader();
    show("door", "door",
      element("div", "across paper", nameField()),
      unfinished.length && element("section", "unfinished across paper", element("h2", "", word("goOn")), element("ul", "", ...unfinished.map(unfinishedGame))),
      ...Object.entries(games).map(gameCard));
  });
  const rooms = await Promise.all(roomsWithASeat().map(async (room) => ({ room, ...(await ask(`/api/rooms/${room}`)) })));
  for (const { room, reason } of rooms) if (reason === "no_room") remember(`seat:${room}`, null);
  unfinished = rooms.filter(({ reason, over }) => !reason && !over);
  redraw();
}
