"""Decide how many requests a process is sent at once.

A bot that holds several requests can think about the last while it answers the first, and so outlast its clock. That is
impossible if the whole batch is answered within one clock. So batches are sized to take a small part of it, and the
matches of one that takes longer are played again with single requests.
"""

from math import inf

CLOCK_SHARE = 1 / 8
HALF_LIFE = 1000
"""A slow reply counts half after this many requests. Matches move in step, so slow phases come back many at once."""


class Overrun(Exception):
    """A batch took longer than one clock, so a move in it may have had more than its time."""


class Batching:
    def __init__(self, time_ms: int) -> None:
        self._budget = CLOCK_SHARE * time_ms / 1000
        self._slowest: dict[int, float] = {}
        """The most seconds that a request has lately taken each bot."""

    def size(self, bot: int) -> int:
        return int(self._budget / self._slowest.get(bot, inf)) or 1

    def learn(self, bot: int, requests: int, seconds: float) -> None:
        earlier = self._slowest.get(bot, 0.0)
        if earlier < inf:
            self._slowest[bot] = max(seconds / requests, earlier * 0.5 ** (requests / HALF_LIFE), 1e-9)

    def stop(self, bot: int) -> None:
        """Send this bot single requests from now on."""
        self._slowest[bot] = inf
