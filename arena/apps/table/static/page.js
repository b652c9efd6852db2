// Every screen is made of these parts, and is shown under the same header and notices.
import { placeFocus } from "./input.js";
import { goTo, recall, remember } from "./memory.js";
import { morph } from "./morph.js";
import { word } from "./words.js";

export const { text } = Cards;
export const games = JSON.parse(document.getElementById("games").textContent);
const NOTICE_MS = 6000;
const main = document.getElementById("main");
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

export function nameField() {
  const input = Object.assign(element("input"), { value: recall("name") ?? "", placeholder: word("Guest"), maxLength: 20 });
  input.oninput = (event) => remember("name", event.target.value);
  return element("label", "", word("name"), input);
}

export function show(className, step, ...parts) {
  main.className = className;
  morph(main, ...parts.filter(Boolean));
  placeFocus(step);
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
