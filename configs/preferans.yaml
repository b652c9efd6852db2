# Preferans. Only `game` and `bots` are needed. Two bots share the three seats in every way.
game: preferans
rules:
  bula: 30            # traditionally 20, 30 or 50
bots:
  - mika              # bundled bots go by name
  - mika
  - random
  # - my_bot.py       # a .py, .js or .jar file, an executable, or a folder with a bot.yaml
matches: 600
# seed: 7             # the same seed gives the same cards
