require("readline").createInterface({ input: process.stdin }).on("line", (line) => {
  const ask = JSON.parse(line);
  console.log(JSON.stringify({ id: ask.id, move: ask.legal && ask.legal[0] }));
});
