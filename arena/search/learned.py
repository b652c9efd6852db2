"""The network and the search of the bots `maestro` and `pera`, for both games.

A value is a lead over the other sides in the deal's points. See [Search](docs/search.md#with-a-champions-network) for
an example.
"""

from arena.learning.network import Network
from arena.learning.search import Outlook

__all__ = ["Network", "Outlook"]
