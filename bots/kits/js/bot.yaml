run: bot.mjs
