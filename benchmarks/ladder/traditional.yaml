# Whole matches of the traditional game against `mika`.
game: preferans
rules: {preset: traditional}
bots: [zika, mika]
matches: 240
seed: 1
