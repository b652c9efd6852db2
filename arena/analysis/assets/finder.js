// A chart with many lines has a list of their names. Choosing one brings its line to the front.
"use strict";

document.addEventListener("change", ({ target }) => {
  if (!target.matches(".finder")) return;
  const figure = target.closest("figure");
  figure.classList.toggle("finding", target.value !== "");
  for (const line of figure.querySelectorAll("[data-line]")) {
    if (line.classList.toggle("found", line.dataset.line === target.value)) line.parentNode.append(line);
  }
});
