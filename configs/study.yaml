# A study: does counting the risk of a skopa matter more with more players?
game: skopa
bots: [greedy, random, {name: tried, use: greedy}]
matches: 300 # This is for each combination.
vary:
  rules.players: [2, 3, 4]
  bots.tried.options.risk: [0, 0.5, 4]
