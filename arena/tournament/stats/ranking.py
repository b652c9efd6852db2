"""The order of the bots under one fit, the leads that are significant, and the places that each bot may hold.

Among many bots, some lead would pass a test at 95% by chance alone. So all pairs are tested together by the method of
Holm, "A Simple Sequentially Rejective Multiple Test Procedure" (1979), which holds the family-wise error rate to 5%.
The ranges of places follow as in Holm, "Confidence Intervals for Ranks" (2013).
"""

from collections.abc import Sequence
from statistics import NormalDist

import numpy as np
from numpy.typing import NDArray

from arena.tournament.stats.intervals import Fit, t_quantiles

ERROR_RATE = 0.05


class Ranking:
    def __init__(
        self, fit: Fit, pools: Sequence[Sequence[int]], unplaced: Sequence[int] = (), rankings: int = 1
    ) -> None:
        """Rank each pool by itself. The `unplaced` bots are put in order with the others, but compete for no place.

        Where several `rankings` must all hold at once, they share the error rate.
        """
        self.fit = fit
        keys = np.nan_to_num(-fit.values.round(6), nan=np.inf)
        self.pools = [sorted(pool, key=keys.__getitem__) for pool in pools]
        """The bots of each pool, best first."""
        self.placed = [[bot for bot in pool if bot not in unplaced] for pool in self.pools]
        tested = np.zeros(fit.margins.shape, dtype=bool)
        for pool in self.placed:
            tested[np.ix_(pool, pool)] = np.triu(np.ones((len(pool), len(pool)), dtype=bool), 1)
        self.real = _significant_leads(fit, tested, rankings)
        """`real[a, b]` is True if bot a is significantly better than bot b."""
        for pool in self.placed:
            for bot in reversed(pool):  # Take the transitive closure, from the bottom up.
                self.real[bot] |= self.real[self.real[bot]].any(0)

    def places(self, bot: int) -> tuple[int, int] | None:
        """Return the best and the worst place that a bot may hold in its pool, or None if it has no place."""
        pool = next((pool for pool in self.placed if bot in pool), None)
        if pool is None:
            return None
        return 1 + int(self.real[:, bot].sum()), len(pool) - int(self.real[bot].sum())


def _significant_leads(fit: Fit, tested: NDArray[np.bool_], rankings: int) -> NDArray[np.bool_]:
    """Apply Holm's step-down procedure to the lead of a over b, wherever `tested[a, b]` is set."""
    ones, others = np.nonzero(tested)
    # A lead's own interval lies above zero if this is above 1.
    ratios = np.nan_to_num((fit.values[ones] - fit.values[others]) / np.maximum(fit.margins[ones, others], 1e-12))
    blocks = np.maximum(np.minimum(fit.blocks[ones], fit.blocks[others]), 2)
    degrees = np.floor(blocks) - 1
    # Wallace, "Bounds on Normal Approximations to Student's and the Chi-Square Distributions" (1959), turns t into z.
    t = ratios * t_quantiles(blocks)
    z = (8 * degrees + 1) / (8 * degrees + 3) * np.sqrt(degrees * np.log1p(t**2 / degrees))
    passed = np.zeros(len(ratios), dtype=bool)
    while remaining := len(passed) - int(passed.sum()):
        tests = remaining * rankings
        critical_z = NormalDist().inv_cdf(1 - ERROR_RATE / 2 / tests) if tests > 1 else 0
        newly_passed = (ratios > 1) & (z > critical_z) & ~passed
        if not newly_passed.any():
            break
        passed |= newly_passed
    real = np.zeros(tested.shape, dtype=bool)
    real[ones, others] = passed
    return real
