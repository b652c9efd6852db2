// The guide has a game's rules and terms. Any term on the page opens its meaning.
import { ask } from "./connection.js";
import { button, element, redraw, tell } from "./page.js";
import { word } from "./words.js";

const dialog = document.getElementById("guide");
const guides = new Map();

// A guide is empty until it has been fetched, and then the page is drawn again.
export function guideAt(path, form = {}) {
  const address = `${path}?${new URLSearchParams({ ...form, language: document.documentElement.lang })}`;
  if (!guides.has(address)) {
    const guide = { rules: [], terms: [] };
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
  for (const phrase of phrases.filter((node) => !node.parentElement.closest("button, a, bdi, select, .chip"))) {
    const parts = phrase.data.split(guide.pattern);
    if (parts.length > 1) phrase.replaceWith(element("span", "", ...parts.map((part, at) => (at % 2 ? term(part, guide) : part))));
  }
  return root;
}

// Terms are too many for the Tab key, which reaches them all through the rules.
function term(written, guide) {
  const node = element("dfn", "term", written);
  node.setAttribute("role", "button");
  node.onclick = (event) => {
    event.preventDefault();
    explain(termsIn(written, guide), guide);
  };
  return node;
}

function glossary(terms) {
  return element("dl", "", ...terms.flatMap(([[name], meaning]) => [element("dt", "", name), element("dd", "", meaning)]));
}

function open(...parts) {
  const close = button("close", "", () => dialog.close(), word("close"));
  dialog.replaceChildren(element("div", "corner", close), ...parts);
  if (!dialog.open) dialog.showModal();
  close.focus();
  dialog.scrollTop = 0;
}

export function explain(terms, guide) {
  open(glossary(terms), button("all", "", () => showRules(guide), word("allRules")));
}

export async function showRules(guide) {
  await guide.loaded;
  if (!guide.rules.length) return tell("unreachable");
  open(element("h2", "", word("rules")), ...guide.rules.map((rule) => element("p", "", rule)),
    element("h2", "", word("terms")), glossary(guide.terms));
}

export const closeGuide = () => dialog.close();

dialog.onclose = redraw;
dialog.onclick = (event) => {
  const { left, right, top, bottom } = dialog.getBoundingClientRect();
  const isOutside = event.clientX < left || event.clientX > right || event.clientY < top || event.clientY > bottom;
  if (event.detail === 1 && event.target === dialog && isOutside) dialog.close();
};
