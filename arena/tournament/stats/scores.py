"""Estimators of mean scores, with the sandwich covariance that `elo` cites. Each block is one cluster."""

import numpy as np

from arena.tournament.stats.blocks import Blocks, Floats, add_outer, pair_matrix, sum_by
from arena.tournament.stats.intervals import Fit, small_sample_factor
from arena.tournament.stats.lack_of_fit import REFITS, LackOfFit, Residuals
from arena.tournament.stats.schedule import PlayedSchedule

MIN_BLOCKS = 30
BLOCKS_PER_SQUARED_SKEW = 25
"""An interval needs about 25 × skew² blocks.

See Cochran, "Sampling Techniques" (1977), and Sugden, Smith and Jones, "Cochran's Rule for Simple Random Sampling"
(2000).
"""
PRIOR_SATURATION_BLOCKS = 4
"""The `LackOfFit.saturation` that is assumed until the results show otherwise."""
_RIDGE = 1e-10


class Scores:
    """The estimator of plain mean scores. It takes the same two passes as `Ratings`."""

    def __init__(self, schedule: PlayedSchedule, swing: float) -> None:
        self._schedule = schedule
        self._swing = swing
        self._cubes = np.zeros(schedule.bots)
        """The sum of the cubed influences, from which the skewness comes."""
        self._meat = np.zeros((schedule.bots, schedule.bots))

    def fit(self) -> None:
        tables = self._schedule.tables
        bots = tables.sums.bots
        count = self._schedule.bots
        self._sides = sum_by(bots, tables.sums.sides, count)
        self._blocks = sum_by(bots, tables.counted, count)
        total = sum_by(bots, tables.sums.score, count)
        self.means = total / np.maximum(self._sides, 1)

    def point_estimates(self) -> Floats:
        """Return the means without intervals. A bot that has not played gets NaN."""
        self.fit()
        return np.where(self._sides > 0, self.means, np.nan)

    def add_residuals(self, blocks: Blocks) -> None:
        influence = (blocks.score - blocks.sides * self.means[blocks.bots]) / np.maximum(self._sides, 1)[blocks.bots]
        add_outer(self._meat, blocks.bots, influence)
        self._cubes += sum_by(blocks.bots, influence**3, self._schedule.bots)

    def result(self) -> Fit:
        return Fit.normal(self.means, self._meat * small_sample_factor(self._blocks), self._blocks, self._swing)

    def provisional(self, bot: int) -> bool:
        """Return whether a bot has too few blocks, given how skewed its scores are, to trust its interval."""
        too_skewed = BLOCKS_PER_SQUARED_SKEW * self._cubes[bot] ** 2 > self._meat[bot, bot] ** 3 + 1e-60
        return bool(self._blocks[bot] < MIN_BLOCKS or too_skewed)


class AdjustedScores:
    """The estimator of the mean score that a bot would make in a round-robin of its pool, in a zero-sum game.

    The model is score = level + own rating - mean of the opponents' ratings, which extends to three seats the method of
    Massey, "Statistical Models Applied to the Rating of Sports Teams" (1997). The level is zero but for the penalties
    of forfeits. Each bot's weighted residuals are made to sum to zero, so an even schedule gives the plain means
    whether or not the model holds. It takes the same two passes as `Ratings`.
    """

    def __init__(self, schedule: PlayedSchedule, swing: float, reference: int | None = None) -> None:
        """With a `reference`, estimate each bot's lead over that one."""
        self._schedule = schedule
        self._swing = swing
        self._reference = reference
        self._meat = np.zeros((schedule.bots, schedule.bots))
        self.lack_of_fit = LackOfFit()

    def fit(self) -> None:
        self.lack_of_fit = LackOfFit()
        self._fit_scores()
        if self._schedule.is_unbalanced():
            for _ in range(REFITS):
                self._estimate_lack_of_fit()
                self._fit_scores()

    def point_estimates(self) -> Floats:
        """Return the scores without intervals. A bot that has not played gets NaN."""
        self._fit_scores()
        if self._schedule.is_unbalanced():
            self._estimate_lack_of_fit()
        return np.where(self._weights_by_bot > 0, self._centring() @ self._scores, np.nan)

    def add_residuals(self, blocks: Blocks) -> None:
        residuals = (blocks.mean_scores - self._fitted(blocks)) * (blocks.sides > 0)
        add_outer(self._meat, blocks.bots, residuals * self._block_weights[self._schedule.rows_of(blocks)])

    def result(self) -> Fit:
        schedule = self._schedule
        blocks = schedule.effective_blocks(self._block_weights, schedule.tables.counted)
        information = np.full(self._meat.shape, 1 / (schedule.table_size - 1))
        meat = self._meat * small_sample_factor(blocks) + self.lack_of_fit.added_covariance(schedule, information)
        centring = self._centring()
        bread = centring @ np.linalg.inv(self._normal_equations)
        fit = Fit.normal(centring @ self._scores, bread @ meat @ bread.T, blocks, self._swing)
        return fit.with_reference(self._reference)

    def _fit_scores(self) -> None:
        schedule = self._schedule
        count = self._schedule.bots
        sums, blocks, counted, *_ = schedule.tables
        weights = self.lack_of_fit.block_weights(blocks) * blocks * (counted > 0)
        self._block_weights = weights / np.maximum(counted, 1)
        own = sum_by(sums.bots, weights, count)
        self._weights_by_bot = own
        firsts, seconds = sums.pairs
        against = pair_matrix(count, sums, weights[:, firsts], weights[:, seconds]) / (schedule.table_size - 1)
        # The unknowns are the adjusted scores. The level is their mean, and a rating is a fixed share of one.
        same = schedule.same_pool()
        sizes = np.maximum(same.sum(1), 1)[:, None]
        self._to_level = same / sizes
        self._to_rating = 1 - 1 / sizes[:, 0]
        self._normal_equations = own[:, None] * self._to_level + (np.diag(own) - against) * self._to_rating
        self._normal_equations += _RIDGE * max(own.max(), 1) * np.eye(count)
        self._scores = np.linalg.solve(self._normal_equations, sum_by(sums.bots, weights * sums.mean_scores, count))

    def _estimate_lack_of_fit(self) -> None:
        sums, _, counted, _, squares = self._schedule.tables
        means = sums.mean_scores
        residuals = Residuals((means - self._fitted(sums)) * (counted > 0), squares - counted * means**2)
        self.lack_of_fit = LackOfFit.of(self._schedule, residuals, PRIOR_SATURATION_BLOCKS)

    def _fitted(self, blocks: Blocks) -> Floats:
        ratings = (self._to_rating * self._scores)[blocks.bots]
        opponents = (ratings.sum(1, keepdims=True) - ratings) / (blocks.bots.shape[1] - 1)
        return np.asarray((self._to_level @ self._scores)[blocks.bots] + ratings - opponents)

    def _centring(self) -> Floats:
        centring = np.eye(self._schedule.bots)
        if self._reference is not None:
            centring[:, self._reference] -= self._schedule.same_pool()[self._reference]
        return centring
