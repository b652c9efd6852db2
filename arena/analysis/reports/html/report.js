// The report carries its blocks with it, each packed in an option of the list.
(() => {
  const blockChoice = document.getElementById("block");
  if (!blockChoice) return;
  const addressed = () => new URLSearchParams(location.hash.slice(1));
  let settling;
  // Once a link has put a position in the address, the address follows the screen.
  const viewer = Viewer((match, deal, move) => {
    clearTimeout(settling);
    if (!addressed().has("match")) return;
    settling = setTimeout(() => history.replaceState(null, "", `#${new URLSearchParams({ match, deal, move })}`), 100);
  });

  function unpacked(option) {
    const bytes = Uint8Array.from(atob(option.dataset.frames), (char) => char.charCodeAt(0));
    return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).json();
  }

  function show(option, match = Number(option.dataset.match), deal = 0, move = 0) {
    const block = unpacked(option);
    option.selected = true;
    return viewer.show(block, async (at) => (await block).frames.map((deals) => deals[at] ?? []), match, deal, move);
  }

  // `wanted` is a match's number, or the key by which the bots knew it.
  async function find(wanted, deal, move) {
    const number = /^\d+$/.test(wanted) ? Number(wanted) : NaN;
    for (const option of blockChoice.options) {
      const found = (await unpacked(option)).matches.find(({ match, key }) => match === number || key === number);
      if (found) return show(option, found.match, deal, move);
    }
    document.getElementById("message").textContent = Number.isNaN(number)
      ? "Type a match's number, or the long one from a bot's log."
      : `This page does not hold match ${wanted}. Make it again with --match ${wanted}, or use arena view.`;
  }

  async function followAddress() {
    const place = addressed();
    if (!place.has("match")) return;
    clearTimeout(settling);
    await find(place.get("match"), ...["deal", "move"].map((key) => parseInt(place.get(key)) || 0));
    document.getElementById("viewer").scrollIntoView();
  }

  document.querySelector("#viewer .search").onsubmit = (event) => {
    event.preventDefault();
    event.target.match.blur();
    find(event.target.match.value.replace(/[\s,#]/g, ""));
  };
  // A list that the browser refilled after Back would name another block than the one shown.
  blockChoice.setAttribute("autocomplete", "off");
  blockChoice.onchange = () => show(blockChoice.selectedOptions[0]);
  addEventListener("popstate", followAddress);
  show(blockChoice.options[0]).then(followAddress);
})();
