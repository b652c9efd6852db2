// The graph of a seat's chance to win through a game, with its mistakes and the position that is shown.
import { element, unspoken } from "./page.js";
import { word } from "./words.js";

const SVG = "http://www.w3.org/2000/svg";
const SNAP_PIXELS = 14;

function shape(tag, attributes, ...children) {
  const node = document.createElementNS(SVG, tag);
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  node.append(...children);
  return node;
}

// `go` is called with the deal and the move that a press points at.
export function graph({ chances, mistakes }, shown, go) {
  const places = chances.flatMap((own, deal) => own.map((chance, move) => ({ deal, move, y: 100 * (1 - chance) })));
  places.forEach((place, at) => (place.x = (100 * at) / (places.length - 1)));
  const find = (wanted) => places.find(({ deal, move }) => deal === wanted.deal && move === wanted.move);
  const upright = (className, { x }) => shape("line", { class: className, x1: x, x2: x, y1: 0, y2: 100 });
  const points = places.map(({ x, y }) => `${x.toFixed(2)},${y.toFixed(1)}`).join(" ");
  const drawing = shape("svg", { viewBox: "0 0 100 100", preserveAspectRatio: "none" },
    shape("polygon", { class: "area", points: `0,100 ${points} 100,100` }),
    ...places.filter(({ deal, move }) => deal && !move).map((place) => upright("border", place)),
    shape("line", { class: "border", x1: 0, x2: 100, y1: 50, y2: 50 }),
    shape("polyline", { class: "chance", points }),
    upright("cursor", find(shown)));
  const marks = mistakes.map((mistake) => {
    const mark = element("span", mistake.is_blunder ? "mark blunder" : "mark");
    mark.style.cssText = `left: ${find(mistake).x}%; top: ${find(mistake).y}%`;
    return mark;
  });
  const node = element("div", "graph", unspoken(drawing), ...marks, element("span", "scale high", "100%"), element("span", "scale low", "0%"));
  node.setAttribute("role", "img");
  node.setAttribute("aria-label", word("chances"));
  node.onclick = ({ clientX, currentTarget }) => {
    const { left, width } = currentTarget.getBoundingClientRect();
    const distance = ({ x }) => Math.abs(left + (x * width) / 100 - clientX);
    const marked = mistakes.map(find).filter((place) => distance(place) < SNAP_PIXELS);
    const { deal, move } = (marked.length ? marked : places).reduce((best, place) => (distance(place) < distance(best) ? place : best));
    go(deal, move);
  };
  return node;
}
