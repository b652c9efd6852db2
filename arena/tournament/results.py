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
from arena.tournament.stats.sequential import RunningMeanScores, SequentialTest
from arena.tournament.store.reader import PackedSides, RunReader
from arena.tournament.store.rows import BRANCH_FIELDS, SIDE_FIELDS, WORST_FIELDS, BlockRows

MATCHES_A_PAGE = 20_000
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
    """A batch of whole blocks, as arrays."""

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
        names = "bot", "rank", "forfeited", "counted_score"
        bot, rank, forfeited, score = (np.ascontiguousarray(sides[name]) for name in names)
        return cls(numbers, sides, Blocks.of(bot, rank, forfeited, score, run.shape.table_size))

    @classmethod
    def of_rows(cls, run: RunReader, blocks: Sequence[BlockRows]) -> "BlockPage":
        """Make a page of whole blocks that have just been played."""
        return cls.of(run, PackedSides([rows.number for rows in blocks], b"".join(rows.sides for rows in blocks)))

    def luck(self, kind: str) -> Floats:
        """Return the mean luck a match of each block's first bot. `kind` is `points` or `result`."""
        own = self.sides["bot"] == self.blocks.bots[:, :1, None]
        return np.asarray((self.sides[f"luck_{kind}"].astype(np.float64) * own).sum((1, 2)) / self.sides.shape[1])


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
            swing = 0.5
        if branching:
            swing *= BRANCH_SWING / math.sqrt(1 + branching.scouts)
        self.test = SequentialTest(low, high, stop.alpha, stop.beta, swing)

    @classmethod
    def of(cls, run: RunReader) -> "Comparison | None":
        stop = run.settings.stop
        return cls(stop, run.scoring, run.settings.branching) if stop else None

    def feed(self, page: BlockPage) -> int:
        """Feed a page to the test, and return how many of its blocks were needed."""
        return self.test.feed(*self._results.of(page))
