// What the charts and tables of the report and the site do: find a line, download a chart, and reach hidden columns.
"use strict";

// A chart with many lines has a list of their names. Choosing one brings its line to the front.
document.addEventListener("change", ({ target }) => {
  if (!target.matches(".finder")) return;
  const figure = target.closest("figure");
  figure.classList.toggle("finding", target.value !== "");
  for (const line of figure.querySelectorAll("[data-line]")) {
    if (line.classList.toggle("found", line.dataset.line === target.value)) line.parentNode.append(line);
  }
});

// The file is made from the page's own drawing, so it needs no server.
document.addEventListener("click", ({ target }) => {
  if (!target.matches(".download")) return;
  const figure = target.closest("figure");
  const drawn = figure.querySelector("svg");
  const copy = drawn.cloneNode(true);
  // The page's styles stay behind, so those that mark a found line are written into the copy.
  if (figure.matches(".finding")) {
    const [shown, saved] = [drawn, copy].map((svg) => svg.querySelectorAll("[data-line], [data-line] :is(path, use)"));
    shown.forEach((part, at) => {
      const { opacity, stroke, strokeWidth } = getComputedStyle(part);
      Object.assign(saved[at].style, { opacity, stroke, strokeWidth });
    });
  }
  const words = figure.querySelector("figcaption").textContent.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? ["chart"];
  const link = document.createElement("a");
  link.download = `${words.join("-").slice(0, 80)}.svg`;
  link.href = URL.createObjectURL(new Blob([new XMLSerializer().serializeToString(copy)], { type: "image/svg+xml" }));
  link.click();
  // A browser may ask where to save the file before it reads it.
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
});

// A phone draws no scroll bar, so a table that is too wide has a button that names the columns out of sight.
for (const table of document.querySelectorAll(".wide > table")) {
  const room = table.parentNode;
  const more = Object.assign(document.createElement("button"), { className: "more", type: "button", hidden: true });
  const beyond = () => {
    const edge = room.getBoundingClientRect().right;
    return [...table.querySelectorAll("th")].filter((header) => header.getBoundingClientRect().right > edge + 2);
  };
  const update = () => {
    const headers = beyond().map((header) => header.textContent);
    // An interval's header says nothing without the figure before it.
    const names = headers.length > 1 ? headers.filter((name) => name !== "95%") : headers;
    if (names.length > 3) names.splice(2, names.length - 3, "…");
    more.hidden = room.scrollWidth <= room.clientWidth + 2;
    more.textContent = headers.length ? `More columns: ${names.join(", ")} →` : "← First columns";
  };
  more.onclick = () => {
    const [next] = beyond();
    if (!next) return room.scrollTo({ left: 0 });
    // The next column comes to lie beside the names, which stay in place. One too wide for that is scrolled through.
    const start = room.getBoundingClientRect().left + (table.querySelector("th.naming")?.offsetWidth ?? 0);
    const distance = next.getBoundingClientRect().left - start;
    room.scrollBy({ left: distance > 4 ? distance : room.clientWidth / 2 });
  };
  room.before(more);
  room.addEventListener("scroll", update, { passive: true });
  new ResizeObserver(() => requestAnimationFrame(update)).observe(room);
}
