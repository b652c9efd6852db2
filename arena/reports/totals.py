"""Two passes over a stored run, in flat memory: one to fit the figures, one to measure their spread."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from arena.results import Comparison, pages
from arena.stats.blocks import sum_by
from arena.stats.elo import Ratings
from arena.stats.luck import LuckAdjusted, Worth
from arena.stats.scores import AdjustedScores, Scores
from arena.store.reader import RunReader

_SCRAMBLE = 2654435761  # Knuth's multiplicative hash. A block's parity would follow its table.


class Totals:
    def __init__(self, run: RunReader) -> None:
        self._count = count = len(run.settings.bots)
        self.disqualified = run.disqualified()
        self.blocks = 0
        names = ("sides", "wins", "draws", "deals", "decisions", "thinking")
        self.sums = {name: np.zeros(count) for name in names}
        self.counters = {name: np.zeros(count) for name in run.game.counters}
        self.slowest = np.zeros(count)
        self.swing = run.game.swing(run.settings.rules)
        self.ratings, self.scores = Ratings(count), Scores(count, self.swing)
        self.adjusted = AdjustedScores(count, self.swing)
        self.worth, self.luck = Worth(count), LuckAdjusted(count)
        self.comparison = Comparison(run.settings) if run.settings.stop else None
        estimators: list[Ratings | Scores | AdjustedScores] = [self.ratings, self.scores]
        estimators += [self.adjusted] * (run.game.ranked_by == "score")

        for page in pages(run, self.disqualified):
            self._add_counts(page.sides)
            for estimator in estimators:
                estimator.add(page.blocks)
            if run.settings.luck:
                self.luck.add(page.blocks, page.luck("points"), page.numbers * _SCRAMBLE >> 31 & 1)
            if self.comparison:
                self.comparison.feed(page)
        for estimator in estimators:
            estimator.fit()
        for page in pages(run, self.disqualified):
            for estimator in estimators:
                estimator.add_spread(page.blocks)
            bots = page.sides["bot"].astype(np.intp)
            self.worth.add(page.blocks, bots, page.sides["counted_score"] - self.scores.means[bots])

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
