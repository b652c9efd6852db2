# Two-player Skopa. Only `game` and `bots` are needed; every other value here is the default.
game: skopa
rules:
  players: 2          # 2, 3, or 4 in pairs
bots:
  - greedy            # bundled bots go by name
  - random
  # - my_bot.py       # a .py, .js or .jar file, an executable, or a folder with a bot.yaml
  # - name: careful
  #   run: node bot.js -v
  #   options: {depth: 3}
schedule: round-robin # or gauntlet: only the tables that seat the first bot
matches: 1000
duplicate: true       # play each sequence of decks in every seating
# luck: true          # narrow the score gaps by measuring the luck of the cards
# seed: 7             # the same seed gives the same cards
workers: auto
time_ms: 1000         # for each move
sandbox: false
