"""Adaptive batch sizes. Large batches are cheap to play, and small ones are soon saved."""

import math
from collections.abc import Mapping

from arena.tournament.schedule.seatings import Table

MOST_BLOCKS = 4096
MAX_BLOCKS_AT_ONCE = 256
"""The most blocks that a worker plays at the same time."""
MAX_GROWTH = 64
"""The largest ratio of a batch's size to that of its bots' largest batch so far."""
SECONDS = 1.0
"""The usual duration of a batch."""
ROUND_SECONDS = 0.005
"""The time that one decision in each block of a batch should add up to.

A switch between processes costs as much as several quick decisions, so a batch may outlast SECONDS to get there. Such a
deep batch is limited by DEEP_BLOCKS and DEEP_SECONDS.
"""
DEEP_BLOCKS = 64
DEEP_SECONDS = 40.0
PLAY_TO_STARTUP_RATIO = 10
"""For a batch that starts its own processes, the ratio of its playing time to their start-up time."""


class Pace:
    """A model of what a block costs, learned from the batches played so far. Its rules are our own heuristics."""

    def __init__(self, seconds: float = SECONDS) -> None:
        self._seconds = seconds
        self._thinking_per_block: dict[int, float] = {}  # In seconds, by bot.
        self._largest_batch: dict[int, int] = {}  # In blocks, by bot.
        self._startup_seconds: dict[int, float] = {}
        self._refereeing_per_block = 0.0  # In seconds.
        self._decisions_per_block = 1.0

    def learn(
        self,
        blocks: int,
        seconds: float,
        decisions: int,
        thinking: Mapping[int, float],
        starting: float = 0.0,
        blocks_of: Mapping[int, int] = {},
    ) -> None:
        """Learn from one batch. If it had several tables, `blocks_of` says how many blocks each bot played."""
        for bot, spent in thinking.items():
            self._thinking_per_block[bot] = spent / blocks_of.get(bot, blocks)
            self._startup_seconds[bot] = starting
            self._largest_batch[bot] = max(self._largest_batch.get(bot, 0), blocks)
        self._refereeing_per_block = max(seconds - sum(thinking.values()), 0) / blocks
        self._decisions_per_block = max(decisions / blocks, 1)

    def size(self, table: Table, left: int, in_play: int, workers: int) -> int:
        """Return the size of a table's next batch. `left` blocks are yet to be handed out, and `in_play` are out."""
        if not all(bot in self._thinking_per_block for bot in table):
            return 1
        block_seconds = self._refereeing_per_block + sum(self._thinking_per_block[bot] for bot in table) + 1e-6
        startup = max(self._startup_seconds[bot] for bot in table)
        seconds = max(self._seconds, min(PLAY_TO_STARTUP_RATIO * startup, DEEP_SECONDS))
        # Both kinds of batch shrink towards the end, so that all workers finish together.
        short = min(seconds / block_seconds, left / (2 * workers))
        deep = min(ROUND_SECONDS * self._decisions_per_block / block_seconds, DEEP_BLOCKS, DEEP_SECONDS / block_seconds)
        size = math.ceil(max(short, min(deep, (left + in_play / 2) / workers)))
        growth_limit = MAX_GROWTH * min(self._largest_batch[bot] for bot in table)
        return max(min(size, MOST_BLOCKS, growth_limit), 1)
