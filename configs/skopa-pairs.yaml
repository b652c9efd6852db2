# Skopun: two pairs, ten cards each, to 21. A bot takes both seats of its pair, in two processes.
game: skopa
rules: {players: 4}
bots: [greedy, random]
matches: 600
