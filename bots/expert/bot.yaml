run: expert.py
games: [skopa]
