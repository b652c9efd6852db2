"""The champions `maestro` and `pera` think with these public tools. docs/search.md describes them."""

from arena.learning.network import Network
from arena.learning.search import Outlook

__all__ = ["Network", "Outlook"]
