# Italian scopa: to 11, and three kings on the opening table are dealt again.
game: skopa
rules: {preset: scopa}
bots: [greedy, random]
matches: 600
