run: greedy.py
games: [skopa]
