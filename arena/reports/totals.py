"""Two passes over a stored run, in flat memory: one to fit the figures, one to measure their spread."""

from collections.abc import Collection, Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from arena.stats.blocks import Blocks, sum_by
from arena.stats.elo import Ratings
from arena.stats.scores import AdjustedScores, Scores
from arena.store.reader import RunReader
from arena.store.rows import SIDE_FIELDS

_MATCHES_A_PAGE = 20_000


def block_pages(run: RunReader, disqualified: Collection[int]) -> Iterator[tuple[NDArray[Any], Blocks]]:
    """The blocks that count, many at a time: as stored, by block, match and side; and reduced."""
    layout = run.layout
    fields: list[Any] = [(name, f"<{code}") for name, code in SIDE_FIELDS.items()]
    side_type = np.dtype([*fields, ("counters", "<i4", (len(run.game.counters),))])
    for page in run.sides(_MATCHES_A_PAGE // layout.block_matches):
        sides = np.frombuffer(page, side_type).reshape(-1, layout.block_matches, layout.sides)
        if disqualified:
            sides = sides[~np.isin(sides["bot"], list(disqualified)).any((1, 2))]
        if len(sides):
            names = "bot", "rank", "forfeited", "counted_score"
            bot, rank, forfeited, score = (np.ascontiguousarray(sides[name]) for name in names)
            yield sides, Blocks.of(bot, rank, forfeited, score, layout.table_size)


class Totals:
    def __init__(self, run: RunReader) -> None:
        self._count = count = len(run.settings.bots)
        self.disqualified = run.disqualified()
        self.blocks = 0
        names = ("sides", "wins", "draws", "deals", "decisions", "thinking")
        self.sums = {name: np.zeros(count) for name in names}
        self.counters = {name: np.zeros(count) for name in run.game.counters}
        self.slowest = np.zeros(count)
        self.ratings, self.scores, self.adjusted = Ratings(count), Scores(count), AdjustedScores(count)
        estimators = (self.ratings, self.scores, self.adjusted)

        for sides, blocks in block_pages(run, self.disqualified):
            self._add_counts(sides)
            for estimator in estimators:
                estimator.add(blocks)
        for estimator in estimators:
            estimator.fit()
        for _, blocks in block_pages(run, self.disqualified):
            for estimator in estimators:
                estimator.add_spread(blocks)

    def _add_counts(self, sides: NDArray[Any]) -> None:
        self.blocks += len(sides)
        bots = sides["bot"].astype(np.intp)
        first = sides["rank"] == 1
        alone = first.sum(2, keepdims=True) == 1
        derived = {"sides": np.ones(bots.shape), "wins": first & alone, "draws": first & ~alone}
        for name, total in self.sums.items():
            total += sum_by(bots, derived[name] if name in derived else sides[name], self._count)
        for place, total in enumerate(self.counters.values()):
            total += sum_by(bots, sides["counters"][..., place], self._count)
        np.maximum.at(self.slowest, bots.ravel(), sides["slowest"].astype(np.float64).ravel())
