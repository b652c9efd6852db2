"""Estimates for two bots that play the same cards against common opponents, from the differences of their results.

In a game that is ranked by Elo, the opponents together stand at 1500, and a bot's rating is that of its mean share of
the results against them.
"""

import numpy as np

from arena.tournament.stats.blocks import Floats, Integers
from arena.tournament.stats.elo import ELO_PER_LOGIT, MEAN_ELO, logit
from arena.tournament.stats.intervals import Estimate, Fit, interval

_FIRST, _SECOND, _DIFFERENCE = range(3)


def share_difference(elo_gap: float, levels: Floats) -> Floats:
    """Return the difference between two shares that lie this many Elo apart, given their mean.

    This solves logit(level + d/2) - logit(level - d/2) = gap for d.
    """
    t = np.tanh(elo_gap / ELO_PER_LOGIT / 2)
    variances = levels * (1 - levels)
    return np.asarray(4 * t * variances / (1 + np.sqrt(1 - 4 * t**2 * variances)))


class PairedSums:
    """Sums over blocks, by opponent, of each bot's result and of their difference."""

    def __init__(self, bots: int, swing: float, by_elo: bool) -> None:
        self._swing = swing
        self._by_elo = by_elo
        self.blocks = np.zeros(bots)
        self._totals = np.zeros((bots, 3))
        self._squares = np.zeros((bots, 3))

    def add(self, results: Floats, opponents: Integers) -> None:
        """Add results that are indexed by block and bot."""
        columns = np.column_stack([results, results[:, 0] - results[:, 1]])
        np.add.at(self.blocks, opponents, 1)
        np.add.at(self._totals, opponents, columns)
        np.add.at(self._squares, opponents, columns**2)

    def running_levels(self, shares: Floats) -> Floats:
        """Return the two bots' mean share as of each of the next blocks. A prior of one draw keeps it off 0 and 1."""
        totals = self._totals[:, :_DIFFERENCE].sum() / 2 + np.cumsum(shares.mean(1))
        return np.asarray((totals + 0.5) / (self.blocks.sum() + np.arange(len(shares)) + 2))

    def difference(self) -> Estimate:
        return self._mean(_DIFFERENCE, slice(None))

    def gap_against(self, opponent: int) -> Estimate:
        """Return the first bot's lead over the second in the blocks against one opponent."""
        among = slice(opponent, opponent + 1)
        return self._as_gap(self._mean(_DIFFERENCE, among), among)

    def fit(self, difference: Estimate) -> Fit:
        """Return the fit of bots 0 and 1, given the best estimate of the mean difference between their results."""
        count = len(self.blocks)
        values = np.full(count, np.nan)
        below, above = np.full((2, count), np.inf)
        margins = np.full((count, count), np.inf)
        everyone = slice(None)
        if difference.value is not None:
            for bot, sign in ((_FIRST, 1), (_SECOND, -1)):
                own = self._mean(bot, everyone)
                assert own.value is not None
                # Where luck is taken out of the difference, each bot's mean moves by half of it.
                own = own.scaled(1, self._level(everyone) + sign * difference.value / 2 - own.value)
                values[bot], below[bot], above[bot] = self._as_rating(own).reaches()
            _, margins[0, 1], margins[1, 0] = self._as_gap(difference, everyone).reaches()
        return Fit(values, below, above, margins, np.where(np.isnan(values), 0, self.blocks.sum()))

    def _mean(self, column: int, among: slice) -> Estimate:
        if not (blocks := self.blocks[among].sum()):
            return Estimate()
        total = self._totals[among, column].sum()
        # As in the sequential test, two pseudo-observations keep equal results from proving too much.
        squares = self._squares[among, column].sum() - total**2 / blocks + 2 * self._swing**2
        return interval(total / blocks, squares / (blocks * max(blocks - 1, 1)), blocks)

    def _level(self, among: slice) -> float:
        return float(self._totals[among, :_DIFFERENCE].sum() / max(2 * self.blocks[among].sum(), 1))

    def _elo(self, share: float, among: slice) -> float:
        """Return the Elo of a share. One of 0 or 1 is moved in by a quarter of a block, to keep it finite."""
        least = 0.25 / self.blocks[among].sum()
        return ELO_PER_LOGIT * logit(min(max(share, least), 1 - least))

    def _as_rating(self, mean: Estimate) -> Estimate:
        if not self._by_elo:
            return mean
        value, *ends = (None if share is None else MEAN_ELO + self._elo(share, slice(None)) for share in mean)
        low, high = (end if share and 0 < share < 1 else None for end, share in zip(ends, mean[1:], strict=True))
        return Estimate(value, low, high)

    def _as_gap(self, difference: Estimate, among: slice) -> Estimate:
        if not self._by_elo:
            return difference
        level = self._level(among)
        widest = 2 * min(level, 1 - level)  # A wider difference would put one of the shares beyond 0 or 1.

        def gap(part: float) -> float:
            return self._elo(level + part / 2, among) - self._elo(level - part / 2, among)

        low, high = (None if end is None or abs(end) >= widest else gap(end) for end in difference[1:])
        return Estimate(None if difference.value is None else gap(difference.value), low, high)
