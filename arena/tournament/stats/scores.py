"""Mean scores have intervals that treat each block as one cluster, with the sandwich variance that `elo` cites."""

import numpy as np

from arena.tournament.stats.blocks import Blocks, Floats, add_outer, pair_matrix, sum_by
from arena.tournament.stats.intervals import Fit, small_sample_factor
from arena.tournament.stats.misfit import REFITS, Misfit, Residuals
from arena.tournament.stats.schedule import PlayedSchedule

FEWEST_BLOCKS = 30
BLOCKS_PER_SQUARED_SKEW = 25
"""An interval needs about 25 × skew² blocks.

See Cochran, "Sampling Techniques" (1977), and Sugden, Smith and Jones, "Cochran's Rule for Simple Random Sampling"
(2000).
"""
USUAL_SATURATION = 4
"""Until the results show otherwise, a table's misfit is taken to be the noise of so many blocks."""
_RIDGE = 1e-10


class Scores:
    """Scores take the same two passes as `Ratings`."""

    def __init__(self, schedule: PlayedSchedule, swing: float) -> None:
        self._schedule = schedule
        self._swing = swing
        self._cubes = np.zeros(schedule.bots)
        self._spread = np.zeros((schedule.bots, schedule.bots))

    def fit(self) -> None:
        tables = self._schedule.tables
        self._sides, total, self._blocks = (
            sum_by(tables.sums.bots, values, self._schedule.bots)
            for values in (tables.sums.sides, tables.sums.score, tables.counted)
        )
        self.means = total / np.maximum(self._sides, 1)

    def so_far(self) -> Floats:
        """Return the means without intervals. A bot that has not played gets NaN."""
        self.fit()
        return np.where(self._sides > 0, self.means, np.nan)

    def add_spread(self, blocks: Blocks) -> None:
        influence = (blocks.score - blocks.sides * self.means[blocks.bots]) / np.maximum(self._sides, 1)[blocks.bots]
        add_outer(self._spread, blocks.bots, influence)
        self._cubes += sum_by(blocks.bots, influence**3, self._schedule.bots)

    def result(self) -> Fit:
        return Fit.normal(self.means, self._spread * small_sample_factor(self._blocks), self._blocks, self._swing)

    def provisional(self, bot: int) -> bool:
        """Say whether a bot has too few blocks, given how skewed its scores are, to trust its interval."""
        too_skewed = BLOCKS_PER_SQUARED_SKEW * self._cubes[bot] ** 2 > self._spread[bot, bot] ** 3 + 1e-60
        return bool(self._blocks[bot] < FEWEST_BLOCKS or too_skewed)


class AdjustedScores:
    """An adjusted score is the mean that a bot would make in a round-robin of its pool, in a zero-sum game.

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
        self._spread = np.zeros((schedule.bots, schedule.bots))
        self.misfit = Misfit()

    def fit(self) -> None:
        self.misfit = Misfit()
        self._fit_scores()
        for _ in range(REFITS * self._schedule.is_clustered()):
            self._fit_misfit()
            self._fit_scores()

    def so_far(self) -> Floats:
        """Return the scores without intervals. A bot that has not played gets NaN."""
        self._fit_scores()
        if self._schedule.is_clustered():
            self._fit_misfit()
        return np.where(self._weights_by_bot > 0, self._centring() @ self._scores, np.nan)

    def add_spread(self, blocks: Blocks) -> None:
        residuals = (blocks.mean_scores - self._expected(blocks)) * (blocks.sides > 0)
        add_outer(self._spread, blocks.bots, residuals * self._block_weights[self._schedule.rows_of(blocks)])

    def result(self) -> Fit:
        schedule = self._schedule
        blocks = schedule.effective_blocks(self._block_weights, schedule.tables.counted)
        information = np.full(self._spread.shape, 1 / (schedule.table_size - 1))
        spread = self._spread * small_sample_factor(blocks) + self.misfit.spread(schedule, information)
        centring = self._centring()
        bread = centring @ np.linalg.inv(self._equations)
        fit = Fit.normal(centring @ self._scores, bread @ spread @ bread.T, blocks, self._swing)
        return fit.holding(self._reference)

    def _fit_scores(self) -> None:
        schedule = self._schedule
        count = self._schedule.bots
        sums, blocks, counted, *_ = schedule.tables
        weights = self.misfit.block_weights(blocks) * blocks * (counted > 0)
        self._block_weights = weights / np.maximum(counted, 1)
        self._weights_by_bot = own = sum_by(sums.bots, weights, count)
        firsts, seconds = sums.pairs
        against = pair_matrix(count, sums, weights[:, firsts], weights[:, seconds]) / (schedule.table_size - 1)
        # The unknowns are the adjusted scores. The level is their mean, and a rating is a fixed share of one.
        same = schedule.same_pool()
        sizes = np.maximum(same.sum(1), 1)[:, None]
        self._to_level = same / sizes
        self._to_rating = 1 - 1 / sizes[:, 0]
        self._equations = own[:, None] * self._to_level + (np.diag(own) - against) * self._to_rating
        self._equations += _RIDGE * max(own.max(), 1) * np.eye(count)
        self._scores = np.linalg.solve(self._equations, sum_by(sums.bots, weights * sums.mean_scores, count))

    def _fit_misfit(self) -> None:
        sums, _, counted, _, squares = self._schedule.tables
        means = sums.mean_scores
        residuals = Residuals((means - self._expected(sums)) * (counted > 0), squares - counted * means**2)
        self.misfit = Misfit.of(self._schedule, residuals, USUAL_SATURATION)

    def _expected(self, blocks: Blocks) -> Floats:
        ratings = (self._to_rating * self._scores)[blocks.bots]
        opponents = (ratings.sum(1, keepdims=True) - ratings) / (blocks.bots.shape[1] - 1)
        return np.asarray((self._to_level @ self._scores)[blocks.bots] + ratings - opponents)

    def _centring(self) -> Floats:
        centring = np.eye(self._schedule.bots)
        if self._reference is not None:
            centring[:, self._reference] -= self._schedule.same_pool()[self._reference]
        return centring
