# Preferans as it is played at a table: with igra, kontra, calling, and bule that end at a sum of zero.
game: preferans
rules: {preset: traditional}
bots: [mika, mika, random]
matches: 300
