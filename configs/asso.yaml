# Asso piglia tutto: an ace takes the whole table.
game: skopa
rules: {preset: asso}
bots: [greedy, random]
matches: 600
