# Skopa for three: twelve cards each, to 16.
game: skopa
rules: {players: 3}
bots: [greedy, greedy, random]
matches: 600
