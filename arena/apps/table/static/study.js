// A finished game, or the rules' worked deal, in the results viewer. Around it are the review and its comments.
import { ask, sleep } from "./connection.js";
import { graph } from "./graph.js";
import { chooseLanguage, drawHeader } from "./header.js";
import { visitor } from "./memory.js";
import { morph } from "./morph.js";
import { gameName, namesOf, titleOf } from "./names.js";
import { button, element, link, reason, redraw, setScreen, tell, text } from "./page.js";
import { practise } from "./practice.js";
import { recordLink, resultOf } from "./results.js";
import { word } from "./words.js";

const POLL_MS = 500;
const EXAMPLE_TIMEOUT_MS = 60000;
const [, room, number] = location.pathname.match(/^\/room\/(\w+)\/game\/(\d+)/) ?? [];
const path = `/api/rooms/${room}/games/${number}`;
const inLanguage = (address) => `${address}${address.includes("?") ? "&" : "?"}language=${document.documentElement.lang}`;
const fill = (id, ...parts) => morph(document.getElementById(id), ...parts.filter(Boolean));
const percent = (chance) => `${Math.round(100 * chance)}%`;
// The position that the viewer shows, the seat that is reviewed, and how far its review has come.
let shown = null;
let seat = null;
let progress = { pending: true, progress: 0 };

const viewer = Viewer((_, deal, move, frame) => {
  shown = { deal, move, frame };
  redraw();
}, { say: word, firstDeal: 1 });

async function answerTo(...request) {
  const answer = await ask(...request);
  if (answer.reason) throw new Error(word(answer.reason));
  return answer;
}

function drawFrame(game, heading) {
  drawHeader({ game, heading, onLanguage: () => location.reload() });
  document.title = heading;
  for (const id of ["back", "forth", "move", "deal"]) document.getElementById(id).setAttribute("aria-label", word(`viewer.${id}`));
  document.querySelector("#viewer .keys").textContent = word("viewer.keys");
}

async function showExample() {
  const game = new URLSearchParams(location.search).get("game");
  chooseLanguage(game);
  let names = [];
  setScreen(() => {
    drawFrame(game, `${gameName(game)} · ${word("example")}`);
    fill("overview", element("h2", "", word("example")), element("p", "", word(shown ? "exampleIntro" : "thinking")));
    fill("comment", shown?.frame.reason?.length && element("p", "paper", element("b", "", `${word("why", names[shown.frame.mover])} `), reason(shown.frame.reason, names)));
  });
  const { outline, frames } = await answerTo(inLanguage(`/api/example${location.search}`), null, EXAMPLE_TIMEOUT_MS);
  names = outline.matches[0].names;
  viewer.show(outline, () => [frames], 0);
}

async function followReview() {
  const asked = seat;
  progress = { pending: true, progress: 0 };
  while (asked === seat && progress.pending) {
    const answer = await ask(inLanguage(`${path}/review/${asked}`), {});
    if (asked === seat) progress = answer;
    redraw();
    await sleep(POLL_MS);
  }
}

const isAt = (one, other) => one.deal === other.deal && one.move === other.move;
const points = (loss) => loss.toLocaleString(document.documentElement.lang, { maximumFractionDigits: loss < 10 ? 1 : 0 });
const grade = (mistake) => element("span", mistake.is_blunder ? "grade blunder" : "grade", word(mistake.is_blunder ? "blunder" : "mistake"));

function goTo({ deal, move }) {
  viewer.go(deal, move).then(() => document.getElementById("tables").scrollIntoView());
}

function reviewedSeat(names) {
  const select = element("select", "", ...names.map((name, at) => new Option(name, at)));
  select.value = seat;
  select.onchange = (event) => {
    seat = Number(event.target.value);
    followReview();
  };
  return element("label", "", word("reviewOf"), " ", select);
}

function overview() {
  const { pending, review } = progress;
  if (pending) return [element("p", "progress", word("reviewing", Math.round(100 * progress.progress)))];
  if (!review) return [button("again", "", followReview, word("reviewFailed"))];
  const order = (place) => place.deal - shown.deal || place.move - shown.move;
  const step = (key, mistake) => Object.assign(button(key, "", () => goTo(mistake), word(key)), { disabled: !mistake });
  return [
    element("p", "small", `${word("chances")}: ${percent(review.chances[shown.deal][shown.move])}`),
    graph(review, shown, viewer.go),
    element("div", "row", step("previousMistake", review.mistakes.findLast((each) => order(each) < 0)),
      step("nextMistake", review.mistakes.find((each) => order(each) > 0))),
  ];
}

function comment(names) {
  const { deal, move, frame } = shown;
  const mistake = progress.review?.mistakes.find((each) => isAt(each, shown));
  const holder = document.querySelectorAll("#tables .seat")[seat];
  for (const other of document.querySelectorAll("#tables .seat")) other.classList.toggle("reviewed", other === holder);
  for (const kind of ["played", "better"]) {
    for (const card of [...holder.querySelectorAll(".card"), ...document.querySelectorAll("#tables .spot:first-child .card")]) {
      card.classList.toggle(kind, Boolean(mistake && [...mistake[kind].hand, ...mistake[kind].table].includes(card.dataset.card)));
    }
  }
  const parts = [
    frame.stoodIn && element("p", "small", word("stoodIn")),
    mistake && element("p", "", grade(mistake), " ", word("chose"), " ", text(mistake.played.label, names)),
    mistake && element("p", "", element("b", "", word("better", points(mistake.loss)), " ", text(mistake.better.label, names))),
    mistake && element("p", "", reason(mistake.reason, names)),
    frame.decision && frame.turn === seat && button("retry", "go", () => practise({ room, game: number, deal, move }, seat), word("tryPosition")),
  ].filter(Boolean);
  return parts.length && element("div", "paper", ...parts);
}

function mistakeList({ mistakes, decisions }, names) {
  const entry = (mistake) => {
    const node = button(`${mistake.deal}-${mistake.move}`, "", () => goTo(mistake), grade(mistake), " ",
      word("deal", mistake.deal + 1), " · ", text(mistake.played.label, names), ` · −${points(mistake.loss)}`);
    node.setAttribute("aria-current", isAt(mistake, shown));
    return element("li", "", node);
  };
  return [element("h2", "", word("mistakes", mistakes.length, decisions)), element("ul", "", ...mistakes.map(entry))];
}

async function showGame() {
  const game = await answerTo(path, visitor(room));
  chooseLanguage(game.game);
  const names = namesOf(game);
  game.matches[0].names = names;
  const asked = new URLSearchParams(location.hash.slice(1));
  seat = [parseInt(asked.get("seat")), game.seat, game.kinds.indexOf("away"), 0].find((each) => each !== null && each in names);
  let settling;
  setScreen(() => {
    drawFrame(game.game, titleOf(game));
    if (!shown) return;
    const back = Object.assign(link(`/room/${room}`, word("backToTable")), { className: "button" });
    fill("overview", element("h2", "", resultOf(game)),
      element("div", "row", reviewedSeat(names), recordLink(game.game, room, number), game.is_open && back), ...overview());
    fill("comment", comment(names));
    fill("mistakes", ...(progress.review ? mistakeList(progress.review, names) : []));
    // Browsers limit how often the address may change, and a held key would pass that.
    clearTimeout(settling);
    settling = setTimeout(() => history.replaceState(history.state, "", `#deal=${shown.deal}&move=${shown.move}&seat=${seat}`), 100);
  });
  const framesOf = async (deal) => [await answerTo(inLanguage(`${path}/deals/${deal}`))];
  viewer.show(game, framesOf, 0, ...["deal", "move"].map((key) => parseInt(asked.get(key)) || 0));
  followReview();
}

chooseLanguage();
(room ? showGame() : showExample()).catch(() => tell("unreachable"));
