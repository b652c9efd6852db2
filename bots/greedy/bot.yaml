run: greedy.py
games: [skopa]
options: [card, dinar, seven, lijepa, risk, table, blunder]
version: 1
