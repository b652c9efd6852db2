"""The pace says how many blocks go in a batch. Large batches are cheap to play, and small ones are soon saved."""

import math
from collections.abc import Mapping

from arena.tournament.schedule.seatings import Table

MOST_BLOCKS = 4096
GROWTH = 64
SECONDS = 1.0
# A switch between processes costs as much as several quick decisions. So a batch may last longer, to
# hold so many blocks that one decision in each of them adds up to ROUND_SECONDS.
ROUND_SECONDS = 0.005
DEEP_BLOCKS = 64
DEEP_SECONDS = 40.0
PLAY_A_START = 10
"""A batch that starts its own processes plays this many times as long as that takes."""


class Pace:
    """The pace learns what a block costs from the batches played so far. Its rules are our own heuristics."""

    def __init__(self, seconds: float = SECONDS) -> None:
        self._seconds = seconds
        self._thinking: dict[int, float] = {}  # Each bot thinks for this many seconds a block.
        self._largest: dict[int, int] = {}
        self._starting: dict[int, float] = {}
        self._refereeing = 0.0
        self._decisions = 1.0

    def learn(
        self, blocks: int, seconds: float, decisions: int, thinking: Mapping[int, float], starting: float = 0.0
    ) -> None:
        for bot, spent in thinking.items():
            self._thinking[bot] = spent / blocks
            self._starting[bot] = starting
            self._largest[bot] = max(self._largest.get(bot, 0), blocks)
        self._refereeing = max(seconds - sum(thinking.values()), 0) / blocks
        self._decisions = max(decisions / blocks, 1)

    def size(self, table: Table, left: int, in_play: int, workers: int) -> int:
        """Return the size of a table's next batch. `left` blocks are yet to be handed out, and `in_play` are out."""
        if not all(bot in self._thinking for bot in table):
            return 1
        cost = self._refereeing + sum(self._thinking[bot] for bot in table) + 1e-6
        seconds = max(self._seconds, min(PLAY_A_START * max(self._starting[bot] for bot in table), DEEP_SECONDS))
        # Both kinds of batch shrink towards the end, so that all workers finish together.
        short = min(seconds / cost, left / (2 * workers))
        deep = min(ROUND_SECONDS * self._decisions / cost, DEEP_BLOCKS, DEEP_SECONDS / cost)
        size = math.ceil(max(short, min(deep, (left + in_play / 2) / workers)))
        return max(min(size, MOST_BLOCKS, GROWTH * min(self._largest[bot] for bot in table)), 1)
