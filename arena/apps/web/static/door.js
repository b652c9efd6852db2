// The front door, a room before its game begins, and the connection to a seat.
import { button, element, games, link, notice, post, recall, remember, show } from "./page.js";
import { drawTable } from "./table.js";
import { LANGUAGES, word } from "./words.js";

const room = location.pathname.match(/^\/room\/(\w+)/)?.[1];
const chosen = {};
let game = null;
let socket = null;
let redraw = () => {};
let retries = 0;

function speak() {
  const wanted = recall("language") ?? navigator.language.slice(0, 2);
  const local = wanted !== "en" && wanted in LANGUAGES;
  document.documentElement.lang = local ? (games[game]?.language ?? wanted) : "en";
  const offered = game ? ["en", games[game].language] : Object.keys(LANGUAGES);
  const choices = offered.map((code) => {
    const choice = button(code, "quiet", () => changeLanguage(code), code.toUpperCase());
    choice.title = LANGUAGES[code];
    choice.setAttribute("aria-pressed", code === document.documentElement.lang);
    return choice;
  });
  document.getElementById("languages").replaceChildren(...choices);
}

function changeLanguage(code) {
  remember("language", code);
  speak();
  hello();
  redraw();
}

function send(message) {
  if (socket?.readyState === WebSocket.OPEN) socket.send(JSON.stringify(message));
}

function hello() {
  send({ type: "hello", token: recall(`seat:${room}`), language: document.documentElement.lang });
}

const myName = () => recall("name")?.trim() || word("guest");

function nameField() {
  const input = Object.assign(element("input"), { value: recall("name") ?? "", placeholder: word("guest"), maxLength: 20 });
  input.oninput = () => remember("name", input.value);
  return element("label", "", word("name"), input);
}

function choice(name, field, current, options, label = field) {
  const select = element("select", "", ...options.map(([value, shown]) => new Option(shown, value)));
  select.value = current;
  select.id = `${name}-${field}`;
  select.onchange = () => {
    chosen[name][field] = select.value;
    // The other lists depend on the variant.
    redraw();
    document.getElementById(select.id).focus();
  };
  return element("label", "", word(label), select);
}

function gameCard([name, offer]) {
  const own = (chosen[name] ??= { variant: Object.keys(offer.variants)[0], bot: "" });
  const { values, bots } = offer.variants[own.variant];
  const option = [Number(own.option), offer.usual, values[0]].find((value) => values.includes(value));
  const bot = bots.includes(own.bot) ? own.bot : "";
  async function open(friends) {
    const made = await post("/api/rooms", { game: name, variant: own.variant, option, bot: bot || null, name: myName(), friends });
    if (!made) return;
    remember(`seat:${made.room}`, made.token);
    location.assign(`/room/${made.room}`);
  }
  const alone = bots.filter((each) => offer.opponents.join() !== each).map((each) => [each, each]);
  const variants = Object.keys(offer.variants).map((variant) => [variant, word(`${name}.${variant}`)]);
  const card = element(
    "section",
    "paper game",
    Cards.fan(offer.showcase.map((one) => Cards.card(`${name}-${one}`))),
    element("h2", "", name[0].toUpperCase() + name.slice(1)),
    element("p", "", word(name)),
    choice(name, "variant", own.variant, variants),
    element("p", "small", word(`${name}.${own.variant}.rules`)),
    choice(name, "option", option, values.map((value) => [value, value]), offer.option),
    choice(name, "bot", bot, [["", offer.opponents.join(", ")], ...alone], "against"),
    element("div", "row", button(`${name}-play`, "go", () => open(false), word("play")),
      button(`${name}-friend`, "", () => open(true), word("withFriend"))),
  );
  card.id = name;
  return card;
}

async function frontDoor() {
  const last = recall("last");
  const back = [];
  redraw = () => show("door", element("div", "paper row", nameField(), ...back.map((make) => make())), ...Object.entries(games).map(gameCard));
  redraw();
  if (last && (await fetch(`/api/rooms/${last}`)).ok) {
    back.push(() => link("", `/room/${last}`, word("goOn")));
    redraw();
  }
}

function seats({ names, kinds, sides }, forEmpty) {
  const paired = new Set(sides).size < sides.length;
  const rows = kinds.map((kind, seat) =>
    element("li", "", kind === "empty" ? forEmpty(seat) : element("bdi", "name", names[seat]),
      paired ? ` · ${word("pair")} ${"AB"[sides[seat]]}` : ""),
  );
  return element("ol", "", ...rows);
}

function waitingRoom(state) {
  const address = Object.assign(element("input"), { value: location.href, readOnly: true, id: "invitation" });
  address.setAttribute("aria-label", word("invite"));
  const copy = () => (address.select(), navigator.clipboard ? navigator.clipboard.writeText(address.value) : document.execCommand("copy"));
  const local = ["127.0.0.1", "localhost", "[::1]"].includes(location.hostname);
  show("door", element("section", "paper",
    element("h2", "", state.title),
    element("p", "", word("invite")),
    element("div", "row", address, button("copy", "", copy, word("copy"))),
    element("p", "small", local ? word("onlyHere") : ""),
    seats(state, () => word("empty")),
    button("start", "go", () => send({ type: "start" }), word("start")),
  ));
}

function offerSeats(seating) {
  async function sit(seat) {
    const joined = await post(`/api/rooms/${room}/join`, { name: myName(), seat });
    if (joined) remember(`seat:${room}`, joined.token);
    enter();
  }
  redraw = () => show("door", element("section", "paper", element("h2", "", seating.title), nameField(), seats(seating, (seat) => button(`sit-${seat}`, "go", () => sit(seat), word("sit")))));
  redraw();
}

function deadEnd(reason) {
  notice(null);
  redraw = () => show("door", element("section", "paper", element("p", "", word(reason)), link("", "/", word("again"))));
  redraw();
}

function tryAgain() {
  notice("offline");
  setTimeout(enter, Math.min(300 * 2 ** retries++, 4000));
}

function connect() {
  socket = new WebSocket(`${location.origin.replace("http", "ws")}/api/rooms/${room}/socket`);
  socket.onopen = hello;
  socket.onclose = tryAgain;
  socket.onmessage = ({ data }) => {
    const message = JSON.parse(data);
    if (message.reason === "no_seat") remember(`seat:${room}`, "");
    if (message.type !== "state") return;
    retries = 0;
    notice(null);
    remember("last", message.ranks ? "" : room);
    redraw = () => (message.started ? drawTable(message, send, room) : waitingRoom(message));
    redraw();
  };
}

async function enter() {
  let seating;
  try {
    const response = await fetch(`/api/rooms/${room}`);
    if (response.status === 404) return deadEnd("no_room");
    seating = await response.json();
  } catch {
    return tryAgain();
  }
  game = seating.game;
  speak();
  if (recall(`seat:${room}`)) connect();
  else if (seating.started) deadEnd("full");
  else offerSeats(seating);
}

speak();
if (room) enter();
else frontDoor();
