build: cc -std=gnu17 -O2 -Wall -o bot bot.c -lm
run: ./bot
