// Every screen is made of these parts, and is shown under the same header and notices.
import { goTo, recall, remember } from "./memory.js";
import { word } from "./words.js";

export const { text } = Cards;
export const games = JSON.parse(document.getElementById("games").textContent);
const NOTICE_MS = 6000;
let screen = () => {};
let offline = false;
let notice = null;

// A part that is false or null is left out, so that a screen can be written as one expression.
export const element = (tag, className, ...parts) => Cards.element(tag, className, ...parts.filter(Boolean));

export function button(key, className, onclick, ...content) {
  const node = Object.assign(element("button", className, ...content), { onclick });
  node.dataset.key = key;
  return node;
}

export function first(node, isFirst = true) {
  node.toggleAttribute("data-first", isFirst);
  return node;
}

export function labelled(node, label) {
  node.setAttribute("aria-label", label);
  return Object.assign(node, { title: label });
}

export function follow(event) {
  if (event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  goTo(event.currentTarget.getAttribute("href"));
}

export const link = (href, ...content) => Object.assign(element("a", "", ...content), { href, onclick: follow });

export function nameField(onchange = null) {
  const input = Object.assign(element("input"), { value: recall("name") ?? "", placeholder: word("Guest"), maxLength: 20 });
  input.oninput = (event) => remember("name", event.target.value);
  return element("label", "", word("name"), Object.assign(input, { onchange }));
}

// A picture that only decorates, or whose meaning its parent gives.
export function unspoken(node) {
  node.setAttribute("aria-hidden", "true");
  return node;
}

// The even parts of a reason are an adviser's own text, which is never read as marks.
export function reason(parts, names) {
  return element("span", "reason", ...parts.map((part, at) => (at % 2 ? text(part, names) : part)));
}

export function setScreen(draw) {
  screen = draw;
  redraw();
}

export function redraw() {
  document.getElementById("notice").textContent = offline ? word("offline") : notice ? word(notice.key) : "";
  screen();
}

export function setOffline(isOffline) {
  if (offline === isOffline) return;
  offline = isOffline;
  redraw();
}

export function tell(key) {
  clearTimeout(notice?.timer);
  notice = key && { key, timer: setTimeout(tell, NOTICE_MS) };
  redraw();
}
