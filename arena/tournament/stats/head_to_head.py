"""Head to head, two bots are measured on the blocks that they played together, with no model."""

import numpy as np

from arena.tournament.stats.blocks import Blocks, Floats, add_at, add_outer, pair_matrix
from arena.tournament.stats.elo import logistic, logit
from arena.tournament.stats.intervals import Estimate, Fit, interval, perfect_share, small_sample_factor
from arena.tournament.stats.schedule import PlayedSchedule


class HeadToHead:
    """It takes the same two passes as `Ratings`. Every matrix is indexed by a bot and then by its opponent."""

    def __init__(self, schedule: PlayedSchedule, swing: float) -> None:
        self._schedule = schedule
        self._swing = swing
        self._share_spread, self._gap_spread, self._leads_spread = np.zeros((3, schedule.bots, schedule.bots))

    def fit(self) -> None:
        tables = self._schedule.tables
        count = self._schedule.bots
        sums = tables.sums
        firsts, seconds = sums.pairs
        self.blocks = self._schedule.meetings()
        points = pair_matrix(count, sums, sums.points, sums.weight - sums.points)
        self._weight = points + points.T
        self._shares = points / np.where(self._weight > 0, self._weight, 1)
        # As in the standings, a block with a forfeit counts in the mean score of the guilty bot alone.
        self._sides, scores, counted = (
            pair_matrix(count, sums, values[:, firsts], values[:, seconds])
            for values in (sums.sides, sums.score, tables.counted)
        )
        self._means = scores / np.maximum(self._sides, 1)
        self._counted = np.minimum(counted, counted.T)

    def add_spread(self, blocks: Blocks) -> None:
        firsts, seconds = blocks.pairs
        first = blocks.bots[:, firsts]
        second = blocks.bots[:, seconds]
        add_at(self._share_spread, first, second, (blocks.points - blocks.weight * self._shares[first, second]) ** 2)
        influence = self._influence(blocks, firsts, seconds) - self._influence(blocks, seconds, firsts)
        add_at(self._gap_spread, first, second, influence**2)
        if self._schedule.is_gauntlet:  # The first bot is the first of each block, so its pairs come first.
            add_outer(self._leads_spread, blocks.bots[:, 1:], influence[:, : blocks.bots.shape[1] - 1])

    def share(self, one: int, other: int) -> Estimate:
        """Return the share of the results between these two bots that the first won."""
        share = float(self._shares[one, other])
        blocks = self.blocks[one, other]
        if not blocks:
            return Estimate()
        if share in (0, 1):
            bound = perfect_share(blocks)
            return Estimate(share, *((bound, 1.0) if share else (0.0, 1 - bound)))
        spread = self._share_spread[min(one, other), max(one, other)] * blocks / max(blocks - 1, 1)
        variance = max(spread / (self._weight[one, other] * share * (1 - share)) ** 2, (2 / blocks) ** 2)
        _, *logits = interval(logit(share), variance, blocks)
        return Estimate(share, *(None if each is None else float(logistic(np.array(each))) for each in logits))

    def score_gap(self, one: int, other: int) -> Estimate:
        """Return the lead of one bot over the other in mean score."""
        if not (blocks := self._counted[one, other]):
            return Estimate()
        variance = self._gap_spread[min(one, other), max(one, other)] * blocks / max(blocks - 1, 1)
        gap = self._means[one, other] - self._means[other, one]
        return interval(gap, max(variance, (self._swing / blocks) ** 2), blocks)

    def so_far(self) -> Floats:
        """Return the values of `leads`, which needs no `add_spread`."""
        self.fit()
        return self.leads().values

    def leads(self) -> Fit:
        """Return each bot's lead in mean score over the first bot of a gauntlet, whom all have met alike."""
        blocks = self._counted[0].copy()
        blocks[0] = blocks.sum()
        covariance = self._leads_spread * small_sample_factor(blocks)
        fit = Fit.normal(self._means[:, 0] - self._means[0], covariance, blocks, self._swing)
        return fit._replace(below=fit.margins[:, 0], above=fit.margins[0]).holding(0)

    def _influence(self, blocks: Blocks, own: list[int], others: list[int]) -> Floats:
        """Return how much each block moves the mean score of the bots in the columns `own` against the `others`."""
        pairs = blocks.bots[:, own], blocks.bots[:, others]
        deviation = blocks.score[:, own] - blocks.sides[:, own] * self._means[pairs]
        return np.asarray(deviation / np.maximum(self._sides[pairs], 1))
