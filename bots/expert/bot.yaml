run: expert.py
games: [skopa]
options: [effort]
