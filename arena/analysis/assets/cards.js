// Drawing a presenter's cards, text and sheets. Everything goes in as text, never as markup.
"use strict";

const Cards = (() => {
  const SVG = "http://www.w3.org/2000/svg";
  const labels = JSON.parse(document.getElementById("card-labels").textContent);

  function element(tag, className, ...children) {
    const node = document.createElement(tag);
    if (className) node.className = className;
    node.append(...children);
    return node;
  }

  function card(name) {
    const picture = document.createElementNS(SVG, "svg");
    picture.setAttribute("class", "card");
    picture.setAttribute("viewBox", "0 0 100 160");
    picture.setAttribute("role", "img");
    picture.setAttribute("aria-label", labels[name]?.[0] ?? "?");
    picture.dataset.card = name;
    const use = document.createElementNS(SVG, "use");
    use.setAttribute("href", `#card-${name}`);
    picture.append(use);
    return picture;
  }

  // `[7D]` is a card and `[@1]` the name of a seat.
  function text(marked, names) {
    const parts = marked.split(/\[(@?\w+)\]/).map((part, place) => {
      if (place % 2 === 0) return part;
      if (part[0] === "@") return element("bdi", "name", names[part.slice(1)]);
      const chip = element("span", `chip ${labels[part][1]}`, labels[part][0]);
      chip.dataset.suit = labels[part][0].at(-1);
      return chip;
    });
    return element("span", "", ...parts);
  }

  function fan(cards) {
    return element("div", "fan", ...cards.map((one) => element("span", "slot", one)));
  }

  function hand({ cards, size }) {
    return fan((cards ?? Array(size).fill("back")).map(card));
  }

  function spot({ label, cards, seats }, names, draw = card) {
    const pieces = cards.map((name, place) => {
      const by = seats.length ? [element("bdi", "by", names[seats[place]])] : [];
      return element("div", "piece", draw(name), ...by);
    });
    return element("div", "spot", element("div", "label", label), element("div", "pieces", ...pieces));
  }

  // The sheet is turned to have a column for each side, so that it fits a narrow place.
  function sheet(wide, names) {
    const [headers, ...rows] = wide.headers.map((header, at) => [header, ...wide.rows.map((row) => row[at])]);
    const row = (cells, tag) => element("tr", "", ...cells.map((cell) => element(cell ? tag : "td", "", text(cell, names))));
    const body = element("tbody", "", ...rows.map((cells) => row(cells, "td")));
    return element("div", "sheet-room", element("table", "sheet", element("thead", "", row(headers, "th")), body));
  }

  return { element, card, text, fan, hand, spot, sheet };
})();
