run: maestro.py
games: [skopa]
options: [effort, language]
version: 1
