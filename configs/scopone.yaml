# Italian scopone: two pairs, nine cards each and four on the table.
game: skopa
rules: {players: 4, hand_size: 9, table_cards: 4}
bots: [greedy, random]
matches: 600
