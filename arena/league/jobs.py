"""A league plays a newcomer's placement matches, and more matches wherever its order is least certain."""

import secrets
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from time import monotonic

import numpy as np

from arena.core.errors import ArenaError
from arena.league import ladder
from arena.tournament.executors.tasks import Batch
from arena.tournament.jobs import Job
from arena.tournament.results import BlockPage, pages
from arena.tournament.schedule.queue import TableBlocks
from arena.tournament.schedule.seatings import Table
from arena.tournament.settings import Settings
from arena.tournament.stats.matchmaking import Belief, Survey, after_blocks, best_table
from arena.tournament.store.rows import BlockRows
from arena.tournament.store.writer import RunWriter

FEWEST_PLACEMENT_BLOCKS = 30
BLOCKS_WITH_EACH_ANCHOR = 5
CLEAR_OF_THE_FIELD = 3.0
"""A bot that is this many standard deviations above or below all others has its place.

More wins would not settle its rating.
"""
SMALLEST_BATCH = 2
RESERVED_BLOCKS = 10_000
"""This many blocks at once are marked as dealt before any is, so that no bot meets a match's key twice."""
GRACE_SECONDS = 10
"""A job that should make way gives up its batches once somebody has waited this long. A bot may be very slow."""
LONGEST = 5
"""A placement ends after this many times its patience, even if nobody waits."""


class LeagueJob(Job):
    """A league job plays up to a number of matches. It makes way for anyone else who wants to write the league."""

    isolated = True
    more_log = "To keep more, use `arena league set --log-mb`."
    _batches_a_bot = 3
    """A batch holds at most one in so many of the blocks that its least known bot has played."""

    def __init__(self, store: RunWriter, settings: Settings, matches: int) -> None:
        super().__init__(store, settings)
        self._shape = store.shape
        count = len(settings.bots)
        swing = store.scoring.swing if store.scoring.ranked_by == "score" else None
        self._survey = Survey(count, self._shape.table_size, self._shape.block_matches, swing)
        self._played = np.zeros(count, dtype=int)
        for page in pages(store, self.discipline.disqualified):
            self._learn(page)
        self._belief = self._survey.belief()
        self._budget = self._shape.blocks_for(matches)
        # The seed is never stored, so that no copy of the league, and no earlier state of it, can deal these cards.
        self.deck_seed = secrets.randbits(128)
        self._next_block = max(store.next_block(), ladder.league_of(settings).dealt or 0)
        self._reserved = self._next_block
        self._in_play: list[TableBlocks] = []
        self.made_way = False
        self._unwanted_since: float | None = None

    @property
    def left(self) -> int:
        return self._budget

    def is_abandoned(self) -> bool:
        now = monotonic()
        if not self._has_had_its_turn() or not ladder.somebody_waits(self.store.folder):
            self._unwanted_since = None
            return False
        self._unwanted_since = self._unwanted_since or now
        is_overdue = now > self._unwanted_since + GRACE_SECONDS
        self.made_way |= is_overdue
        return is_overdue

    def take(self, size_for: Callable[[Table], int]) -> TableBlocks | None:
        active = ladder.active(self.settings, self.discipline.disqualified)
        if not self._budget or len(active) < self._shape.table_size or self._should_pause():
            return None
        belief = self._belief
        for pending in self._in_play:
            belief = after_blocks(belief, pending.table, len(pending.numbers))
        table = self._choose(belief, active)
        # A batch is small while one of its bots is little known, so that the next choice can use its results.
        size = min(
            size_for(table), self._budget, SMALLEST_BATCH + int(self._played[list(table)].min()) // self._batches_a_bot
        )
        if self._next_block + size > self._reserved:
            self._mark_dealt(self._next_block + size + RESERVED_BLOCKS)
        self._in_play.append(TableBlocks(table, list(range(self._next_block, self._next_block + size))))
        self._budget -= size
        self._next_block += size
        return self._in_play[-1]

    def drop(self, bot: int) -> int:
        return 0

    def keep(self, batch: Batch, blocks: Sequence[BlockRows]) -> None:
        self._in_play.remove(TableBlocks(batch.table, list(batch.blocks)))
        if not blocks:
            self._budget += len(batch.blocks)  # Its worker died. Other cards are played in their place.
        whole = [rows for rows in blocks if rows.matches == self._shape.block_matches]
        if whole:
            self._learn(BlockPage.of_rows(self.store, whole))
            self._belief = self._survey.belief()
        self._record(batch, blocks)

    def finish(self) -> None:
        """Do nothing, because a league is never finished."""

    def close(self) -> None:
        """Give back the blocks that were reserved and not dealt. If that fails, they are only skipped."""
        if self._reserved > self._next_block:
            with suppress(ArenaError):
                self._mark_dealt(self._next_block)

    def _mark_dealt(self, end: int) -> None:
        self.store.add(settings=ladder.with_mark(self.store.settings, self._next_block, end))
        self._reserved = end

    def _choose(self, belief: Belief, active: list[int]) -> Table:
        return best_table(belief, active, self._shape.table_size)

    def _has_had_its_turn(self) -> bool:
        """Two jobs that make way for each other must each get something done."""
        return self.done > 0

    def _should_pause(self) -> bool:
        self.made_way = self.made_way or (self._has_had_its_turn() and ladder.somebody_waits(self.store.folder))
        return self.made_way

    def _record(self, batch: Batch, blocks: Sequence[BlockRows]) -> None:
        super().keep(batch, blocks)

    def _learn(self, page: BlockPage) -> None:
        self._survey.add(page.blocks)
        self._played += np.bincount(page.blocks.bots.ravel(), minlength=len(self._played))


class PlacementJob(LeagueJob):
    """A placement plays the settings' last bot until its rating is settled. No match is stored before `commit`.

    Until then its output goes to `log`, since a refused bot's name passes to the next submission. After
    `patience` seconds, it too makes way for anyone else who wants to write the league.
    """

    _batches_a_bot = 10

    def __init__(self, store: RunWriter, settings: Settings, log: Path, patience: float) -> None:
        super().__init__(store, settings, settings.matches)
        self.newcomer = len(settings.bots) - 1
        self._own_log = self.logs.paths[self.newcomer]
        self.logs.paths[self.newcomer] = log
        self.blocks: list[BlockRows] = []
        self.settled = False
        self._gives_way_at = monotonic() + patience
        self._ends_at = monotonic() + LONGEST * patience

    def is_abandoned(self) -> bool:
        return monotonic() > self._ends_at or super().is_abandoned()

    def commit(self) -> None:
        settings = ladder.changed(
            self.settings, dealt=self._next_block, marks=ladder.league_of(self.store.settings).marks
        )
        self.store.add(self.blocks, self.discipline, ladder.within_versions(settings, self.discipline.disqualified))
        with suppress(OSError):
            self.logs.paths[self.newcomer].rename(self._own_log)

    def _choose(self, belief: Belief, active: list[int]) -> Table:
        """Choose the newcomer's next table. It meets every anchor first, so its rating never rests on one opponent."""
        size = self._shape.table_size
        own = self.newcomer
        met = self._survey.met[own] + [
            sum(len(pending.numbers) for pending in self._in_play if bot in pending.table) for bot in range(own + 1)
        ]
        entries = ladder.league_of(self.settings).entries
        anchors = sorted((bot for bot in active if entries[bot].anchor), key=lambda bot: met[bot])
        if len(anchors) >= size - 1 and met[anchors[0]] < BLOCKS_WITH_EACH_ANCHOR:
            return *sorted(anchors[: size - 1]), own
        return best_table(belief, active, size, own)

    def _has_had_its_turn(self) -> bool:
        return monotonic() > self._gives_way_at

    def _should_pause(self) -> bool:
        return self.settled or self.newcomer in self.discipline.disqualified or super()._should_pause()

    def _record(self, batch: Batch, blocks: Sequence[BlockRows]) -> None:
        self.blocks += blocks
        self.done += sum(rows.matches for rows in blocks)
        # Misfit is left out, since the newcomer's own matches could never remove it.
        belief = self._survey.belief(with_misfit=False)
        own = self.newcomer
        others = [bot for bot in ladder.active(self.settings, self.discipline.disqualified) if bot != own]
        deviations = np.sqrt(belief.gap_variances()[own, others])
        leads = (belief.values[own] - belief.values[others]) / deviations
        # The precision is that of the newcomer's best-measured gap, so that doubt about the others' ratings does not
        # prolong its placement.
        precise = 1.96 * deviations.min(initial=np.inf) <= ladder.league_of(self.settings).precision
        clear = (leads > CLEAR_OF_THE_FIELD).all() or (leads < -CLEAR_OF_THE_FIELD).all()
        self.settled = self._played[own] >= FEWEST_PLACEMENT_BLOCKS and bool(precise or clear)
