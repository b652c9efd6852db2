run: pera.py
games: [preferans]
options: [effort]
version: 1
