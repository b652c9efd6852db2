// The guide has a game's rules and terms. Any term on the page opens its meaning.
import { ask } from "./connection.js";
import { openDialog } from "./dialog.js";
import { button, element, redraw, tell, unspoken } from "./page.js";
import { word } from "./words.js";

const guides = new Map();

// A guide is empty until it has been fetched, and then the page is drawn again.
export function guideAt(path, { game, variant, option }) {
  const form = { game, variant: variant ?? "", option };
  const address = `${path}?${new URLSearchParams({ ...form, language: document.documentElement.lang })}`;
  if (!guides.has(address)) {
    const guide = { form, rules: [], terms: [] };
    guide.loaded = ask(address).then((answer) => {
      if (answer.reason) return guides.delete(address);
      const words = answer.terms.flatMap(([words]) => words).sort((one, other) => other.length - one.length);
      Object.assign(guide, answer, words.length && { pattern: new RegExp(`(?<!\\p{L})(${words.join("|")})(?!\\p{L})`, "giu") });
      redraw();
    });
    guides.set(address, guide);
  }
  return guides.get(address);
}

export function termsIn(phrase, { pattern, terms }) {
  const found = pattern ? (phrase.toLowerCase().match(pattern) ?? []) : [];
  return terms.filter(([words]) => words.some((each) => found.includes(each)));
}

export function withTerms(root, guide) {
  const walker = document.createTreeWalker(root, NodeFilter.SHOW_TEXT);
  const phrases = [];
  while (guide.pattern && walker.nextNode()) phrases.push(walker.currentNode);
  for (const phrase of phrases.filter((node) => !node.parentElement.closest("button, a, bdi, select, .chip, .event"))) {
    const parts = phrase.data.split(guide.pattern);
    if (parts.length > 1) phrase.replaceWith(element("span", "", ...parts.map((part, at) => (at % 2 ? term(part, guide) : part))));
  }
  return root;
}

// Terms are too many for the Tab key, which reaches them all through the rules.
function term(written, guide) {
  const node = element("dfn", "term", written);
  node.onclick = (event) => {
    event.preventDefault();
    explain(termsIn(written, guide), guide);
  };
  return node;
}

function glossary(terms) {
  return element("dl", "", ...terms.flatMap(([[name], meaning]) => [element("dt", "", name), element("dd", "", meaning)]));
}

export function explain(terms, guide) {
  openDialog(word("terms"), glossary(terms), button("all", "", () => showRules(guide), word("allRules")));
}

// On the front page, which has both packs, a card's drawing has its game's name in front.
function picture(parts, game) {
  const drawingOf = (card) => [card, `${game}-${card}`].find((name) => document.getElementById(`card-${name}`));
  const drawn = parts.map((part) => unspoken(drawingOf(part) ? Cards.card(drawingOf(part)) : element("b", "", part)));
  const node = element("div", "picture", ...drawn);
  node.setAttribute("role", "img");
  node.setAttribute("aria-label", parts.join(" "));
  return node;
}

export async function showRules(guide) {
  await guide.loaded;
  if (!guide.rules.length) return tell("unreachable");
  const { game } = guide.form;
  const rules = guide.rules.map(([rule, pictures]) =>
    element("div", "rule", element("p", "", rule), element("div", "row", ...pictures.map((parts) => picture(parts, game)))));
  const href = `/example?${new URLSearchParams(guide.form)}`;
  const example = Object.assign(element("a", "button", word("watchExample")), { href, target: "_blank" });
  openDialog(word("rules"), element("h2", "", word("rules")), element("p", "", example), ...rules,
    element("h2", "", word("terms")), glossary(guide.terms));
}
