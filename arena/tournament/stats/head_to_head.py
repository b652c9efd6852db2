"""Head-to-head estimates: two bots measured on the blocks that they played together, with no model."""

import numpy as np

from arena.tournament.stats.blocks import Blocks, Floats, add_at, add_outer, pair_matrix
from arena.tournament.stats.elo import logistic, logit
from arena.tournament.stats.intervals import Estimate, Fit, clopper_pearson_bound, interval, small_sample_factor
from arena.tournament.stats.schedule import PlayedSchedule


class HeadToHead:
    """The head-to-head estimator, with the two passes of `Ratings`. Matrices are indexed by bot, then opponent."""

    def __init__(self, schedule: PlayedSchedule, swing: float) -> None:
        self._schedule = schedule
        self._swing = swing
        # The sums over blocks of squared residuals, from which the cluster-robust variances come.
        self._share_squares = np.zeros((schedule.bots, schedule.bots))
        self._gap_squares = np.zeros((schedule.bots, schedule.bots))
        self._leads_meat = np.zeros((schedule.bots, schedule.bots))

    def fit(self) -> None:
        tables = self._schedule.tables
        count = self._schedule.bots
        sums = tables.sums
        firsts, seconds = sums.pairs
        self.blocks = self._schedule.meetings()
        points = pair_matrix(count, sums, sums.points, sums.weight - sums.points)
        self._weight = points + points.T
        self._shares = points / np.where(self._weight > 0, self._weight, 1)
        # As in the standings, a block with a forfeit counts in the mean score of the forfeiter alone.
        self._sides = pair_matrix(count, sums, sums.sides[:, firsts], sums.sides[:, seconds])
        scores = pair_matrix(count, sums, sums.score[:, firsts], sums.score[:, seconds])
        counted = pair_matrix(count, sums, tables.counted[:, firsts], tables.counted[:, seconds])
        self._means = scores / np.maximum(self._sides, 1)
        self._counted = np.minimum(counted, counted.T)

    def add_residuals(self, blocks: Blocks) -> None:
        firsts, seconds = blocks.pairs
        first = blocks.bots[:, firsts]
        second = blocks.bots[:, seconds]
        residuals = blocks.points - blocks.weight * self._shares[first, second]
        add_at(self._share_squares, first, second, residuals**2)
        influence = self._influence(blocks, firsts, seconds) - self._influence(blocks, seconds, firsts)
        add_at(self._gap_squares, first, second, influence**2)
        if self._schedule.is_gauntlet:  # The first bot is the first of each block, so its pairs come first.
            add_outer(self._leads_meat, blocks.bots[:, 1:], influence[:, : blocks.bots.shape[1] - 1])

    def share(self, one: int, other: int) -> Estimate:
        """Return the share of the results between these two bots that the first won."""
        share = float(self._shares[one, other])
        blocks = self.blocks[one, other]
        if not blocks:
            return Estimate()
        if share in (0, 1):
            bound = clopper_pearson_bound(blocks)
            return Estimate(share, bound, 1.0) if share else Estimate(share, 0.0, 1 - bound)
        squares = self._share_squares[min(one, other), max(one, other)] * blocks / max(blocks - 1, 1)
        # The interval is made on the logit scale, by the delta method, so that it stays between 0 and 1.
        variance = max(squares / (self._weight[one, other] * share * (1 - share)) ** 2, (2 / blocks) ** 2)
        _, *logit_bounds = interval(logit(share), variance, blocks)
        low, high = (None if bound is None else float(logistic(np.array(bound))) for bound in logit_bounds)
        return Estimate(share, low, high)

    def score_gap(self, one: int, other: int) -> Estimate:
        """Return the lead of one bot over the other in mean score."""
        if not (blocks := self._counted[one, other]):
            return Estimate()
        variance = self._gap_squares[min(one, other), max(one, other)] * blocks / max(blocks - 1, 1)
        gap = self._means[one, other] - self._means[other, one]
        return interval(gap, max(variance, (self._swing / blocks) ** 2), blocks)

    def point_estimates(self) -> Floats:
        """Return the values of `leads`, which needs no `add_residuals`."""
        self.fit()
        return self.leads().values

    def leads(self) -> Fit:
        """Return each bot's lead in mean score over the first bot of a gauntlet, whom all have met alike."""
        blocks = self._counted[0].copy()
        blocks[0] = blocks.sum()
        covariance = self._leads_meat * small_sample_factor(blocks)
        fit = Fit.normal(self._means[:, 0] - self._means[0], covariance, blocks, self._swing)
        return fit._replace(below=fit.margins[:, 0], above=fit.margins[0]).with_reference(0)

    def _influence(self, blocks: Blocks, own: list[int], others: list[int]) -> Floats:
        """Return each block's influence on the mean score of the bots in the columns `own` against the `others`."""
        pairs = blocks.bots[:, own], blocks.bots[:, others]
        residuals = blocks.score[:, own] - blocks.sides[:, own] * self._means[pairs]
        return np.asarray(residuals / np.maximum(self._sides[pairs], 1))
