"""Jobs, which decide what blocks are played next and what becomes of their results."""

import math
from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Callable, Collection, Sequence
from itertools import groupby

from msgspec.structs import replace

from arena.referee.branching.findings import Obstacles
from arena.referee.conduct import FaultCount, FaultLedger
from arena.tournament.executors.tasks import Batch, BatchResult
from arena.tournament.results import BlockPage, Comparison, PairedComparison, pages
from arena.tournament.schedule.pace import MAX_BLOCKS_AT_ONCE
from arena.tournament.schedule.queue import BlockQueue, TableBlocks
from arena.tournament.schedule.seatings import Rota, Table
from arena.tournament.settings import Settings
from arena.tournament.store.logs import BotLogs
from arena.tournament.store.reader import RunReader
from arena.tournament.store.rows import BlockRows
from arena.tournament.store.writer import RunWriter
from arena.tournament.watcher import LikelihoodRatio

MAX_FINALISTS_AT_ONCE = 20
"""The number of bots after which a final's batch takes no more tables, as each has a process all through it."""
FIRST_BLOCKS = 48
"""The number of blocks that a comparison may have in play from the start, as its test hardly ends sooner."""
FIRST_BRANCHED_BLOCKS = 16
"""The same for a comparison on branches."""
MATCHES_A_FAULT_OUT_OF_ORDER = 2
"""A comparison disqualifies a bot out of schedule order only if it has fewer matches per fault than this."""
ENOUGH_DIFFERING_DEALS = 3000
"""The number of deals with a difference, counted once for each side, that ends a diff."""
ENOUGH_AGREEING_DECISIONS = 30_000
"""The number of decisions that ends a diff which has found no difference."""
THINKING_SECONDS = 200.0
"""The bots' total thinking time that ends a diff which has found a difference."""
AGREEING_SECONDS = 30.0
"""The same for a diff which has found none."""
SAME_BOT_SECONDS = 3.0
"""The same again, if the two bots have the same fingerprint, options and clock."""


class Job(ABC):
    decided = False
    """Whether the outcome is settled, so that the blocks still in play are not needed."""
    obstacles: Obstacles | None = None
    """What prevents branching. A job that has met any is decided but not finished, and must start over another way."""
    test: LikelihoodRatio | None = None
    isolated = False
    """Whether each bot process is kept to one seating."""
    deck_seed: int | None = None
    """The seed of the decks, if that is not the run's seed."""
    more_log = "To keep more, raise `log_mb`."

    def __init__(self, run: RunReader, settings: Settings) -> None:
        self.folder = run.folder
        self.settings = settings
        self.rota = Rota(run.shape)
        self.logs = BotLogs(run.folder, settings.names, settings.limits.log_mb)
        self.discipline = run.discipline()
        self.done = 0
        """The number of matches kept so far."""

    @property
    @abstractmethod
    def left(self) -> int:
        """The number of blocks that the job may still hand out."""

    @property
    def horizon(self) -> int:
        """The number of blocks that the job will probably still hand out. Batches are sized by it."""
        return self.left

    @abstractmethod
    def take(self, size_for: Callable[[Table], int]) -> TableBlocks | None:
        """Return the next blocks to play, or None if there are none for now."""

    @abstractmethod
    def drop(self, bot: int) -> int:
        """Skip a disqualified bot's blocks, and return their number."""

    @abstractmethod
    def note(self, played: BatchResult) -> None:
        """Note a batch's result, before its worker gets the next and before its blocks are kept."""

    def note_edit(self, bot: int) -> None:  # noqa: B027
        """Note that a bot's files have changed while it plays."""

    def is_abandoned(self) -> bool:
        """Return whether the job ends now, without the blocks that are in play. This is polled ten times a second."""
        return False

    @abstractmethod
    def keep(self, batch: Batch, blocks: Sequence[BlockRows]) -> None: ...

    @abstractmethod
    def finish(self) -> None:
        """End a job that was not interrupted."""


class RunJob(Job):
    """A job that plays every block of its queue. If it must leave those of `absent` bots, it stays unfinished."""

    def __init__(self, store: RunWriter, queue: BlockQueue, absent: Collection[int] = ()) -> None:
        super().__init__(store, store.settings)
        self.store = store
        self._queue = queue
        self.rota = Rota(store.shape, len(queue.tables))
        self.done = store.stored_matches()
        for bot in self.discipline.disqualified:
            queue.drop(bot)
        self._left_for_later = sum(map(queue.drop, absent))

    @property
    def left(self) -> int:
        return self._queue.left

    def take(self, size_for: Callable[[Table], int]) -> TableBlocks | None:
        return None if self.decided else self._queue.take(size_for)

    def note(self, played: BatchResult) -> None:
        self._queue.note_running_bots(played.running)

    def note_edit(self, bot: int) -> None:
        settings = self.store.settings
        self.store.add(settings=replace(settings, edited=tuple(sorted({*settings.edited, bot}))))

    def drop(self, bot: int) -> int:
        return self._queue.drop(bot)

    def keep(self, batch: Batch, blocks: Sequence[BlockRows]) -> None:
        self.obstacles = next((rows.obstacles for rows in blocks if rows.obstacles), None)
        self.decided = bool(self.obstacles)
        if not self.obstacles:
            self._store(blocks, self.discipline.of(batch.table))

    def finish(self) -> None:
        if not self._left_for_later and not self.obstacles:
            self.store.finish()

    def _store(self, blocks: Sequence[BlockRows], discipline: FaultLedger) -> None:
        self.store.add(blocks, discipline)
        self.done += sum(rows.matches for rows in blocks)


class FinalJob(RunJob):
    """A league's final, which keeps each process to one seating.

    Starting processes would then be most of the work at a table that plays few blocks. So a batch has many tables.
    A batch whose worker died is played again on the same cards. No bot can remember them, or be changed meanwhile.
    """

    isolated = True

    def __init__(self, store: RunWriter, queue: BlockQueue, absent: Collection[int]) -> None:
        super().__init__(store, queue, absent)
        self._lost: list[TableBlocks] = []

    def take(self, size_for: Callable[[Table], int]) -> TableBlocks | None:
        self._lost = [lost for lost in self._lost if self.discipline.disqualified.isdisjoint(lost.table)]
        if self._lost:
            return self._lost.pop()
        tables: dict[int, Table] = {}
        bots: set[int] = set()
        filled = 0.0  # The part of a batch's time that these blocks will take.

        def room_for(table: Table) -> int:
            return min(math.ceil((1 - filled) * size_for(table)), MAX_BLOCKS_AT_ONCE - len(tables))

        while filled < 1 and len(tables) < MAX_BLOCKS_AT_ONCE and len(bots) <= MAX_FINALISTS_AT_ONCE:
            if (more := super().take(room_for)) is None:
                break
            filled += len(more.numbers) / size_for(more.table)
            tables |= dict.fromkeys(more.numbers, more.table)
            bots.update(more.table)
        return TableBlocks(tuple(sorted(bots)), list(tables), list(tables.values())) if tables else None

    def keep(self, batch: Batch, blocks: Sequence[BlockRows]) -> None:
        if not blocks:
            for table, pairs in groupby(batch.table_of.items(), key=lambda pair: pair[1]):
                self._lost.append(TableBlocks(table, [block for block, _ in pairs]))
        super().keep(batch, blocks)


class OrderedJob(RunJob):
    """A job that plays the blocks of its queue until it has seen enough.

    Blocks are judged and stored in schedule order, and none after the deciding one. So the stored run is the
    same with any number of workers. Disqualification and obstacles are judged in that order too.
    """

    def __init__(self, store: RunWriter, queue: BlockQueue) -> None:
        super().__init__(store, queue)
        self._blocks = 0
        self._out_of_order: dict[int, BlockRows] = {}
        """The finished blocks that wait for an earlier one, by number."""
        self._discipline_in_order = self.discipline
        """The discipline as of the blocks that have been judged in schedule order."""
        self.discipline = self.discipline._replace(tolerated=MATCHES_A_FAULT_OUT_OF_ORDER)
        for page in pages(store, self.discipline.disqualified):
            self._blocks += self._feed(page)
        self._update_decision()

    @abstractmethod
    def _feed(self, page: BlockPage) -> int:
        """Take the next blocks, and return how many of them were needed."""

    @abstractmethod
    def _update_decision(self) -> None: ...

    def keep(self, batch: Batch, blocks: Sequence[BlockRows]) -> None:
        self._out_of_order |= {rows.number: rows for rows in blocks}
        if self.discipline.disqualified:
            # These blocks are stored to keep their faults; nothing is rated.
            self._store(list(self._out_of_order.values()), self.discipline)
        else:
            self._keep_in_order()
        self._update_decision()
        if not self.decided and (due := self._out_of_order.get(self._blocks)) and due.obstacles:
            self.obstacles = due.obstacles
            self.decided = True

    def _keep_in_order(self) -> None:
        ready: list[BlockRows] = []
        disciplines = [self._discipline_in_order]  # Item n is the discipline after the first n ready blocks.
        while not disciplines[-1].disqualified:
            rows = self._out_of_order.get(self._blocks + len(ready))
            if not rows or rows.obstacles:
                break
            ready.append(self._out_of_order.pop(rows.number))
            disciplines.append(disciplines[-1].after(self._conduct_in(rows)))
        taken = self._feed(BlockPage.of_rows(self.store, ready))
        self._blocks += taken
        self._discipline_in_order = disciplines[taken]
        self.discipline = self.discipline.after({}, self._discipline_in_order.disqualified)
        self._store(ready[:taken], self._discipline_in_order)

    def _conduct_in(self, rows: BlockRows) -> dict[int, FaultCount]:
        tables = self._queue.tables
        seatings = self.rota.seatings(rows.number, tables[rows.number % len(tables)])
        matches = Counter(bot for seating in seatings for bot in set(seating.bots))
        faults = Counter(fault.bot for fault in rows.faults)
        return {bot: FaultCount(faults[bot], count) for bot, count in matches.items()}


class ComparisonJob(OrderedJob):
    """A job that ends when its sequential test does."""

    def __init__(self, store: RunWriter, queue: BlockQueue, comparison: Comparison | PairedComparison) -> None:
        self._comparison = comparison
        super().__init__(store, queue)

    @property
    def horizon(self) -> int:
        test = self._comparison.test
        fewest = FIRST_BRANCHED_BLOCKS if self.settings.branching else FIRST_BLOCKS
        blocks = min(self.left, max(min(test.blocks_to_go(), test.blocks), fewest))
        return math.ceil(int(blocks) / len(self._queue.tables))

    def _feed(self, page: BlockPage) -> int:
        return self._comparison.feed(page)

    def _update_decision(self) -> None:
        test = self._comparison.test
        self.decided = test.over or bool(self.discipline.disqualified)
        self.test = LikelihoodRatio(test.llr, *test.bounds)


class DiffJob(OrderedJob):
    """A job that ends once it has enough differences between two bots to judge, or has long found none."""

    def __init__(self, store: RunWriter, queue: BlockQueue) -> None:
        first, second = ((bot.fingerprint, bot.options, bot.time_ms) for bot in store.settings.bots[:2])
        self._agreeing_seconds = SAME_BOT_SECONDS if first == second else AGREEING_SECONDS
        self._differing_deals = 0.0
        self._decisions = 0.0
        self._thinking_seconds = 0.0
        super().__init__(store, queue)

    @property
    def horizon(self) -> int:
        return min(self.left, max(self._blocks // len(self._queue.tables), 1))

    def _feed(self, page: BlockPage) -> int:
        for taken, sides in enumerate(page.sides):
            if self._has_enough():
                return taken
            self._differing_deals += sides["parted"].sum()
            self._decisions += sides["decisions"].sum()
            self._thinking_seconds += sides["thinking"].sum()
        return len(page.sides)

    def _has_enough(self) -> bool:
        if self._differing_deals:
            return self._differing_deals >= ENOUGH_DIFFERING_DEALS or self._thinking_seconds >= THINKING_SECONDS
        return self._decisions >= ENOUGH_AGREEING_DECISIONS or self._thinking_seconds >= self._agreeing_seconds

    def _update_decision(self) -> None:
        self.decided = self._has_enough() or bool(self.discipline.disqualified)
