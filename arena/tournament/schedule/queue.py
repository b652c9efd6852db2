"""The blocks that are still to be played, handed out in batches of one table each."""

from collections import defaultdict, deque
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from itertools import combinations
from typing import NamedTuple

from arena.tournament.schedule.seatings import BlockShape, Table
from arena.tournament.schedule.tables import paired_tables, table_cycle


class TableBlocks(NamedTuple):
    """A table, and the numbers of the blocks that it is to play."""

    table: Table
    numbers: list[int]
    tables: Sequence[Table] = ()
    """If given, the table of each block. `table` then holds all their bots."""


class BlockQueue:
    """A queue of blocks that favours the bots which a worker already has running.

    A worker keeps at least `max_processes` alive. That number changes the order of the blocks, but not their matches.
    """

    def __init__(
        self, shape: BlockShape, bots: int, blocks: int, gauntlet: bool, max_processes: int, stored: Iterable[int] = ()
    ) -> None:
        self.blocks = blocks
        self.tables = paired_tables(bots) if shape.is_paired else table_cycle(bots, shape.table_size, gauntlet, blocks)
        self._in_order = shape.is_paired
        self._is_due = bytearray(b"\1") * self.blocks
        for block in stored:
            self._is_due[block] = 0
        self.left = self._is_due.count(1)
        """The number of blocks that have not been handed out yet."""
        self._next_block = list(range(len(self.tables)))
        # A bot needs a process for each seat that it holds in a block. When not all bots fit, tables
        # that share bots are played together, so that processes are seldom started anew.
        processes_per_bot = shape.block_matches * shape.seats // shape.table_size
        bots_that_fit = max_processes // processes_per_bot
        self._crowded = bots > bots_that_fit and not self._in_order
        order = range(len(self.tables))
        cohort_size = max(bots_that_fit // shape.table_size, 1)

        def by_cohort(place: int) -> tuple[list[int], Table]:
            return [bot // cohort_size for bot in self.tables[place]], self.tables[place]

        self._waiting = deque(sorted(order, key=by_cohort) if self._crowded else order)
        self._tables_of_group: defaultdict[tuple[int, ...], set[int]] = defaultdict(set)
        """For each group of bots that is one short of a table, the places of its tables that may have blocks left."""
        for place in order if self._crowded else ():
            for group in combinations(self.tables[place], shape.table_size - 1):
                self._tables_of_group[group].add(place)
        self._group_size = shape.table_size - 1
        self._running: Collection[int] = ()

    def note_running_bots(self, running: Collection[int]) -> None:
        """Note that the next batch is for a worker that has these bots running."""
        self._running = running

    def take(self, size_for: Callable[[Table], int]) -> TableBlocks | None:
        """Return the next batch, of at most the size that suits its table, or None when no block is left."""
        running = self._running
        self._running = ()
        for place in self._candidates(set(running)):
            table = self.tables[place]
            if blocks := self._take_from(place, size_for(table)):
                if self._in_order:  # A sequential test can use no block before all the earlier ones.
                    self._waiting = deque(sorted(self._waiting, key=self._next_block.__getitem__))
                elif not self._crowded:
                    self._waiting.rotate(-1)  # Tables take turns, so that a stopped run has played them evenly.
                return TableBlocks(table, blocks)
        return None

    def _candidates(self, running: set[int]) -> Iterator[int]:
        """Yield the places of tables, each when the one before has no block left.

        Tables of `running` bots go first. Next come those that lack one bot, starting with the bot that completes most.
        """
        groups = combinations(sorted(running), self._group_size) if self._crowded else ()
        by_missing: defaultdict[int, list[int]] = defaultdict(list)
        for place in set[int]().union(*filter(None, map(self._tables_of_group.get, groups))):
            by_missing[min(set(self.tables[place]) - running, default=-1)].append(place)
        yield from sorted(by_missing.pop(-1, ()))
        for places in sorted(by_missing.values(), key=len, reverse=True):
            yield from places
        while self._waiting:
            yield self._waiting[0]
            self._waiting.popleft()

    def drop(self, bot: int) -> int:
        """Skip the blocks that seat a bot, and return their number."""
        return sum(len(self._take_from(at, self.blocks)) for at in self._waiting if bot in self.tables[at])

    def _take_from(self, place: int, limit: int) -> list[int]:
        blocks: list[int] = []
        block = self._next_block[place]
        while block < self.blocks and len(blocks) < limit:
            if self._is_due[block]:
                blocks.append(block)
            block += len(self.tables)
        self._next_block[place] = block
        self.left -= len(blocks)
        if self._crowded and block >= self.blocks:
            for group in combinations(self.tables[place], self._group_size):
                self._tables_of_group[group].discard(place)
        return blocks
