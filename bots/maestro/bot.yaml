run: maestro.py
games: [skopa]
options: [effort]
version: 1
