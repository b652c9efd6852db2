"""The Skopa tools that the bot `expert` is built from. They work on [bit masks](docs/search.md#with-bit-masks)."""

from arena.games.skopa.ai.policy import Policy
from arena.games.skopa.ai.search import Guesser, Search, deal_of
from arena.games.skopa.rules.kernel import Deal
from arena.games.skopa.rules.reconstruction import move_number, unseen_cards

__all__ = ["Deal", "Guesser", "Policy", "Search", "deal_of", "move_number", "unseen_cards"]
