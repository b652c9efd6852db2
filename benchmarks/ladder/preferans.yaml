# Whole matches against `mika`.
game: preferans
bots: [zika, mika]
matches: 300
seed: 1
