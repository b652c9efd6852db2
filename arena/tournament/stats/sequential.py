"""The sequential probability ratio test (SPRT) that compares one bot with another."""

import math
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from arena.tournament.stats.blocks import Floats
from arena.tournament.stats.intervals import Estimate, interval

Verdict = Literal["better", "not better", "inconclusive"]

STOPPING_ALLOWANCE = 1.24
"""A test stops when its mean happens to lie far out, so every interval of its run is widened by this factor.

In simulation a plain interval covers the truth in as few as 89% of tests, and a widened one in 94%. With 5% for both
errors, a test stops at least 1.24 × 1.96 standard errors from the bound that it rejects. So this is the largest factor
with which the interval still agrees with the verdict.
"""
_ERRORS_INSIDE_BOUNDS = 6
"""The test also ends once the mean is inside both hypotheses by this number of standard errors. Our own heuristic."""
_LUCK_PRIOR = 0.1
"""A ridge penalty that holds the coefficient of luck near zero until a few blocks have shown what it should be."""


class SequentialTest:
    """A test between two hypotheses for the mean of the blocks' results. Blocks must come in schedule order.

    Its bounds are from Wald, "Sequential Tests of Statistical Hypotheses" (1945). The variance is estimated under each
    mean, which makes it a generalised test as in Li, Liu and Ying, "Generalized Sequential Probability Ratio Test for
    Separate Families of Hypotheses" (2014).

    Two pseudo-observations that deviate by `swing` keep a run of equal results from ending it at once. They are our own
    heuristic.
    """

    def __init__(self, low: float, high: float, alpha: float, beta: float, swing: float) -> None:
        self._means = (low, high)
        self._prior_squares = 2 * swing**2
        self.bounds = math.log(beta / (1 - alpha)), math.log((1 - beta) / alpha)
        self.blocks = 0
        self.llr = 0.0
        self.over = False
        # The sums are of the result, luck, result × luck, luck², the adjusted result and its square.
        self._sums = np.zeros(6)

    @property
    def verdict(self) -> Verdict:
        lower, upper = self.bounds
        if self.llr <= lower:
            return "not better"
        return "better" if self.llr >= upper else "inconclusive"

    def feed(self, results: Floats, luck: Floats, means: tuple[Floats, Floats] | None = None) -> int:
        """Take blocks, and return how many were needed. How they are split between calls makes no difference.

        Where the two hypotheses' `means` depend on the data, give their estimates as of each block.
        """
        low, high = means or self._means
        if self.over or not len(results):
            return 0
        counts = self.blocks + np.arange(1, len(results) + 1)
        raw_sums = _running(self._sums[:4], [results, luck, results * luck, luck**2])

        # Luck is a control variate. Each block's coefficient comes from the blocks before it alone, so the adjustment
        # has a mean of exactly zero.
        result_sum, luck_sum, product_sum, luck_squares = raw_sums[:, :-1]
        cross_products = product_sum - result_sum * luck_sum / np.maximum(counts - 1, 1)
        coefficient = np.clip(cross_products / (luck_squares + _LUCK_PRIOR), 0, 1)
        adjusted = results - coefficient * luck
        adjusted_sums = _running(self._sums[4:], [adjusted, adjusted**2])

        total, squares = adjusted_sums[:, 1:]
        squares_about_low, squares_about_high = (squares - 2 * mean * total + counts * mean**2 for mean in (low, high))
        variance_ratio = (squares_about_low + self._prior_squares) / (squares_about_high + self._prior_squares)
        llr = counts / 2 * np.log(variance_ratio)

        # Midway between the means the LLR never moves, as with identical bots and bounds of ±20.
        mean = total / counts
        standard_error = np.sqrt(np.maximum(squares - total**2 / counts, 0) + self._prior_squares) / counts
        is_between = np.minimum(mean - low, high - mean) > _ERRORS_INSIDE_BOUNDS * standard_error
        stops = np.flatnonzero((llr <= self.bounds[0]) | (llr >= self.bounds[1]) | is_between)
        self.over = bool(len(stops))
        taken = int(stops[0]) + 1 if len(stops) else len(results)
        self.blocks += taken
        self.llr = float(llr[taken - 1])
        self._sums = np.concatenate([raw_sums[:, taken], adjusted_sums[:, taken]])
        return taken

    def mean(self) -> Estimate:
        """Return the mean of the results, less their luck."""
        if not self.blocks:
            return Estimate()
        total, squares = self._sums[4:]
        centred_squares = squares - total**2 / self.blocks + self._prior_squares
        variance = centred_squares / (self.blocks * max(self.blocks - 1, 1))
        return interval(total / self.blocks, variance, self.blocks)

    def blocks_to_go(self) -> float:
        """Return how many more blocks the test needs if the evidence goes on growing as it has."""
        bound = self.bounds[self.llr > 0]
        return self.blocks * (bound - self.llr) / self.llr if self.llr else math.inf


class RunningMeanScores:
    """Imputation of a bot's score in the blocks where another forfeited, since a test needs a result from every block.

    Such a block gets the bot's mean so far, and the other blocks' distances from that mean are scaled up to make good
    the loss. This is the augmented inverse probability weighting of Robins, Rotnitzky and Zhao, "Estimation of
    Regression Coefficients When Some Regressors Are Not Always Observed" (1994). Without forfeits it changes nothing.
    """

    def __init__(self) -> None:
        self._sums = np.zeros(3)

    def results(self, scores: Floats, is_observed: NDArray[np.bool_]) -> Floats:
        """Return a result for each of the next blocks, given the bot's mean score in it and whether that counts."""
        sums = _running(self._sums, [np.ones(len(scores)), is_observed.astype(float), scores * is_observed])
        self._sums = sums[:, -1]
        blocks, observed, total = sums[:, :-1]
        mean = total / np.maximum(observed, 1)
        odds_of_missing = (blocks - observed) / (observed + 1)
        return np.asarray(np.where(is_observed, scores + odds_of_missing * (scores - mean), mean))


def _running(start: Floats, rows: list[Floats]) -> Floats:
    """Return the running totals of each row, with `start` as the first column."""
    return np.cumsum(np.column_stack([start, np.array(rows)]), axis=1)
