run: greedy.py
games: [skopa]
options: []
