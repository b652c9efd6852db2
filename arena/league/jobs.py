"""A league's jobs: a newcomer's placement matches, and further matches wherever the ranking is least certain."""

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
from arena.tournament.stats.matchmaking import LadderSummary, RatingPosterior, best_table, with_pending_blocks
from arena.tournament.store.rows import BlockRows
from arena.tournament.store.writer import RunWriter

MIN_PLACEMENT_BLOCKS = 30
BLOCKS_WITH_EACH_ANCHOR = 5
DECISIVE_Z_SCORE = 3.0
"""A lead or deficit over all other bots, in standard deviations, that ends a placement.

The bot's rank is then certain, and more wins would not settle its rating.
"""
MIN_BATCH_BLOCKS = 2
RESERVED_BLOCKS = 10_000
"""The number of blocks marked as dealt ahead of play, so that no bot meets a match's key twice."""
GRACE_SECONDS = 10
"""How long another writer may wait before a job abandons its running batches. A bot may be very slow."""
MAX_PATIENCE_MULTIPLE = 5
"""A placement ends after this multiple of its `patience`, even if nobody is waiting."""


class LeagueJob(Job):
    """A job that plays up to `matches` league matches, and yields to anyone else who wants to write the league."""

    isolated = True
    more_log = "To keep more, use `arena league set --log-mb`."
    _batch_divisor = 3
    """A batch grows with the blocks that its least known bot has played, divided by this."""

    def __init__(self, store: RunWriter, settings: Settings, matches: int) -> None:
        super().__init__(store, settings)
        self._shape = store.shape
        count = len(settings.bots)
        swing = store.scoring.swing if store.scoring.ranked_by == "score" else None
        self._survey = LadderSummary(count, self._shape.table_size, self._shape.block_matches, swing)
        self._played = np.zeros(count, dtype=int)
        for page in pages(store, self.discipline.disqualified):
            self._learn(page)
        self._belief = self._survey.posterior()
        self._budget = self._shape.blocks_for(matches)
        # The seed is never stored, so that no copy of the league, and no earlier state of it, can deal these cards.
        self.deck_seed = secrets.randbits(128)
        self._next_block = max(store.next_block(), ladder.league_of(settings).dealt or 0)
        self._reserved = self._next_block
        self._in_play: list[TableBlocks] = []
        self.yielded = False
        self._contended_since: float | None = None

    @property
    def left(self) -> int:
        return self._budget

    def is_abandoned(self) -> bool:
        now = monotonic()
        if not self._has_had_its_turn() or not ladder.somebody_waits(self.store.folder):
            self._contended_since = None
            return False
        self._contended_since = self._contended_since or now
        is_overdue = now > self._contended_since + GRACE_SECONDS
        self.yielded |= is_overdue
        return is_overdue

    def take(self, size_for: Callable[[Table], int]) -> TableBlocks | None:
        active = ladder.active(self.settings, self.discipline.disqualified)
        if not self._budget or len(active) < self._shape.table_size or self._should_pause():
            return None
        belief = self._belief
        for pending in self._in_play:
            belief = with_pending_blocks(belief, pending.table, len(pending.numbers))
        table = self._choose(belief, active)
        # A batch is small while one of its bots is little known, so that the next choice can use its results.
        fewest_played = int(self._played[list(table)].min())
        size = min(size_for(table), self._budget, MIN_BATCH_BLOCKS + fewest_played // self._batch_divisor)
        end = self._next_block + size
        if end > self._reserved:
            self._mark_dealt(end + RESERVED_BLOCKS)
        blocks = TableBlocks(table, list(range(self._next_block, end)))
        self._in_play.append(blocks)
        self._budget -= size
        self._next_block = end
        return blocks

    def drop(self, bot: int) -> int:
        return 0

    def keep(self, batch: Batch, blocks: Sequence[BlockRows]) -> None:
        self._in_play.remove(TableBlocks(batch.table, list(batch.blocks)))
        if not blocks:
            self._budget += len(batch.blocks)  # Its worker died. Other cards are played in their place.
        whole = [rows for rows in blocks if rows.matches == self._shape.block_matches]
        if whole:
            self._learn(BlockPage.of_rows(self.store, whole))
            self._belief = self._survey.posterior()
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

    def _choose(self, belief: RatingPosterior, active: list[int]) -> Table:
        return best_table(belief, active, self._shape.table_size)

    def _has_had_its_turn(self) -> bool:
        """Return whether this job has made progress. Without that, two jobs could yield to each other for ever."""
        return self.done > 0

    def _should_pause(self) -> bool:
        self.yielded = self.yielded or (self._has_had_its_turn() and ladder.somebody_waits(self.store.folder))
        return self.yielded

    def _record(self, batch: Batch, blocks: Sequence[BlockRows]) -> None:
        super().keep(batch, blocks)

    def _learn(self, page: BlockPage) -> None:
        self._survey.add(page.blocks)
        self._played += np.bincount(page.blocks.bots.ravel(), minlength=len(self._played))


class PlacementJob(LeagueJob):
    """A job that plays the settings' last bot until its rating is settled. No match is stored before `commit`.

    Until then the bot's output goes to `log`, since a refused bot's name passes to the next submission. After
    `patience` seconds, this job too yields to anyone else who wants to write the league.
    """

    _batch_divisor = 10

    def __init__(self, store: RunWriter, settings: Settings, log: Path, patience: float) -> None:
        super().__init__(store, settings, settings.matches)
        self.newcomer = len(settings.bots) - 1
        self._own_log = self.logs.paths[self.newcomer]
        self.logs.paths[self.newcomer] = log
        self.blocks: list[BlockRows] = []
        self.settled = False
        self._yields_at = monotonic() + patience
        self._ends_at = monotonic() + MAX_PATIENCE_MULTIPLE * patience

    def is_abandoned(self) -> bool:
        return monotonic() > self._ends_at or super().is_abandoned()

    def commit(self) -> None:
        settings = ladder.with_league(
            self.settings, dealt=self._next_block, marks=ladder.league_of(self.store.settings).marks
        )
        self.store.add(
            self.blocks, self.discipline, ladder.with_surplus_versions_retired(settings, self.discipline.disqualified)
        )
        with suppress(OSError):
            self.logs.paths[self.newcomer].rename(self._own_log)

    def _choose(self, belief: RatingPosterior, active: list[int]) -> Table:
        """Choose the newcomer's next table. It meets every anchor first, so its rating never rests on one opponent."""
        size = self._shape.table_size
        newcomer = self.newcomer
        in_play = [
            sum(len(pending.numbers) for pending in self._in_play if bot in pending.table)
            for bot in range(newcomer + 1)
        ]
        blocks_with = self._survey.met[newcomer] + in_play  # An element-wise sum, by opponent.
        entries = ladder.league_of(self.settings).entries
        anchors = sorted((bot for bot in active if entries[bot].anchor), key=lambda bot: blocks_with[bot])
        if len(anchors) >= size - 1 and blocks_with[anchors[0]] < BLOCKS_WITH_EACH_ANCHOR:
            return *sorted(anchors[: size - 1]), newcomer
        return best_table(belief, active, size, newcomer)

    def _has_had_its_turn(self) -> bool:
        return monotonic() > self._yields_at

    def _should_pause(self) -> bool:
        return self.settled or self.newcomer in self.discipline.disqualified or super()._should_pause()

    def _record(self, batch: Batch, blocks: Sequence[BlockRows]) -> None:
        self.blocks += blocks
        self.done += sum(rows.matches for rows in blocks)
        # Misfit is left out, since the newcomer's own matches could never remove it.
        belief = self._survey.posterior(with_lack_of_fit=False)
        others = [bot for bot in ladder.active(self.settings, self.discipline.disqualified) if bot != self.newcomer]
        deviations = np.sqrt(belief.gap_variances()[self.newcomer, others])
        leads = (belief.values[self.newcomer] - belief.values[others]) / deviations
        # The precision is that of the newcomer's best-measured gap, so that doubt about the others' ratings does not
        # prolong its placement.
        precise = 1.96 * deviations.min(initial=np.inf) <= ladder.league_of(self.settings).precision
        clear = (leads > DECISIVE_Z_SCORE).all() or (leads < -DECISIVE_Z_SCORE).all()
        self.settled = self._played[self.newcomer] >= MIN_PLACEMENT_BLOCKS and bool(precise or clear)
