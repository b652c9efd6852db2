"""Stored sides as numpy arrays, and the results that the estimators and the sequential test take from them."""

import math
from collections.abc import Collection, Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from arena.games.parts.scoring import Scoring
from arena.referee.branching.findings import BranchPlan
from arena.tournament.settings import Stop
from arena.tournament.stats.blocks import Blocks, Floats
from arena.tournament.stats.elo import ELO_PER_LOGIT
from arena.tournament.stats.paired import PairedSums, share_difference
from arena.tournament.stats.sequential import RunningMeanScores, SequentialTest
from arena.tournament.store.reader import PackedSides, RunReader
from arena.tournament.store.rows import BRANCH_FIELDS, SIDE_FIELDS, WORST_FIELDS, BlockRows

MATCHES_A_PAGE = 20_000
SHARE_SWING = 0.5
"""A large but plausible deviation of a block's share of the results."""
BRANCH_SWING = 0.7
"""The ratio of the swing of a match's branches to that of a whole block. Scouts reduce it further."""


def side_type(run: RunReader) -> np.dtype[Any]:
    fields: list[Any] = [(name, f"<{code}") for name, code in SIDE_FIELDS.items()]
    fields.append(("counters", "<i4", (len(run.scoring.counters),)))
    if run.settings.branching:
        fields += [(name, f"<{code}") for name, code in BRANCH_FIELDS.items()]
    if run.settings.worst_deals:
        fields += [(name, f"<{code}") for name, code in WORST_FIELDS.items()]
    return np.dtype(fields)


def every_match(run: RunReader) -> tuple[NDArray[np.int64], NDArray[Any]]:
    """Return the numbers of all stored matches, and their sides as stored, by match and side."""
    packed = b"".join(page.packed for page in run.sides(whole_only=False))
    numbers = np.fromiter(run.stored_match_numbers(), np.int64)
    return numbers, np.frombuffer(packed, side_type(run)).reshape(-1, run.shape.sides)


class BlockPage(NamedTuple):
    """A batch of whole blocks, as arrays.

    A paired block takes two rows: the first bot's matches against its opponent, and then the second bot's.
    """

    numbers: NDArray[Any]
    sides: NDArray[Any]
    """The stored sides, indexed by block, match and side."""
    blocks: Blocks

    @classmethod
    def of(cls, run: RunReader, stored: PackedSides, left_out: Collection[int] = ()) -> "BlockPage":
        sides = np.frombuffer(stored.packed, side_type(run)).reshape(-1, run.shape.block_matches, run.shape.sides)
        numbers = np.array(stored.numbers, dtype=np.int64)
        if left_out:
            kept = ~np.isin(sides["bot"], list(left_out)).any((1, 2))
            sides = sides[kept]
            numbers = numbers[kept]
        if run.shape.has_halves:
            sides = sides.reshape(-1, run.shape.sides, run.shape.sides)
            numbers = numbers.repeat(2)
        names = "bot", "rank", "forfeited", "counted_score"
        bot, rank, forfeited, score = (np.ascontiguousarray(sides[name]) for name in names)
        return cls(numbers, sides, Blocks.of(bot, rank, forfeited, score, run.shape.table_size))

    @classmethod
    def of_rows(cls, run: RunReader, blocks: Sequence[BlockRows]) -> "BlockPage":
        """Make a page of whole blocks that have just been played."""
        return cls.of(run, PackedSides([rows.number for rows in blocks], b"".join(rows.sides for rows in blocks)))

    def among(self, bots: Sequence[int]) -> "BlockPage":
        """Return the blocks that seat only these bots, which are numbered anew in their ascending order."""
        kept = np.isin(self.blocks.bots, bots).all(1)
        sides = self.sides[kept]
        sides["bot"] = np.searchsorted(bots, sides["bot"])
        blocks = Blocks._make(column[kept] for column in self.blocks)
        return BlockPage(self.numbers[kept], sides, blocks._replace(bots=np.searchsorted(bots, blocks.bots)))

    def luck(self, kind: str) -> Floats:
        """Return the mean luck a match of each block's first bot. `kind` is `points` or `result`."""
        own = self.sides["bot"] == self.blocks.bots[:, :1, None]
        return np.asarray((self.sides[f"luck_{kind}"].astype(np.float64) * own).sum((1, 2)) / self.sides.shape[1])

    def paired_shares(self) -> Floats:
        """Return the two bots' shares of the results against their opponent, by paired block and bot."""
        return (self.blocks.points / self.blocks.weight).reshape(-1, 2)


def pages(run: RunReader, disqualified: Collection[int], matches: int = MATCHES_A_PAGE) -> Iterator[BlockPage]:
    """Yield the whole blocks that seat no disqualified bot, in order, about `matches` matches at a time."""
    for stored in run.sides(max(matches // run.shape.block_matches, 1)):
        page = BlockPage.of(run, stored, disqualified)
        if len(page.numbers):
            yield page


class ResultsByBlock:
    """The first bot's share of the results in each block, or its lead in mean score. It takes the pages in order."""

    def __init__(self, scoring: Scoring, is_branched: bool) -> None:
        self._by_elo = scoring.ranked_by == "elo"
        self._branched = is_branched
        self._mean_scores = RunningMeanScores(), RunningMeanScores()

    def of(self, page: BlockPage) -> tuple[Floats, Floats]:
        """Return the first bot's result and its luck, each by block."""
        if self._branched:
            gains = page.sides["gains"].astype(np.float64).mean((1, 2))
            sides = page.sides.shape[2]
            # What one side gains the others lose, so it shows twice in the gap at two sides, and 4/3 times at three.
            results = 0.5 + gains if self._by_elo else gains * 4 / sides
            return results, np.zeros(len(gains))
        if self._by_elo:
            return page.blocks.points[:, 0] / page.blocks.weight[:, 0], page.luck("result")
        first, second = (
            running.results(page.blocks.mean_scores[:, bot], page.blocks.sides[:, bot] > 0)
            for bot, running in enumerate(self._mean_scores)
        )
        return first - second, np.zeros(len(first))


class PairedResults:
    """The results of bots 0 and 1 against a common opponent: shares, or mean scores. It takes the pages in order."""

    def __init__(self, scoring: Scoring, is_branched: bool) -> None:
        self._branched = is_branched
        self._by_elo = scoring.ranked_by == "elo"
        self._mean_scores = RunningMeanScores(), RunningMeanScores()

    def of(self, page: BlockPage) -> tuple[Floats, Floats]:
        """Return the results by block and bot, and by block how much luckier the first bot was."""
        blocks = page.blocks
        if self._branched:  # One bot played the match, and its branches tell what the other would have made.
            gains = page.sides["gains"].astype(np.float64).sum((1, 2))
            second = blocks.mean_scores[:, 0] - gains * (blocks.bots[:, 0] == 0)
            return np.column_stack([second + gains, second]), np.zeros(len(gains))
        if self._by_elo:
            luck = page.luck("result")
            return page.paired_shares(), luck[::2] - luck[1::2]
        scores = blocks.mean_scores[:, 0].reshape(-1, 2)
        is_counted = blocks.sides[:, 0].reshape(-1, 2) > 0
        results = [running.results(scores[:, bot], is_counted[:, bot]) for bot, running in enumerate(self._mean_scores)]
        return np.column_stack(results), np.zeros(len(scores))


def _swing_factor(branching: BranchPlan | None) -> float:
    return BRANCH_SWING / math.sqrt(1 + branching.scouts) if branching else 1.0


class Comparison:
    """The sequential test of a run's `stop`, on the first bot's share of results or its lead in mean score."""

    def __init__(self, stop: Stop, scoring: Scoring, branching: BranchPlan | None = None) -> None:
        self._results = ResultsByBlock(scoring, branching is not None)
        low = stop.low
        high = stop.high
        swing = scoring.swing
        if scoring.ranked_by == "elo":  # The test runs on the expected share of results that each Elo gap implies.
            low = 1 / (1 + math.exp(-stop.low / ELO_PER_LOGIT))
            high = 1 / (1 + math.exp(-stop.high / ELO_PER_LOGIT))
            swing = SHARE_SWING
        swing *= _swing_factor(branching)
        self.test = SequentialTest(low, high, stop.alpha, stop.beta, swing)

    def feed(self, page: BlockPage) -> int:
        """Feed a page to the test, and return how many of its blocks were needed."""
        return self.test.feed(*self._results.of(page))


class PairedComparison:
    """The sequential test of a run's `stop`, on the difference between two bots' results against common opponents."""

    def __init__(self, stop: Stop, scoring: Scoring, bots: int, branching: BranchPlan | None) -> None:
        self._results = PairedResults(scoring, branching is not None)
        self._rows_a_block = 1 if branching else 2
        self._stop = stop
        self._by_elo = scoring.ranked_by == "elo"
        swing = SHARE_SWING if self._by_elo else scoring.swing
        swing *= _swing_factor(branching)
        self.test = SequentialTest(stop.low, stop.high, stop.alpha, stop.beta, swing)
        self.sums = PairedSums(bots, swing, self._by_elo)

    def feed(self, page: BlockPage) -> int:
        results, luck = self._results.of(page)
        means = None
        if self._by_elo:  # An Elo gap makes less of a difference in share against a far stronger or weaker opponent.
            levels = self.sums.running_levels(results)
            means = share_difference(self._stop.low, levels), share_difference(self._stop.high, levels)
        taken = self.test.feed(results[:, 0] - results[:, 1], luck, means)
        self.sums.add(results[:taken], page.blocks.bots[:: self._rows_a_block, 1][:taken])
        return taken


def comparison_of(run: RunReader) -> Comparison | PairedComparison | None:
    settings = run.settings
    if not settings.stop:
        return None
    if settings.against:
        return PairedComparison(settings.stop, run.scoring, len(settings.bots), settings.branching)
    return Comparison(settings.stop, run.scoring, settings.branching)
