# Whole matches at three levels of effort.
game: preferans
bots:
  - zika
  - {use: zika, name: effort 6, options: {effort: 6}}
  - {use: zika, name: effort 1, options: {effort: 1}}
matches: 120
seed: 1
