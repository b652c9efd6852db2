# The web table's easiest level against `mika`, in whole matches.
game: preferans
bots:
  - mika
  - {use: mika, name: Laza, options: {blunder: 0.8, bid: 5.2, defend: 1.2, defend_alone: 1.8}}
matches: 1200
seed: 2
