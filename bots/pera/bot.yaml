run: pera.py
games: [preferans]
options: [effort, language]
version: 1
