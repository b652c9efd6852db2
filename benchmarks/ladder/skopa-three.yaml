# Points a deal of `expert` with and without search, and of `greedy`, at one table.
game: skopa
rules: {players: 3, max_deals: 1}
bots:
  - expert
  - {use: expert, name: effort 0, options: {effort: 0}}
  - greedy
matches: 900
seed: 1
