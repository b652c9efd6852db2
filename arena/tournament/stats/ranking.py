"""A ranking puts the bots in order by one fit, and says which leads are real and which places each bot may hold.

Among many bots, some lead would pass a test at 95% by chance alone. So all pairs are tested together by the method of
Holm, "A Simple Sequentially Rejective Multiple Test Procedure" (1979), which calls any lead real by mistake in at most
5% of all rankings. The ranges of places follow as in Holm, "Confidence Intervals for Ranks" (2013).
"""

from collections.abc import Sequence
from statistics import NormalDist

import numpy as np
from numpy.typing import NDArray

from arena.tournament.stats.intervals import Fit, quantiles

ERROR_RATE = 0.05


class Ranking:
    def __init__(self, fit: Fit, pools: Sequence[Sequence[int]], unplaced: Sequence[int] = ()) -> None:
        """Rank each pool by itself. The `unplaced` bots are put in order with the others, but compete for no place."""
        self.fit = fit
        keys = np.nan_to_num(-fit.values.round(6), nan=np.inf)
        self.pools = [sorted(pool, key=keys.__getitem__) for pool in pools]
        """Each pool has its best bot first."""
        self.placed = [[bot for bot in pool if bot not in unplaced] for pool in self.pools]
        self._rivals = np.zeros(fit.margins.shape, dtype=bool)
        for pool in self.placed:
            self._rivals[np.ix_(pool, pool)] = np.triu(np.ones((len(pool),) * 2, dtype=bool), 1)
        self.real = _real_leads(fit, self._rivals)
        """`real[a, b]` says that bot a is surely better than bot b."""
        for pool in self.placed:
            for bot in reversed(pool):  # Whoever is better than a bot is better than all whom that one beats.
                self.real[bot] |= self.real[self.real[bot]].any(0)

    def places(self, bot: int) -> tuple[int, int] | None:
        """Return the best and the worst place that a bot may hold in its pool, or None if it has no place."""
        if not (size := next((len(pool) for pool in self.placed if bot in pool), 0)):
            return None
        return 1 + int(self.real[:, bot].sum()), size - int(self.real[bot].sum())


def _real_leads(fit: Fit, tested: NDArray[np.bool_]) -> NDArray[np.bool_]:
    ones, others = np.nonzero(tested)
    # A lead's own interval lies above zero if this is above 1.
    ratios = np.nan_to_num((fit.values[ones] - fit.values[others]) / np.maximum(fit.margins[ones, others], 1e-12))
    blocks = np.maximum(np.minimum(fit.blocks[ones], fit.blocks[others]), 2)
    degrees = np.floor(blocks) - 1
    # Wallace, "Bounds on Normal Approximations to Student's and the Chi-Square Distributions" (1959), turns t into z.
    z = (8 * degrees + 1) / (8 * degrees + 3) * np.sqrt(degrees * np.log1p((ratios * quantiles(blocks)) ** 2 / degrees))
    passed = np.zeros(len(ratios), dtype=bool)
    while left := len(passed) - int(passed.sum()):
        least_z = NormalDist().inv_cdf(1 - ERROR_RATE / 2 / left) if left > 1 else 0
        if not (more := (ratios > 1) & (z > least_z) & ~passed).any():
            break
        passed |= more
    real = np.zeros(tested.shape, dtype=bool)
    real[ones, others] = passed
    return real
