"""Decide how many requests a process is sent at once.

A bot that holds several requests can think about the last while it answers the first, and so outlast its clock. That is
impossible if the whole batch is answered within one clock. So batches are sized to take a small part of it, and the
matches of one that takes longer are played again with single requests.
"""

from collections.abc import Callable
from math import inf

CLOCK_SHARE = 1 / 8
HALF_LIFE = 1000
"""The number of requests after which a slow reply counts half. Matches move in step, so slow phases recur in bursts."""


class BatchOverrun(Exception):
    """A batch took longer than one clock, so a move in it may have had more than its time."""


class Batching:
    """The batch size for each bot, adapted to how slow its recent replies were."""

    def __init__(self, time_ms_of: Callable[[int], int]) -> None:
        self._time_ms_of = time_ms_of
        self._slowest: dict[int, float] = {}
        """For each bot, a decaying maximum of the seconds per request. Infinity means that batching is off."""

    def size(self, bot: int) -> int:
        budget = CLOCK_SHARE * self._time_ms_of(bot) / 1000
        return int(budget / self._slowest.get(bot, inf)) or 1

    def learn(self, bot: int, requests: int, seconds: float) -> None:
        """Record that a bot took `seconds` to answer a batch of `requests`."""
        earlier = self._slowest.get(bot, 0.0)
        if earlier < inf:
            self._slowest[bot] = max(seconds / requests, earlier * 0.5 ** (requests / HALF_LIFE), 1e-9)

    def stop(self, bot: int) -> None:
        """Send this bot single requests from now on."""
        self._slowest[bot] = inf
