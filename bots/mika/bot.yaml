run: mika.py
games: [preferans]
