"""The auction. Bidders are named by their place after the dealer, 0 to 2."""

from functools import cache
from typing import NamedTuple

from arena.games.preferans.cards import HIGHEST_BID, LOWEST_BID


class Auction(NamedTuple):
    place: int = 0
    """Whose turn it is."""
    bid: int = 0
    holder: int | None = None
    passed: frozenset[int] = frozenset()

    @property
    def over(self) -> bool:
        return len(self.passed) == (3 if self.holder is None else 2)

    @cache  # noqa: B019 - there are few auctions, and they are values.
    def legal(self) -> tuple[str, ...]:
        if self.holder is None:
            return "pass", f"bid:{LOWEST_BID}"
        if self.place < self.holder:
            return "pass", f"hold:{self.bid}"
        return ("pass", f"bid:{self.bid + 1}") if self.bid < HIGHEST_BID else ("pass",)

    @cache  # noqa: B019
    def after(self, move: str) -> "Auction":
        if move == "pass":
            bid, holder, passed = self.bid, self.holder, self.passed | {self.place}
        else:
            bid, holder, passed = int(move.partition(":")[2]), self.place, self.passed
        place = (self.place + 1) % 3
        if place in passed:
            place = (place + 1) % 3
        return Auction(place, bid, holder, passed)
