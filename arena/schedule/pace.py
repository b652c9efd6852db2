"""How many blocks to put in a batch. Large ones are cheap to play; small ones are soon saved."""

from collections.abc import Mapping

from arena.schedule.seatings import Table

MOST_BLOCKS = 256
GROWTH = 4
SECONDS = 1.0
# Quick bots gain much from many requests in flight, so their batches may last longer to get there.
QUICK_DECISION, DEEP_BLOCKS, DEEP_SECONDS = 200e-6, 64, 4.0


class Pace:
    def __init__(self) -> None:
        self._thinking: dict[int, float] = {}  # Seconds a block, by bot.
        self._largest: dict[int, int] = {}
        self._refereeing = 0.0
        self._decisions = 1.0

    def learn(self, blocks: int, seconds: float, decisions: int, thinking: Mapping[int, float]) -> None:
        for bot, spent in thinking.items():
            self._thinking[bot] = spent / blocks
            self._largest[bot] = max(self._largest.get(bot, 0), blocks)
        self._refereeing = max(seconds - sum(thinking.values()), 0) / blocks
        self._decisions = max(decisions / blocks, 1)

    def size(self, table: Table, left: int, workers: int) -> int:
        if not all(bot in self._thinking for bot in table):
            return 1
        cost = self._refereeing + sum(self._thinking[bot] for bot in table) + 1e-6
        size = SECONDS / cost
        if cost / self._decisions < QUICK_DECISION:
            size = max(size, min(DEEP_BLOCKS, DEEP_SECONDS / cost))
        share = -(-left // (2 * workers))  # Smaller towards the end, so that all workers finish together.
        return max(min(int(size), MOST_BLOCKS, GROWTH * min(self._largest[bot] for bot in table), share), 1)
