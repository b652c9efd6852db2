run: mika.py
games: [preferans]
options: [bid, betl_talon, defend, defend_alone, void, defend_two, igra, call, kontra, rekontra, calls, blunder]
version: 1
