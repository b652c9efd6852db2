// One press makes one action, and the keyboard's focus is always on something to choose.
import { recall, remember } from "./memory.js";
import { morph } from "./morph.js";

const DEBOUNCE_MS = 350;
const DEBOUNCE_PIXELS = 12;
const main = document.getElementById("main");
let usesKeys = Boolean(recall("keys"));
let lastPress = null;
let lastStep = null;

function noteKeys(used) {
  if (used !== usesKeys) remember("keys", used ? "yes" : "");
  usesKeys = used;
}

// A screen marks its likeliest choice with `data-first`, and names a new `step` whenever there is a new question.
export function show(className, step, ...parts) {
  main.className = className;
  morph(main, ...parts.filter(Boolean));
  placeFocus(step);
}

function placeFocus(step) {
  const isNew = step !== lastStep;
  lastStep = step;
  if (!usesKeys || document.querySelector("dialog[open]")) return;
  const first = main.querySelector("[data-first]:enabled");
  const isLost = document.activeElement.matches("body, :disabled, .table");
  if (isLost || (isNew && first)) (first ?? main.querySelector(".table"))?.focus({ preventScroll: true });
}

export function onKey(keys, action) {
  document.addEventListener("keydown", (event) => {
    const isForTheBrowser = event.altKey || event.ctrlKey || event.metaKey;
    if (!keys.includes(event.key) || isForTheBrowser || event.target.closest("input, select, dialog")) return;
    if (action(event.key) !== false) event.preventDefault();
  });
}

onKey(["ArrowLeft", "ArrowUp", "ArrowRight", "ArrowDown"], (key) => {
  const choices = [...main.querySelectorAll(".table :is(button:enabled, a)")];
  const isScrolling = ["ArrowUp", "ArrowDown"].includes(key) && document.activeElement.closest(".verdict, .sidebar");
  if (!choices.length || isScrolling) return false;
  const at = choices.indexOf(document.activeElement);
  const next = choices.at((at + (["ArrowLeft", "ArrowUp"].includes(key) ? -1 : 1)) % choices.length);
  (at < 0 ? (main.querySelector("[data-first]:enabled") ?? choices[0]) : next).focus();
});

document.addEventListener("pointerdown", () => noteKeys(false), true);
document.addEventListener("keydown", (event) => {
  noteKeys(true);
  if (event.key !== "Enter" && event.key !== " ") lastPress = null;
  else if (event.repeat && !event.target.matches("input")) event.preventDefault();
}, true);

// What lies under the second half of a double click, or of a double tap, is often the next question's answer.
document.addEventListener("click", (event) => {
  if (!event.isTrusted || !event.target.closest("main button")) return;
  const [x, y] = event.detail ? [event.clientX, event.clientY] : [-1000, -1000]; // A key press has no position.
  const isSoon = lastPress && event.timeStamp - lastPress.at < DEBOUNCE_MS;
  if (event.detail > 1 || (isSoon && Math.hypot(x - lastPress.x, y - lastPress.y) < DEBOUNCE_PIXELS)) event.stopPropagation();
  else lastPress = { x, y, at: event.timeStamp };
}, true);
