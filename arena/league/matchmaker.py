"""What a league's results say about whom to play next, and about whether a newcomer's rating has settled."""

from collections.abc import Collection, Sequence

import numpy as np

from arena.league import ladder
from arena.tournament.results import BlockPage, pages
from arena.tournament.schedule.queue import TableBlocks
from arena.tournament.schedule.seatings import Table
from arena.tournament.settings import Settings
from arena.tournament.stats.blocks import Floats, sum_by
from arena.tournament.stats.matchmaking import LadderSummary, best_table, with_pending_blocks
from arena.tournament.store.reader import RunReader
from arena.tournament.store.rows import BlockRows

MIN_PLACEMENT_BLOCKS = 30
DECISIVE_Z_SCORE = 3.0
"""A lead or deficit over all other bots, in standard deviations, that ends a placement.

The bot's rank is then certain, and more wins would not settle its rating.
"""
CHEAP_RATIO = 3
"""An opponent is cheap if it costs at most this many times the one that would end a placement soonest."""
DOUBTFUL_Z_SCORE = 2.6
"""A gap below this number of standard deviations leaves the order of two bots in doubt."""
DECISIONS_PER_START = 100
"""About how many decisions a league's process makes before it is ended, and so shares the cost of its start with."""


class Matchmaker:
    """A posterior over the ratings of the bots that are not retired, with what each costs to play.

    Its methods take and return places in the `settings`, which may have one bot more than the `league` has stored.
    """

    def __init__(self, league: RunReader, settings: Settings) -> None:
        self._league = league
        self._precision = ladder.league_of(settings).precision
        self._most_blocks = settings.blocks
        entries = ladder.league_of(settings).entries
        self._bots = [bot for bot, entry in enumerate(entries) if not entry.retired]
        self._rows = {bot: row for row, bot in enumerate(self._bots)}
        count = len(self._bots)
        shape = league.shape
        swing = league.scoring.swing if league.scoring.ranked_by == "score" else None
        self._summary = LadderSummary(count, shape.table_size, shape.block_matches, swing)
        self._blocks = np.zeros(count, dtype=int)
        self._thinking = np.zeros(count)
        self._decisions = np.zeros(count)
        self._start_seconds = np.array([entries[bot].start_ms / 1000 for bot in self._bots])
        for page in pages(league, league.discipline().disqualified):
            self._add(page)
        self._belief = self._summary.posterior()

    def learn(self, blocks: Sequence[BlockRows]) -> None:
        if whole := [rows for rows in blocks if rows.matches == self._league.shape.block_matches]:
            self._add(BlockPage.of_rows(self._league, whole))
            self._belief = self._summary.posterior()

    def blocks_of(self, bot: int) -> int:
        return int(self._blocks[self._rows[bot]])

    def blocks_between(self, one: int, other: int) -> int:
        return int(self._summary.met[self._rows[one], self._rows[other]])

    def rating(self, bot: int) -> float:
        return float(self._belief.values[self._rows[bot]])

    def paces(self) -> Floats:
        """Return the seconds that a decision costs, by place. A bot that has not played costs only its start."""
        paces = np.zeros(self._bots[-1] + 1)
        paces[self._bots] = self._thinking / np.maximum(self._decisions, 1) + self._start_seconds / DECISIONS_PER_START
        return paces

    def table(
        self, among: Collection[int], pending: Sequence[TableBlocks], costs: Floats, newcomer: int | None = None
    ) -> Table:
        """Return the table that tells most for its cost, given that the `pending` blocks are being played."""
        belief = self._belief
        for blocks in pending:
            belief = with_pending_blocks(belief, self._rows_of(blocks.table), len(blocks.numbers))
        own_row = None if newcomer is None else self._rows[newcomer]
        rows = best_table(belief, self._rows_of(among), self._league.shape.table_size, own_row, costs[self._bots])
        return tuple(self._bots[row] for row in rows)

    def blocks_to_settle(self, bot: int, others: Collection[int]) -> int:
        """Estimate how many more blocks a bot's rating needs among these others. It has settled if that is 0."""
        opponents = set(others) - {bot}
        if not opponents:
            return 0
        leads, blocks_needed = self._gaps(bot, opponents)
        is_clear = (leads > DECISIVE_Z_SCORE).all() or (leads < -DECISIVE_Z_SCORE).all()
        # The precision is that of its best-measured gap, so that doubt about the others does not prolong a placement.
        for_precision = 0 if is_clear else int(np.ceil(blocks_needed.min()))
        return max(for_precision, MIN_PLACEMENT_BLOCKS - self.blocks_of(bot), 0)

    def worth_playing(self, bot: int, others: Collection[int], costs: Floats) -> list[int]:
        """Return the opponents whose order with a bot is in doubt, and those as cheap as would settle it soonest."""
        opponents = np.array(sorted(set(others) - {bot}))
        leads, blocks_needed = self._gaps(bot, opponents.tolist())
        table_costs = costs[opponents] + costs[bot]
        quickest = np.argsort(blocks_needed * table_costs)[: self._league.shape.table_size - 1]
        is_cheap = table_costs <= CHEAP_RATIO * table_costs[quickest].max()
        return [int(opponent) for opponent in opponents[is_cheap | (abs(leads) < DOUBTFUL_Z_SCORE)]]

    def blocks_allowed(self, bot: int) -> int:
        """Return how many more blocks the league's limit on a placement allows this bot."""
        return max(self._most_blocks - self.blocks_of(bot), 0)

    def _gaps(self, bot: int, opponents: Collection[int]) -> tuple[Floats, Floats]:
        """Return a bot's lead over each opponent in standard deviations, and the blocks that would settle that gap."""
        row = self._rows[bot]
        rows = self._rows_of(opponents)
        # Misfit is left out, since the bot's own matches could never remove it.
        belief = self._summary.posterior(with_lack_of_fit=False)
        variances = belief.gap_variances()[row, rows]
        leads = (belief.values[row] - belief.values[rows]) / np.sqrt(variances)
        missing_information = (1.96 / self._precision) ** 2 - 1 / variances
        return leads, missing_information / belief.precision[row, rows]

    def _rows_of(self, bots: Collection[int]) -> list[int]:
        return [self._rows[bot] for bot in sorted(bots)]

    def _add(self, page: BlockPage) -> None:
        # Blocks against a retired bot tell nothing here, but they still count towards a placement's limits.
        self._blocks += np.bincount(page.blocks.bots.ravel(), minlength=self._bots[-1] + 1)[self._bots]
        page = page.among(self._bots)
        count = len(self._bots)
        self._summary.add(page.blocks)
        bots = page.sides["bot"].astype(np.intp)
        self._thinking += sum_by(bots, page.sides["thinking"], count)
        self._decisions += sum_by(bots, page.sides["decisions"], count)
