run: random_bot.py
options: []
