"""The queue holds the blocks that are still to be played, and hands them out in batches of one table each."""

from collections import defaultdict, deque
from collections.abc import Callable, Iterable, Iterator
from itertools import combinations
from typing import NamedTuple

from arena.tournament.schedule.seatings import BlockShape, Table
from arena.tournament.schedule.tables import table_cycle


class TableBlocks(NamedTuple):
    """One table is to play the blocks of these numbers."""

    table: Table
    numbers: list[int]


class BlockQueue:
    """A worker keeps `room` processes. That changes the order in which the queue hands blocks out, not the matches."""

    def __init__(
        self, shape: BlockShape, bots: int, blocks: int, gauntlet: bool, room: int, stored: Iterable[int] = ()
    ) -> None:
        self.blocks = blocks
        self.tables = table_cycle(bots, shape.table_size, gauntlet, blocks)
        self._open = bytearray(b"\1") * self.blocks
        for block in stored:
            self._open[block] = 0
        self.left = self._open.count(1)
        """This many blocks have not been handed out yet."""
        self._next = list(range(len(self.tables)))
        # A bot needs a process for each seat that it holds in a block. When not all bots fit, tables
        # that share bots are played together, so that processes are seldom started anew.
        fitting = room // (shape.block_matches * shape.seats // shape.table_size)
        self._crowded = bots > fitting
        order = range(len(self.tables))
        group = max(fitting // shape.table_size, 1)
        self._waiting = deque(
            sorted(order, key=lambda at: ([bot // group for bot in self.tables[at]], self.tables[at]))
            if self._crowded
            else order
        )
        self._fitting = fitting
        self._seating_pair: defaultdict[tuple[int, int], list[int]] = defaultdict(list)
        for place in order if self._crowded else ():
            for pair in combinations(self.tables[place], 2):
                self._seating_pair[pair].append(place)
        self._running_beside: dict[Table, Table] = {}
        """The worker that plays each of these tables has these bots running, the least recently used first."""
        self._running: Table = ()

    def came_back(self, table: Table) -> None:
        """Note that the next batch is for the worker that has just played this table."""
        self._running = self._running_beside.pop(table, table)

    def take(self, size_for: Callable[[Table], int]) -> TableBlocks | None:
        """Return the next batch, of at most the size that suits its table, or None when no block is left."""
        running, self._running = self._running, ()
        for place in self._candidates(running):
            if blocks := self._take_from(place, size_for(table := self.tables[place])):
                if self._crowded:
                    self._running_beside[table] = (*(bot for bot in running if bot not in table), *table)[
                        -self._fitting :
                    ]
                else:
                    self._waiting.rotate(-1)  # Tables take turns, so that a stopped run has played them evenly.
                return TableBlocks(table, blocks)
        return None

    def _candidates(self, running: Table) -> Iterator[int]:
        """Yield the places of tables, each when the one before has no block left. Those of `running` bots go first."""
        pairs = combinations(sorted(running), 2)
        near = {
            place for pair in pairs for place in self._seating_pair.get(pair, ()) if self._next[place] < self.blocks
        }
        yield from sorted(near, key=lambda place: (len(set(self.tables[place]).difference(running)), place))
        while self._waiting:
            yield self._waiting[0]
            self._waiting.popleft()

    def drop(self, bot: int) -> int:
        """Skip the blocks that seat a bot, and return their number."""
        return sum(len(self._take_from(at, self.blocks)) for at in self._waiting if bot in self.tables[at])

    def _take_from(self, place: int, most: int) -> list[int]:
        blocks: list[int] = []
        block = self._next[place]
        while block < self.blocks and len(blocks) < most:
            if self._open[block]:
                blocks.append(block)
            block += len(self.tables)
        self._next[place] = block
        self.left -= len(blocks)
        return blocks
