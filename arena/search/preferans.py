"""The bot `zika` is built from these public tools on bit masks. docs/search.md describes them."""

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
