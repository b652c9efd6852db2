run: mika.py
games: [preferans]
options: []
