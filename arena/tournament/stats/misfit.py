"""No single rating explains all of a bot's results. What is left over at each table is that table's misfit.

A figure is meant for an even schedule, where the misfits cancel. On an uneven one they do not, however many blocks are
played. So they are treated as random effects, as in a meta-analysis: a table's weight levels off once its noise is
smaller than the usual misfit, and whatever unevenness remains widens the intervals.

Their variance comes from the equation of Paule and Mandel, "Consensus Values and Weighting Factors" (1982), and its
upper bound from Viechtbauer, "Confidence Intervals for the Amount of Heterogeneity in Meta-Analysis" (2007). How the
two are combined is our own heuristic.
"""

import math
from typing import NamedTuple

import numpy as np

from arena.tournament.stats.blocks import Floats, pair_matrix
from arena.tournament.stats.schedule import PlayedSchedule

REFITS = 3
"""The misfit and the figures depend on each other, and are fitted in turn this many times."""
PRIOR_BLOCKS = 10
"""A table's own scatter counts for more than the usual scatter once it has played this many blocks."""
_UPPER_BOUND_Z = 1.28
"""The upper bound has 90% confidence."""


class Residuals(NamedTuple):
    """Each array is by table and bot, and describes the bot's result in one block, in the model's standard units."""

    mean: Floats
    """The mean result lies this far from the fitted one."""
    scatter: Floats
    """This is the sum over the blocks of their squared distances from the mean."""


class Misfit(NamedTuple):
    variance: float = 0.0
    """A table's misfit has this variance, in the units of `Residuals`, summed over its bots."""
    saturation: float = math.inf
    """After so many blocks, a table's noise is as large as its misfit."""

    @classmethod
    def of(cls, schedule: PlayedSchedule, residuals: Residuals, usual_saturation: float) -> "Misfit":
        """Estimate the misfit. Few tables can hardly show it, so the usual one is assumed until they rule that out."""
        blocks = schedule.tables.blocks[:, 0]
        scatter = residuals.scatter.sum(1)
        if not len(blocks) or blocks.max() < 2 or scatter.sum() < 1e-9:
            return cls()
        noise = scatter.sum() / (blocks - 1).sum()
        errors = (scatter + PRIOR_BLOCKS * noise) / (blocks - 1 + PRIOR_BLOCKS) / blocks
        free = schedule.table_size - 1
        degrees = free * len(blocks) - sum(len(pool) - 1 for pool in schedule.pools())
        variance = noise / usual_saturation
        if degrees > 0:
            squares = free * (residuals.mean**2).sum(1)
            # Wilson and Hilferty's approximation gives the lower quantile of chi-squared.
            lowest = degrees * (1 - 2 / (9 * degrees) - _UPPER_BOUND_Z * math.sqrt(2 / (9 * degrees))) ** 3
            variance = min(_explaining(squares, errors, lowest), variance + 2 * _explaining(squares, errors, degrees))
        return cls(variance, noise / variance) if variance else cls()

    def block_weights(self, blocks: Floats) -> Floats:
        """Return the weight of one block of each table, given how many each has played. The mean weight is 1."""
        weights = 1 / (1 + blocks / self.saturation)
        return np.asarray(weights * blocks.sum() / max((weights * blocks).sum(), 1e-12))

    def spread(self, schedule: PlayedSchedule, information: Floats) -> Floats:
        """Return what the misfits add to the covariance of the bots' weighted sums of residuals.

        A bot's misfits sum to zero over all possible tables. So only the distance of a table's weight from the bot's
        mean weight matters, also at the tables that were never played. `information` is that of one block, by pair.
        """
        if not self.variance:
            return np.zeros_like(information)
        tables = schedule.tables
        weights = self.block_weights(tables.blocks) * tables.blocks
        total, squares = (pair_matrix(schedule.bots, tables.sums, weights**power, weights**power) for power in (1, 2))
        same = schedule.same_pool()
        information = information * (same & ~np.eye(schedule.bots, dtype=bool))
        possible = np.maximum(same.sum(1) - 2, 1) if schedule.table_size == 3 else np.ones(schedule.bots)
        mean = (information * total).sum(1) / np.maximum(possible * information.sum(1), 1e-12)
        own = information * (squares - 2 * mean[:, None] * total + (possible * mean**2)[:, None])
        shared = information * (squares - (mean[:, None] + mean) * total + np.outer(possible * mean, mean))
        return np.asarray((np.diag(own.sum(1)) - shared) * self.variance / schedule.table_size)


def _explaining(squares: Floats, errors: Floats, target: float) -> float:
    """Return the variance that must join the errors for the standardised squares to sum to the target, or 0."""
    variance = 0.0
    for _ in range(50):
        standardised = squares / (errors + variance)
        if (total := standardised.sum()) <= 1.001 * target:
            break
        # Newton's method on the reciprocal, which is nearly linear in the variance.
        variance += total * (total / target - 1) / (standardised / (errors + variance)).sum()
    return float(variance)
