"""Preferans is played with 32 cards, and has six contracts."""

from arena.games.pack import Pack

SUITS = "SDHC"
PACK = Pack(rank + suit for suit in SUITS for rank in "789TJQKA")
"""The 32 cards. Each suit takes eight bits, from the seven up, in the order spades, diamonds, hearts, clubs."""

CONTRACTS = {2: "spades", 3: "diamonds", 4: "hearts", 5: "clubs", 6: "betl", 7: "sans"}
"""The name of each contract, keyed by the number that is bid for it. A contract is worth twice its number."""
NUMBERS = {name: number for number, name in CONTRACTS.items()}
"""The number of each contract, keyed by its name."""
LOWEST_BID = 2
"""The number of spades, the lowest contract."""
BETL = 6
"""The number of betl."""
HIGHEST_BID = 7
"""The number of sans, the highest contract."""
NO_TRUMP = 4


def trump_of(contract: int) -> int:
    """Return the trump suit of the contract with this number: 0 to 3, or 4 if it has no trumps."""
    return min(contract - LOWEST_BID, NO_TRUMP)
