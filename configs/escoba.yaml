# Spanish escoba: a card takes the cards that bring it to 15.
game: skopa
rules: {preset: escoba}
bots: [greedy, random]
matches: 600
