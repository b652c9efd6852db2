# Scopa napoletana: the napola and the re bello score too, to 21.
game: skopa
rules: {preset: napoletana}
bots: [greedy, random]
matches: 600
