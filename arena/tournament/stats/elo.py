"""Elo ratings from a Bradley-Terry fit, with a sandwich covariance that treats each block as one cluster.

The model is from Bradley and Terry, "Rank Analysis of Incomplete Block Designs: I. The Method of Paired Comparisons"
(1952). The sandwich variance is from Liang and Zeger, "Longitudinal Data Analysis Using Generalized Linear Models"
(1986). The prior and the floors under the variances are our own heuristics.
"""

import math

import numpy as np

from arena.tournament.stats.blocks import Blocks, Floats, add_outer, pair_matrix, sum_by
from arena.tournament.stats.intervals import Fit, clopper_pearson_bound, small_sample_factor
from arena.tournament.stats.lack_of_fit import REFITS, LackOfFit, Residuals
from arena.tournament.stats.schedule import PlayedSchedule

ELO_PER_LOGIT = 400 / math.log(10)
MEAN_ELO = 1500
PRIOR_SATURATION_BLOCKS = 100
"""The `LackOfFit.saturation` that is assumed until the results show otherwise. It amounts to about 25 Elo."""


def logistic(logits: Floats) -> Floats:
    return np.asarray(0.5 + 0.5 * np.tanh(logits / 2))


def logit(share: float) -> float:
    return math.log(share / (1 - share))


class Ratings:
    """The Elo estimator. It takes two passes: add every block to the schedule, `fit`, then `add_residuals` for each.

    In a gauntlet only the results against the first bot count. The others' results against each other come from tables
    that it never plays itself.
    """

    def __init__(self, schedule: PlayedSchedule, reference: int | None = None) -> None:
        """Centre the ratings on an average of 1500, or hold the `reference` bot at 1500."""
        self._schedule = schedule
        self._reference = reference
        self._count = schedule.bots
        self._strength = np.zeros(self._count)
        """Each bot's Bradley-Terry parameter, in logits."""
        self._score_sum = np.zeros(self._count)
        """The sum over blocks of the score, which here means the gradient of the log-likelihood."""
        self._meat = np.zeros((self._count, self._count))
        """The middle of the sandwich: the sum of the outer products of the blocks' scores."""
        self.lack_of_fit = LackOfFit()

    def fit(self) -> None:
        self.lack_of_fit = LackOfFit()
        self._fit_strengths(1e-10)
        if self._schedule.is_unbalanced():
            for _ in range(REFITS):
                self._estimate_lack_of_fit()
                self._fit_strengths(1e-10)

    def point_estimates(self) -> Floats:
        """Return the ratings without intervals, which needs no `add_residuals`. A bot that has not played gets NaN."""
        self._fit_strengths(1e-3)  # Newton's method leaves an error of about the square of its last step.
        if self._schedule.is_unbalanced():
            self._estimate_lack_of_fit()
        return np.where(self._weight.any(1), MEAN_ELO + ELO_PER_LOGIT * (self._centring() @ self._strength), np.nan)

    def add_residuals(self, blocks: Blocks) -> None:
        """Add the blocks' residuals from the fitted model to the sandwich."""
        residuals = self._residuals(blocks) * self._pair_weights[self._schedule.rows_of(blocks)]
        scores = blocks.by_bot(residuals, -residuals)
        add_outer(self._meat, blocks.bots, scores)
        self._score_sum += sum_by(blocks.bots, scores, self._count)

    def result(self) -> Fit:
        schedule = self._schedule
        tables = schedule.tables
        blocks = schedule.effective_blocks(self.lack_of_fit.block_weights(tables.blocks), tables.blocks)
        probabilities = self._win_probabilities()
        centred = self._meat - np.outer(self._score_sum, self._score_sum) / max(tables.blocks.sum(), 1)
        meat = centred * small_sample_factor(blocks)

        # Blocks that all end level do not prove equality: allow for one that was won outright.
        information = (self._weight * probabilities * probabilities.T).sum(1)
        variance_floor = (2 * information / np.maximum(blocks, 1)) ** 2
        meat += np.diag(np.maximum(2 * variance_floor - np.diag(meat), 0) * (np.diag(meat) < variance_floor))

        pair_weight = tables.sums.weight[:, 0].sum() / max(tables.blocks.sum(), 1)
        meat += self.lack_of_fit.added_covariance(schedule, pair_weight * probabilities * probabilities.T)

        centring = ELO_PER_LOGIT * self._centring()
        bread = centring @ np.linalg.inv(self._hessian(probabilities))
        covariance = bread @ (meat + self._prior_hessian()) @ bread.T
        fit = Fit.normal(MEAN_ELO + centring @ self._strength, covariance, blocks, swing=2 * ELO_PER_LOGIT)
        return self._with_perfect_scores(fit).with_reference(self._reference)

    def _fit_strengths(self, tolerance: float) -> None:
        """Fit the strengths by Newton's method. The prior is one draw for each bot against an imaginary one at 0."""
        sums, blocks, *_ = self._schedule.tables
        is_counted = sums.bots[:, sums.pairs[0]] == 0 if self._schedule.is_gauntlet else np.ones(sums.weight.shape)
        weights = self.lack_of_fit.block_weights(blocks) * is_counted
        self._pair_weights = weights
        # These are indexed by two bots: `_points[a, b]` is what a won from b.
        self._points = pair_matrix(self._count, sums, weights * sums.points, weights * (sums.weight - sums.points))
        self._weight = self._points + self._points.T
        for _ in range(200):
            probabilities = self._win_probabilities()
            expected = (self._weight * probabilities).sum(1) + logistic(self._strength)
            gradient = self._points.sum(1) + 0.5 - expected
            step = np.linalg.solve(self._hessian(probabilities), gradient)
            step_size = np.abs(step).max()
            self._strength += step / max(step_size, 1)  # No strength moves by more than one logit at a time.
            if step_size < tolerance:
                break

    def _estimate_lack_of_fit(self) -> None:
        sums, blocks, _, won_squares, _ = self._schedule.tables
        probabilities = self._pair_probabilities(sums)
        pair_information = sums.weight / blocks * probabilities * (1 - probabilities)
        information = sums.by_bot(pair_information, pair_information)
        residuals = self._residuals(sums)
        pearson_residuals = sums.by_bot(residuals, -residuals) / blocks / np.sqrt(information)
        won = sums.by_bot(sums.points, sums.weight - sums.points)
        sum_of_squares = won_squares - won**2 / blocks
        standardised = Residuals(pearson_residuals, sum_of_squares / information)
        self.lack_of_fit = LackOfFit.of(self._schedule, standardised, PRIOR_SATURATION_BLOCKS)

    def _pair_probabilities(self, blocks: Blocks) -> Floats:
        first, second = (self._strength[blocks.bots[:, columns]] for columns in blocks.pairs)
        return logistic(first - second)

    def _residuals(self, blocks: Blocks) -> Floats:
        return blocks.points - blocks.weight * self._pair_probabilities(blocks)

    def _win_probabilities(self) -> Floats:
        return logistic(self._strength[:, None] - self._strength)

    def _prior_hessian(self) -> Floats:
        return np.diag(logistic(self._strength) * logistic(-self._strength))

    def _hessian(self, probabilities: Floats) -> Floats:
        """Return the Hessian of the negative log-posterior in the strengths."""
        information = self._weight * probabilities * probabilities.T
        return np.asarray(np.diag(information.sum(1)) - information + self._prior_hessian())

    def _centring(self) -> Floats:
        """Return the matrix that subtracts from each strength its pool's mean, or the reference bot's strength."""
        centring = np.eye(self._count)
        for pool in self._schedule.pools():
            centre = [self._reference] if self._reference in pool else pool
            centring[np.ix_(pool, centre)] -= 1 / len(centre)
        return centring

    def _with_perfect_scores(self, fit: Fit) -> Fit:
        """Give a one-sided bound to each bot that won or lost everything, for which the sandwich is too tight."""
        signs = self._points.any(1).astype(int) - self._points.any(0)
        won_all = signs > 0
        lost_all = signs < 0
        slack = np.zeros(self._count)  # The distance in Elo from a perfect bot's rating to its bound.
        for bot in np.flatnonzero(signs).tolist():
            slack[bot] = ELO_PER_LOGIT * self._distance_to_bound(bot, signs[bot], fit.blocks[bot])

        # Unless the two met nobody else, the other end of the gap is uncertain too.
        is_isolated_pair = self._schedule.same_pool().sum(1)[:, None] == 2
        sandwich_margins = np.where(np.isfinite(fit.margins), fit.margins, 0)
        larger_slack = np.maximum.outer(slack * won_all, slack * lost_all)
        summed_slack = np.add.outer(slack * won_all, slack * lost_all)
        bounds = np.where(is_isolated_pair, larger_slack, np.maximum(summed_slack, sandwich_margins))
        margins = np.where(won_all[:, None] | lost_all, bounds, fit.margins)
        margins = np.where(lost_all[:, None] | won_all, np.inf, margins)

        # Centring on a pool's mean takes back 1/n of any change in one strength.
        own_shares = np.zeros(self._count)
        for pool in self._schedule.pools():
            own_shares[pool] = 1 if self._reference in pool else 1 - 1 / len(pool)
        below = np.where(won_all, slack * own_shares, np.where(lost_all, np.inf, fit.below))
        above = np.where(lost_all, slack * own_shares, np.where(won_all, np.inf, fit.above))
        return fit._replace(below=below, above=above, margins=margins)

    def _distance_to_bound(self, bot: int, sign: int, blocks: float) -> float:
        """Bisect for the logits by which a perfect bot can move towards the others before its score is implausible."""
        lowest_points = clopper_pearson_bound(blocks) * self._weight[bot].sum()
        leads = sign * (self._strength[bot] - self._strength)
        low = 0.0
        high = 100.0
        for _ in range(50):
            middle = (low + high) / 2
            if self._weight[bot] @ logistic(leads - middle) > lowest_points:
                low = middle
            else:
                high = middle
        return low
