"""Preferans is played with 32 cards, and has six contracts."""

from arena.games.pack import Pack

SUITS = "SDHC"
PACK = Pack(rank + suit for suit in SUITS for rank in "789TJQKA")

CONTRACTS = {2: "spades", 3: "diamonds", 4: "hearts", 5: "clubs", 6: "betl", 7: "sans"}
"""The contracts are keyed by the number that is bid for them. A contract is worth twice its number."""
NUMBERS = {name: number for number, name in CONTRACTS.items()}
LOWEST_BID = 2
BETL = 6
HIGHEST_BID = 7
NO_TRUMP = 4


def trump_of(contract: int) -> int:
    return min(contract - LOWEST_BID, NO_TRUMP)
