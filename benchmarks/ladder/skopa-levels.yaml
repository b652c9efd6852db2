# The web table's levels against `greedy`, in whole matches.
game: skopa
bots:
  - greedy
  - {use: greedy, name: Beginner, options: {blunder: 0.7}}
  - {use: greedy, name: Amateur, options: {blunder: 0.3}}
  - expert
schedule: gauntlet
matches: 900
seed: 2
