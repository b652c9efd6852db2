"""A game's style says what to count in its deals, to show how bots differ in their play."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from arena.games.state import State

Counts = defaultdict[str, float]


class Measure(NamedTuple):
    """A measure is the ratio of two counts: the one named by its `key`, and the one named `per`."""

    table: str
    key: str
    per: str
    title: str
    is_share: bool = True
    """A measure that is no share is in points."""


class Style:
    """By default a game has no measures."""

    measures: Sequence[Measure] = ()

    def count(self, start: State, choices: Sequence[int], end: State, counts: Sequence[Counts]) -> None:
        """Add to each side's counts for a deal that these choices took from `start`, a copy, to `end`."""
