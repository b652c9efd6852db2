// The page has one dialog, for the rules, a term, or a question that must be answered first.
import { button, element, redraw } from "./page.js";
import { word } from "./words.js";

const dialog = document.getElementById("guide");

export const closeDialog = () => dialog.close();

export function openDialog(label, ...parts) {
  const close = button("close", "", closeDialog, word("close"));
  dialog.replaceChildren(element("div", "corner", close), ...parts);
  dialog.setAttribute("aria-label", label);
  if (!dialog.open) dialog.showModal();
  close.focus();
  dialog.scrollTop = 0;
}

export function confirm(question, answer, action) {
  function agree() {
    closeDialog();
    action();
  }
  openDialog(answer, element("p", "", question), button("confirm", "go", agree, answer));
}

dialog.onclose = redraw;
dialog.onclick = (event) => {
  const { left, right, top, bottom } = dialog.getBoundingClientRect();
  const isOutside = event.clientX < left || event.clientX > right || event.clientY < top || event.clientY > bottom;
  if (event.detail === 1 && event.target === dialog && isOutside) closeDialog();
};
