"""The bot `zika` is built from these public tools on bit masks. docs/search.md describes them."""

from arena.games.preferans.cards import BETL, CONTRACTS, HIGHEST_BID, LOWEST_BID, NUMBERS, PACK, trump_of
from arena.games.preferans.hidden import ASIDE, HiddenCards
from arena.games.preferans.sheet import Result, Sheet
from arena.games.preferans.solver import Solver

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
