run: pera.py
games: [preferans]
options: [effort, language, explain]
version: 2
