// Cards move from where they were to where they are. Nothing moves for a person who prefers reduced motion.
const MOVE_MS = 320;
const DEAL_STEP_MS = 35;
const PLACES = [".hand", ".centre", ".aside"];
const isCalm = matchMedia("(prefers-reduced-motion: reduce)");
const boxOf = (selector) => document.querySelector(selector)?.getBoundingClientRect();

function shownCards() {
  return PLACES.flatMap((place) => [...document.querySelectorAll(`.table ${place} .card:not([data-card=back])`)]
    .map((node) => ({ node, place, name: node.dataset.card, box: node.getBoundingClientRect() }))
    .filter(({ box }) => box.width));
}

function offset(box, target, scale) {
  const [x, y] = [["left", "width"], ["top", "height"]].map(([edge, size]) => target[edge] + target[size] / 2 - box[edge] - box[size] / 2);
  return `translate(${x}px, ${y}px) scale(${scale})`;
}

// A card that has left the page is replaced by a copy for as long as it flies.
function sendAway({ node, box }, target) {
  const copy = node.cloneNode(true);
  copy.setAttribute("class", "flying");
  copy.setAttribute("aria-hidden", "true");
  copy.style.cssText = `left: ${box.left}px; top: ${box.top}px; width: ${box.width}px; height: ${box.height}px`;
  document.body.append(copy);
  copy.animate([{}, { transform: offset(box, target, 0.3), opacity: 0 }], { duration: MOVE_MS, easing: "ease-in" }).onfinish = () => copy.remove();
}

// `draw` changes the page, after a move by the seat `mover`.
export function withMotion(draw, mover) {
  if (isCalm.matches) return draw();
  const before = shownCards();
  const taker = document.querySelector(".centre")?.dataset.taker;
  draw();
  const after = shownCards();
  const lies = (cards, name, place) => cards.find((card) => card.name === name && card.place === place);
  let dealt = 0;
  for (const { node, place, name, box } of after) {
    const left = before.find((card) => card.name === name && !lies(after, name, card.place));
    const old = (lies(before, name, place) ?? left)?.box;
    const source = old ?? { ".hand": boxOf(".centre"), ".centre": boxOf(`.plate[data-seat="${mover}"]`) }[place];
    if (!source || (old && old.left === box.left && old.top === box.top)) continue;
    const start = { transform: offset(box, source, old ? old.width / box.width : 0.4), opacity: old ? 1 : 0 };
    const delay = !old && place === ".hand" ? DEAL_STEP_MS * dealt++ : 0;
    node.animate([start, {}], { duration: MOVE_MS, delay, easing: "ease-out", fill: "backwards" });
  }
  const plate = boxOf(`.plate[data-seat="${taker}"]`);
  for (const card of before) if (plate && card.place === ".centre" && !lies(after, card.name, card.place)) sendAway(card, plate);
}
