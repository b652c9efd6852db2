# Italian scopone: two pairs, nine cards each and four on the table, to 11.
game: skopa
rules: {preset: scopone}
bots: [greedy, random]
matches: 600
