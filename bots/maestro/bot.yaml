run: maestro.py
games: [skopa]
options: [effort, language, explain]
version: 2
