"""Lack of fit: the part of a table's expected results that the ratings do not explain. The docs call it the misfit.

A rating is meant for a balanced schedule, where these errors cancel. On an unbalanced one they do not, however many
blocks are played. So they are treated as random effects, like the heterogeneity of a meta-analysis: a table's weight
levels off once its sampling noise is smaller than the usual lack of fit, and any remaining imbalance widens the
intervals.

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
"""The number of times that the lack of fit and the ratings, which depend on each other, are fitted in turn."""
PRIOR_BLOCKS = 10
"""The weight, in blocks, of the pooled variance in the estimate of one table's variance."""
_UPPER_BOUND_Z = 1.28
"""The normal quantile for an upper bound with 90% confidence."""


class Residuals(NamedTuple):
    """The standardised residuals of one block's result, summarised by table and bot."""

    mean: Floats
    """The mean result less the fitted one."""
    sum_of_squares: Floats
    """The sum over the blocks of their squared distances from that mean."""


class LackOfFit(NamedTuple):
    variance: float = 0.0
    """The between-table variance τ², in the units of `Residuals`, summed over a table's bots."""
    saturation: float = math.inf
    """The number of blocks at which the sampling variance of a table's mean falls to τ²."""

    @classmethod
    def of(cls, schedule: PlayedSchedule, residuals: Residuals, prior_saturation: float) -> "LackOfFit":
        """Estimate the lack of fit. Few tables can hardly show it, so the prior is kept until they rule it out."""
        blocks = schedule.tables.blocks[:, 0]
        within_squares = residuals.sum_of_squares.sum(1)
        if not len(blocks) or blocks.max() < 2 or within_squares.sum() < 1e-9:
            return cls()
        pooled_variance = within_squares.sum() / (blocks - 1).sum()
        sampling_variances = (within_squares + PRIOR_BLOCKS * pooled_variance) / (blocks - 1 + PRIOR_BLOCKS) / blocks
        table_degrees = schedule.table_size - 1
        degrees = table_degrees * len(blocks) - sum(len(pool) - 1 for pool in schedule.pools())
        variance = pooled_variance / prior_saturation
        if degrees > 0:
            squares = table_degrees * (residuals.mean**2).sum(1)
            # Wilson and Hilferty's approximation gives the lower quantile of chi-squared.
            quantile = degrees * (1 - 2 / (9 * degrees) - _UPPER_BOUND_Z * math.sqrt(2 / (9 * degrees))) ** 3
            upper_bound = _paule_mandel(squares, sampling_variances, quantile)
            estimate = _paule_mandel(squares, sampling_variances, degrees)
            variance = min(upper_bound, variance + 2 * estimate)
        return cls(variance, pooled_variance / variance) if variance else cls()

    def block_weights(self, blocks: Floats) -> Floats:
        """Return the weight of one block of each table, given how many each has played. The mean weight is 1."""
        weights = 1 / (1 + blocks / self.saturation)
        return np.asarray(weights * blocks.sum() / max((weights * blocks).sum(), 1e-12))

    def added_covariance(self, schedule: PlayedSchedule, information: Floats) -> Floats:
        """Return what the random effects add to the covariance of the bots' weighted sums of residuals.

        A bot's effects sum to zero over all possible tables. So only the distance of a table's weight from the bot's
        mean weight matters, also at the tables that were never played. `information` is that of one block, by pair.
        """
        if not self.variance:
            return np.zeros_like(information)
        tables = schedule.tables
        weights = self.block_weights(tables.blocks) * tables.blocks
        total = pair_matrix(schedule.bots, tables.sums, weights, weights)
        squares = pair_matrix(schedule.bots, tables.sums, weights**2, weights**2)
        same = schedule.same_pool()
        information = information * (same & ~np.eye(schedule.bots, dtype=bool))
        tables_per_pair = np.maximum(same.sum(1) - 2, 1) if schedule.table_size == 3 else np.ones(schedule.bots)
        mean = (information * total).sum(1) / np.maximum(tables_per_pair * information.sum(1), 1e-12)
        diagonal = information * (squares - 2 * mean[:, None] * total + (tables_per_pair * mean**2)[:, None])
        off_diagonal = information * (squares - (mean[:, None] + mean) * total + np.outer(tables_per_pair * mean, mean))
        return np.asarray((np.diag(diagonal.sum(1)) - off_diagonal) * self.variance / schedule.table_size)


def _paule_mandel(squares: Floats, sampling_variances: Floats, target: float) -> float:
    """Return the τ² at which the Q statistic, Σ squares / (sampling variance + τ²), falls to `target`, or 0."""
    variance = 0.0
    for _ in range(50):
        standardised = squares / (sampling_variances + variance)
        if (total := standardised.sum()) <= 1.001 * target:
            break
        # Newton's method on the reciprocal, which is nearly linear in the variance.
        variance += total * (total / target - 1) / (standardised / (sampling_variances + variance)).sum()
    return float(variance)
