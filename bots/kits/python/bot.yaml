run: bot.py
