"""The Preferans tools that the bot `zika` is built from. They work on [bit masks](docs/search.md#with-bit-masks)."""

from arena.games.preferans.ai.hidden import ASIDE, HiddenCards
from arena.games.preferans.ai.solver import Solver
from arena.games.preferans.rules.cards import BETL, CONTRACTS, HIGHEST_BID, LOWEST_BID, NUMBERS, PACK, trump_of
from arena.games.preferans.rules.sheet import Result, Sheet

__all__ = [
    "ASIDE",
    "BETL",
    "CONTRACTS",
    "HIGHEST_BID",
    "LOWEST_BID",
    "NUMBERS",
    "PACK",
    "HiddenCards",
    "Result",
    "Sheet",
    "Solver",
    "trump_of",
]
