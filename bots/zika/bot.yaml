run: zika.py
games: [preferans]
options: [effort, calls]
version: 1
