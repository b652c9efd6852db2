run: zika.py
games: [preferans]
