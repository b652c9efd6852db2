run: zika.py
games: [preferans]
options: [effort]
