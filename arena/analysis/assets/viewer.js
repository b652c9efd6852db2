// The replay viewer: all the matches of one block, stepped together. The report and the site both use it.
"use strict";

// `show` takes a block's outline, and a function that gives one deal's frames for each of its matches.
// `onMove` hears of every position that is reached. A page for players has its own `say`, and counts deals from 1.
function Viewer(onMove = () => {}, { say = (phrase, ...values) => phrase.replace(/\{(\d)\}/g, (_, at) => values[at]), firstDeal = 0 } = {}) {
  const { element, text } = Cards;
  const [seatingChoice, dealChoice, slider, tables, message] = ["seating", "deal", "move", "tables", "message"].map(
    (id) => document.getElementById(id),
  );
  // `partings` has, for each deal, the position after the first move in which the seatings differ.
  let block = { matches: [], partings: [] };
  let framesOf;
  let frames = [];
  let deal = 0;
  let move = 0;
  // Frames may come over the network, so each action waits for the one before it.
  let queue = Promise.resolve();
  const enqueue = (action) => (queue = queue.then(action).catch((error) => (message.textContent = error.message)));

  const lastMove = () => Math.max(0, ...frames.map((own) => own.length - 1));

  function seat(frame, number, names) {
    const hand = frame.scene.hands[number];
    const title = element("div", "", text(`[@${number}] `, names));
    if (frame.standIns?.includes(number)) title.append(element("span", "fault", "forfeited; a stand-in plays"), " ");
    else if (frame.forfeited?.includes(number)) title.append(element("span", "fault", "forfeited with its partner"), " ");
    title.append(element("span", "status", hand.status));
    return element("div", frame.turn === number ? "seat turn" : "seat", title, Cards.hand(hand));
  }

  function table({ match, names, scores, forfeited, deals }, place) {
    const results = names.map((_, number) => `[@${number}] ${forfeited.includes(number) ? say("forfeited") : scores[number]}`);
    const title = element("h3", "", text(say("Match {0}: {1}", match, results.join(", ")), names));
    const felt = element("article", place === seatingChoice.selectedIndex ? "felt chosen" : "felt", title);
    if (deals > block.partings.length) {
      felt.append(element("div", "status", `The first ${block.partings.length} of ${deals} deals`));
    }
    const last = frames[place].length - 1;
    const frame = frames[place][Math.min(move, last)];
    if (!frame) {
      felt.append(element("p", "told", `This match ended after deal ${deals - 1}.`));
      return felt;
    }
    // What the move led to may be another seat's doing, so it comes after the note, on a line of its own.
    const told = element("p", "told", text(frame.told ?? say("The cards are dealt."), names));
    if (frame.note) told.append(" ", element("bdi", "remark", `“${frame.note}”`));
    if (frame.aftermath) told.append(" ", element("span", "aftermath", text(frame.aftermath, names)));
    if (frame.fault) told.append(" ", element("span", "aftermath fault", text(frame.fault, names)));
    felt.append(
      element("div", "points", text(say("Points in deal {0}: {1}", firstDeal + deal, frames[place][last].points), names)),
      element("div", "status", `${say("Move {0} of {1}", Math.min(move, last), last)} · ${frame.scene.heading}`),
      told,
      ...names.map((_, number) => seat(frame, number, names)),
      element("div", "spots", ...frame.scene.spots.map((spot) => Cards.spot(spot, names))),
    );
    if (block.retry) {
      const command = `${block.retry} --match ${match} --deal ${deal} --move ${move}`;
      felt.append(element("code", "retry", frame.decision ? command : ""));
    }
    if (frame.sheet) felt.append(element("p", "", text(frame.outcome, names)), Cards.sheet(frame.sheet, names));
    return felt;
  }

  async function go(toDeal, toMove) {
    toDeal = Math.max(0, Math.min(toDeal, block.partings.length - 1));
    if (toDeal !== deal || !frames.length) frames = await framesOf(toDeal);
    deal = toDeal;
    move = Math.max(0, Math.min(toMove, lastMove()));
    dealChoice.selectedIndex = deal;
    slider.max = lastMove();
    slider.value = move;
    message.textContent = "";
    tables.replaceChildren(...block.matches.map(table));
    onMove(block.matches[seatingChoice.selectedIndex].match, deal, move, frames[seatingChoice.selectedIndex][move]);
  }

  function step(by) {
    if (move + by > lastMove() && deal + 1 < block.partings.length) return go(deal + 1, 0);
    if (move + by < 0 && deal > 0) return go(deal - 1, Infinity);
    return go(deal, move + by);
  }

  function nextDifference() {
    const at = block.partings.findIndex((first, at) => at >= deal && first > (at === deal ? move : 0));
    if (at >= 0) return go(at, block.partings[at]);
    message.textContent = "The seatings have no further difference.";
  }

  function show(outline, source, match, toDeal = 0, toMove = 0) {
    return enqueue(async () => {
      block = await outline;
      framesOf = source;
      frames = [];
      const seatings = block.matches.map((each) => [`Match ${each.match}: ${each.names.join(", ")}`, each.match]);
      seatingChoice.replaceChildren(...seatings.map(([words, number]) => new Option(words, number)));
      seatingChoice.selectedIndex = Math.max(0, seatings.findIndex(([, number]) => number === match));
      dealChoice.replaceChildren(...block.partings.map((_, number) => new Option(say("Deal {0}", firstDeal + number))));
      await go(toDeal, toMove);
    });
  }

  seatingChoice.onchange = () => enqueue(() => go(deal, move));
  dealChoice.onchange = ({ target: { selectedIndex } }) => enqueue(() => go(selectedIndex, 0));
  slider.oninput = ({ target: { valueAsNumber } }) => enqueue(() => go(deal, valueAsNumber));
  document.getElementById("back").onclick = () => enqueue(() => step(-1));
  document.getElementById("forth").onclick = () => enqueue(() => step(1));
  document.getElementById("differ").onclick = () => enqueue(nextDifference);
  // A list that is open would keep the keys to itself, so this listener comes first and closes it.
  const onKey = (event) => {
    const scrolls = event.target.matches(".wide") && event.target.scrollWidth > event.target.clientWidth;
    const types = event.target.matches("input:not([type=range])");
    if (event.altKey || event.ctrlKey || event.metaKey || !frames.length || scrolls || types) return;
    const by = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    if (by) enqueue(() => (event.shiftKey ? go(deal + by, 0) : step(by)));
    else if (event.key.toLowerCase() === "d" && block.matches.length > 1) enqueue(nextDifference);
    else return;
    event.target.closest("select")?.blur();
    event.preventDefault();
  };
  document.addEventListener("keydown", onKey, true);
  return { show, go: (toDeal, toMove) => enqueue(() => go(toDeal, toMove)) };
}
