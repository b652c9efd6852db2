"""Elo is a Bradley-Terry fit, with sandwich intervals that treat each block as one cluster.

The model is from Bradley and Terry, "Rank Analysis of Incomplete Block Designs: I. The Method of Paired Comparisons"
(1952). The sandwich variance is from Liang and Zeger, "Longitudinal Data Analysis Using Generalized Linear Models"
(1986). The prior and the floors under the variances are our own heuristics.
"""

import math

import numpy as np

from arena.tournament.stats.blocks import Blocks, Floats, add_outer, pair_matrix, sum_by
from arena.tournament.stats.intervals import Fit, perfect_share, small_sample_factor
from arena.tournament.stats.misfit import REFITS, Misfit, Residuals
from arena.tournament.stats.schedule import PlayedSchedule

ELO_PER_LOGIT = 400 / math.log(10)
MEAN_ELO = 1500
USUAL_SATURATION = 100
"""Until the results show otherwise, a pair's misfit is taken to be the noise of so many blocks: about 25 Elo."""


def logistic(logits: Floats) -> Floats:
    return np.asarray(0.5 + 0.5 * np.tanh(logits / 2))


def logit(share: float) -> float:
    return math.log(share / (1 - share))


class Ratings:
    """Ratings take two passes: give every block to the schedule, call `fit`, and give them again to `add_spread`.

    In a gauntlet only the results against the first bot count. The others' results against each other come from tables
    that it never plays itself.
    """

    def __init__(self, schedule: PlayedSchedule, reference: int | None = None) -> None:
        """Centre the ratings on an average of 1500, or hold the `reference` bot at 1500."""
        self._schedule = schedule
        self._reference = reference
        self._count = schedule.bots
        self._strength, self._residual = np.zeros((2, self._count))
        self._spread = np.zeros((self._count, self._count))
        self.misfit = Misfit()

    def fit(self) -> None:
        self.misfit = Misfit()
        self._fit_strengths(1e-10)
        for _ in range(REFITS * self._schedule.is_clustered()):
            self._fit_misfit()
            self._fit_strengths(1e-10)

    def so_far(self) -> Floats:
        """Return the ratings without intervals, which needs no `add_spread`. A bot that has not played gets NaN."""
        self._fit_strengths(1e-3)  # Newton's method leaves an error of about the square of its last step.
        if self._schedule.is_clustered():
            self._fit_misfit()
        return np.where(self._weight.any(1), MEAN_ELO + ELO_PER_LOGIT * (self._centring() @ self._strength), np.nan)

    def add_spread(self, blocks: Blocks) -> None:
        surprise = self._surprise(blocks) * self._pair_weights[self._schedule.rows_of(blocks)]
        by_bot = blocks.by_bot(surprise, -surprise)
        add_outer(self._spread, blocks.bots, by_bot)
        self._residual += sum_by(blocks.bots, by_bot, self._count)

    def result(self) -> Fit:
        schedule = self._schedule
        tables = schedule.tables
        blocks = schedule.effective_blocks(self.misfit.block_weights(tables.blocks), tables.blocks)
        chances = self._chances()
        centred = self._spread - np.outer(self._residual, self._residual) / max(tables.blocks.sum(), 1)
        spread = centred * small_sample_factor(blocks)
        # Blocks that all end level do not prove equality: allow for one that was won outright.
        least = (2 * (self._weight * chances * chances.T).sum(1) / np.maximum(blocks, 1)) ** 2
        spread += np.diag(np.maximum(2 * least - np.diag(spread), 0) * (np.diag(spread) < least))
        pair_weight = tables.sums.weight[:, 0].sum() / max(tables.blocks.sum(), 1)
        spread += self.misfit.spread(schedule, pair_weight * chances * chances.T)
        centring = ELO_PER_LOGIT * self._centring()
        bread = centring @ np.linalg.inv(self._curvature(chances))
        covariance = bread @ (spread + self._prior_curvature()) @ bread.T
        fit = Fit.normal(MEAN_ELO + centring @ self._strength, covariance, blocks, swing=2 * ELO_PER_LOGIT)
        return self._with_perfect_scores(fit).holding(self._reference)

    def _fit_strengths(self, tolerance: float) -> None:
        """Fit the strengths by Newton's method. The prior is one draw for each bot against an imaginary one at 0."""
        sums, blocks, *_ = self._schedule.tables
        counts = sums.bots[:, sums.pairs[0]] == 0 if self._schedule.is_gauntlet else np.ones(sums.weight.shape)
        self._pair_weights = weights = self.misfit.block_weights(blocks) * counts
        # These are indexed by two bots: `_points[a, b]` is what a won from b.
        self._points = pair_matrix(self._count, sums, weights * sums.points, weights * (sums.weight - sums.points))
        self._weight = self._points + self._points.T
        for _ in range(200):
            chances = self._chances()
            expected = (self._weight * chances).sum(1) + logistic(self._strength)
            step = np.linalg.solve(self._curvature(chances), self._points.sum(1) + 0.5 - expected)
            longest = np.abs(step).max()
            self._strength += step / max(longest, 1)
            if longest < tolerance:
                break

    def _fit_misfit(self) -> None:
        sums, blocks, _, won_squares, _ = self._schedule.tables
        chances = self._pair_chances(sums)
        information = sums.weight / blocks * chances * (1 - chances)
        information = sums.by_bot(information, information)
        surprise = self._surprise(sums)
        scatter = won_squares - sums.by_bot(sums.points, sums.weight - sums.points) ** 2 / blocks
        residuals = Residuals(sums.by_bot(surprise, -surprise) / blocks / np.sqrt(information), scatter / information)
        self.misfit = Misfit.of(self._schedule, residuals, USUAL_SATURATION)

    def _pair_chances(self, blocks: Blocks) -> Floats:
        first, second = (self._strength[blocks.bots[:, columns]] for columns in blocks.pairs)
        return logistic(first - second)

    def _surprise(self, blocks: Blocks) -> Floats:
        return blocks.points - blocks.weight * self._pair_chances(blocks)

    def _chances(self) -> Floats:
        return logistic(self._strength[:, None] - self._strength)

    def _prior_curvature(self) -> Floats:
        return np.diag(logistic(self._strength) * logistic(-self._strength))

    def _curvature(self, chances: Floats) -> Floats:
        information = self._weight * chances * chances.T
        return np.asarray(np.diag(information.sum(1)) - information + self._prior_curvature())

    def _centring(self) -> Floats:
        centring = np.eye(self._count)
        for pool in self._schedule.pools():
            centre = [self._reference] if self._reference in pool else pool
            centring[np.ix_(pool, centre)] -= 1 / len(centre)
        return centring

    def _with_perfect_scores(self, fit: Fit) -> Fit:
        """The sandwich is too tight for a bot that won or lost everything. Such a bot gets only a one-sided bound."""
        signs = self._points.any(1).astype(int) - self._points.any(0)
        rooms, own_shares = np.zeros((2, self._count))
        for pool in self._schedule.pools():
            own_shares[pool] = 1 if self._reference in pool else 1 - 1 / len(pool)
        for bot in np.flatnonzero(signs).tolist():
            rooms[bot] = ELO_PER_LOGIT * self._room_to_bound(bot, signs[bot], fit.blocks[bot])
        won = signs > 0
        lost = signs < 0
        bounds = np.add.outer(rooms * won, rooms * lost)
        # Unless the two met nobody else, the other end of the gap is uncertain too.
        alone = self._schedule.same_pool().sum(1)[:, None] == 2
        sandwich = np.where(np.isfinite(fit.margins), fit.margins, 0)
        bounds = np.where(alone, np.maximum.outer(rooms * won, rooms * lost), np.maximum(bounds, sandwich))
        margins = np.where(lost[:, None] | won, np.inf, np.where(won[:, None] | lost, bounds, fit.margins))
        below = np.where(won, rooms * own_shares, np.where(lost, np.inf, fit.below))
        above = np.where(lost, rooms * own_shares, np.where(won, np.inf, fit.above))
        return fit._replace(below=below, above=above, margins=margins)

    def _room_to_bound(self, bot: int, sign: int, blocks: float) -> float:
        """Return how far a perfect bot's strength can move towards the others before its score is implausible."""
        wanted = perfect_share(blocks) * self._weight[bot].sum()
        leads = sign * (self._strength[bot] - self._strength)
        low = 0.0
        high = 100.0
        for _ in range(50):
            room = (low + high) / 2
            low, high = (room, high) if self._weight[bot] @ logistic(leads - room) > wanted else (low, room)
        return low
