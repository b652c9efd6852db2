// The report carries its blocks with it, each packed in an option of the list.
(() => {
  const blockChoice = document.getElementById("block");
  if (!blockChoice) return;
  const viewer = Viewer();

  function load() {
    const { frames, match } = blockChoice.selectedOptions[0].dataset;
    const bytes = Uint8Array.from(atob(frames), (char) => char.charCodeAt(0));
    const block = new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).json();
    viewer.show(block, async (deal) => (await block).frames.map((deals) => deals[deal] ?? []), Number(match));
  }

  blockChoice.onchange = load;
  load();
})();
