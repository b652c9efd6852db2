// The front door offers new games, and lists this browser's own.
import { ask, isReachable } from "./connection.js";
import { guideAt, showRules, withTerms } from "./guide.js";
import { drawHeader } from "./header.js";
import { finishedGames, loadHistory, unfinishedGames } from "./history.js";
import { show } from "./input.js";
import { addressWithSeat, goTo, recall, remember, visitor } from "./memory.js";
import { computerName, gameName, gamePhrase, optionName, variantName } from "./names.js";
import { button, element, games, nameField, redraw, setScreen, tell, unspoken } from "./page.js";
import { word } from "./words.js";

let isOpening = false;

// The choices of the last visit are offered again.
const choiceOf = (game, field) => recall(`${game}.${field}`);

function dropdown(game, field, label, current, options) {
  const select = element("select", "", ...options.map(([value, shown]) => new Option(shown, value)));
  select.value = current;
  select.onchange = (event) => {
    remember(`${game}.${field}`, event.target.value);
    redraw(); // The other lists depend on the variant.
  };
  return element("label", field, label, select);
}

async function openRoom(wanted) {
  if (isOpening) return;
  isOpening = true;
  const { reason, room, token, shared } = await ask("/api/rooms", { ...wanted, ...visitor() });
  isOpening = !reason;
  if (reason) return tell(reason);
  remember(`seat:${room}`, token);
  // The host takes the seat at the friends' address too, so that the link leads back to it.
  const isElsewhere = wanted.friends && shared && shared !== location.origin;
  if (isElsewhere && (await isReachable(shared))) location.assign(addressWithSeat(shared, room));
  else goTo(`/room/${room}`);
}

function strength(game, levels, bot) {
  const names = Object.keys(levels);
  if (!(bot in levels)) return element("p", "strength small");
  const champion = names.at(-1);
  const share = Math.round(100 / (1 + 10 ** ((levels[champion] - levels[bot]) / 400)));
  const pips = names.map((_, at) => element("i", at <= names.indexOf(bot) ? "on" : ""));
  return element("p", "strength small", unspoken(element("span", "pips", ...pips)),
    bot === champion ? gamePhrase(game, "champion") : word("beats", computerName(game, champion), share));
}

function gameCard([game, offer]) {
  const among = (allowed, ...wanted) => [...wanted, allowed[0]].find((each) => allowed.includes(each));
  const variant = among(Object.keys(offer.variants), choiceOf(game, "variant"));
  const { values, bots } = offer.variants[variant];
  const option = among(values, Number(choiceOf(game, "option")), offer.usual);
  const levels = Object.keys(offer.levels);
  const opponents = bots.map((each) => {
    const name = computerName(game, each);
    return [each, each in offer.levels ? `${levels.indexOf(each) + 1}. ${name} (Elo ${offer.levels[each]})` : name];
  });
  const mixed = offer.opponents.join(", ");
  if (offer.opponents.length > 1) opponents.push([mixed, offer.opponents.map((each) => computerName(game, each)).join(" + ")]);
  const bot = among(opponents.map(([each]) => each), choiceOf(game, "bot"), levels[1]);
  const guide = guideAt("/api/guide", { game, variant, option });
  const open = (friends) => () => openRoom({ game, variant, option, bot: bots.includes(bot) ? bot : null, friends });
  const card = element("section", "paper game",
    unspoken(element("div", "showcase", ...offer.showcase.map((one) => Cards.card(`${game}-${one}`)))),
    element("h2", "", element("bdi", "", gameName(game))),
    element("p", "description", gamePhrase(game, "description")),
    element("div", "form",
      dropdown(game, "variant", word("variant"), variant, Object.keys(offer.variants).map((each) => [each, variantName(game, each)])),
      dropdown(game, "option", optionName(game), option, values.map((value) => [value, value]))),
    element("p", "gist small", gamePhrase(game, `variant.${variant}.rules`)),
    dropdown(game, "bot", word("against"), bot, opponents),
    strength(game, offer.levels, bot),
    element("div", "row",
      button("play", "go", open(false), word("play")),
      button("friend", "", open(true), word("withFriend")),
      button("rules", "", () => showRules(guide), word("rules"))));
  card.id = card.dataset.key = game;
  return withTerms(card, guide);
}

export function openFrontDoor() {
  setScreen(() => {
    drawHeader();
    show("door", "door",
      element("div", "welcome across", element("p", "", word("welcome")), nameField()),
      unfinishedGames(),
      ...Object.entries(games).map(gameCard),
      finishedGames());
  });
  loadHistory();
}
