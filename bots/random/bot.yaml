run: random_bot.py
