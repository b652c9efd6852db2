"""The bot `expert` is built from these public tools on bit masks. docs/search.md describes them."""

from arena.games.skopa.ai.policy import Policy
from arena.games.skopa.ai.search import Guesser, Search, deal_of
from arena.games.skopa.rules.kernel import Deal
from arena.games.skopa.rules.reconstruction import move_number, unseen_cards

__all__ = ["Deal", "Guesser", "Policy", "Search", "deal_of", "move_number", "unseen_cards"]
