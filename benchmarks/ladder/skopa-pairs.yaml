# Points a deal over `greedy`, at three levels of effort.
game: skopa
rules: {players: 4, max_deals: 1}
bots:
  - greedy
  - {use: expert, name: effort 0, options: {effort: 0}}
  - {use: expert, name: effort 150, options: {effort: 150}}
  - expert
schedule: gauntlet
matches: 1800
seed: 1
