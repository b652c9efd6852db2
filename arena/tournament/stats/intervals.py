"""95% confidence intervals, from a variance and the number of independent blocks behind it."""

import math
from statistics import NormalDist
from typing import NamedTuple

import numpy as np

from arena.tournament.stats.blocks import Floats

_Z = 1.959963984540054
"""The 97.5% quantile of the standard normal distribution."""
_TINY = 1e-12
_TABULATED_QUANTILES = {1: 12.7062, 2: 4.3027, 3: 3.1824}
"""Student's 97.5% quantile for the degrees of freedom at which the series is too coarse."""


class Estimate(NamedTuple):
    """A value with its 95% confidence interval. A bound is None where the data set none."""

    value: float | None = None
    low: float | None = None
    high: float | None = None

    @property
    def above_zero(self) -> bool:
        return self.low is not None and self.low > 0

    def negated(self) -> "Estimate":
        return Estimate(*(None if part is None else 0.0 - part for part in (self.value, self.high, self.low)))

    def scaled(self, factor: float, offset: float = 0.0) -> "Estimate":
        return Estimate(*(None if part is None else offset + factor * part for part in self))

    def widened(self, factor: float) -> "Estimate":
        """Return the estimate with each bound `factor` times as far from the value."""
        return self.scaled(factor, (1 - factor) * (self.value or 0.0))._replace(value=self.value)

    def clipped(self, lowest: float, highest: float) -> "Estimate":
        return Estimate(*(None if part is None else min(max(part, lowest), highest) for part in self))

    def reaches(self) -> tuple[float, float, float]:
        """Return the value, and the distances from it down and up to its bounds. An open end is infinitely far."""
        value, low, high = self
        assert value is not None
        return value, math.inf if low is None else value - low, math.inf if high is None else high - value

    def rounded(self, digits: int) -> "Estimate":
        # Adding 0 turns -0.0 into 0.0.
        return Estimate(*(None if part is None else round(float(part), digits) + 0.0 for part in self))


def bonferroni_factor(tests: int) -> float:
    """Return how much wider some 95% intervals must be for all of them to hold at once, 95% of the time."""
    return NormalDist().inv_cdf(1 - 0.025 / max(tests, 1)) / _Z


def t_quantile(degrees: int) -> float:
    """Return Student's 97.5% quantile to four digits, by Fisher's series in 1/degrees.

    The series is formula 26.7.5 of Abramowitz and Stegun, "Handbook of Mathematical Functions" (1972).
    """
    if degrees in _TABULATED_QUANTILES:
        return _TABULATED_QUANTILES[degrees]
    terms = (
        (_Z**3 + _Z) / 4,
        (5 * _Z**5 + 16 * _Z**3 + 3 * _Z) / 96,
        (3 * _Z**7 + 19 * _Z**5 + 17 * _Z**3 - 15 * _Z) / 384,
        (79 * _Z**9 + 776 * _Z**7 + 1482 * _Z**5 - 1920 * _Z**3 - 945 * _Z) / 92160,
    )
    return _Z + math.fsum(term / degrees**power for power, term in enumerate(terms, 1))


def t_quantiles(blocks: Floats) -> Floats:
    """Return Student's 97.5% quantile for each sample size in blocks. It is infinite for fewer than two."""
    counts, indices = np.unique(blocks.astype(np.intp), return_inverse=True)
    return np.array([t_quantile(count - 1) if count > 1 else np.inf for count in counts.tolist()])[indices]


def interval(value: float, variance: float, blocks: float) -> Estimate:
    """Return Student's interval for an estimate of this variance, with `blocks - 1` degrees of freedom."""
    if blocks < 2:
        return Estimate(float(value))
    half_width = t_quantile(int(blocks) - 1) * math.sqrt(max(variance, 0))
    return Estimate(float(value), float(value - half_width), float(value + half_width))


def ratio_estimate(totals: Floats, counts: Floats, swing: float, evidence: Floats) -> Estimate:
    """Estimate the ratio of two sums from their parts in independent clusters, such as matches.

    See Cochran, "Sampling Techniques" (1977), chapter 6. The degrees of freedom are the clusters that hold any
    `evidence`. A few cases that happen to agree prove little, so two pseudo-observations that deviate by `swing` join
    the sum of squares, much as in Agresti and Coull, "Approximate Is Better than 'Exact' for Interval Estimation of
    Binomial Proportions" (1998).
    """
    if not counts.sum():
        return Estimate()
    mean = totals.sum() / counts.sum()
    clusters = int(np.count_nonzero(evidence))
    squares = ((totals - mean * counts) ** 2).sum() * clusters / max(clusters - 1, 1) + 2 * swing**2
    return interval(mean, squares / counts.sum() ** 2, clusters)


def clopper_pearson_bound(blocks: float) -> float:
    """Return the lowest win probability at which a bot still wins all of its `blocks` 2.5% of the time.

    It is the exact bound of Clopper and Pearson, "The Use of Confidence or Fiducial Limits Illustrated in the Case of
    the Binomial" (1934).
    """
    return float(0.025 ** (1 / blocks))


def small_sample_factor(blocks: Floats) -> Floats:
    """Return the factor G/(G-1) for each entry of a covariance matrix, where G is the number of blocks.

    See Cameron and Miller, "A Practitioner's Guide to Cluster-Robust Inference" (2015). Giving each bot its own G is
    our own adaptation.
    """
    root = np.sqrt(blocks / np.maximum(blocks - 1, 1))
    return np.outer(root, root)


def gap_variances(covariance: Floats) -> Floats:
    """Return the variance of the gap between each two bots. Rounding never makes one zero or less."""
    variances = np.diag(covariance)
    return np.asarray(np.maximum(variances[:, None] + variances - 2 * covariance, _TINY))


class Fit(NamedTuple):
    """An estimate for each bot, and the distances from it to its 95% bounds. An open end is infinitely far."""

    values: Floats
    """NaN for a bot without an estimate."""
    below: Floats
    above: Floats
    margins: Floats
    """The interval of bot a's lead over bot b extends `margins[a, b]` below it, and `margins[b, a]` above it."""
    blocks: Floats
    """The effective number of blocks behind each bot's estimate."""

    @classmethod
    def normal(cls, values: Floats, covariance: Floats, blocks: Floats, swing: float) -> "Fit":
        """Make a fit from a covariance matrix.

        One lopsided block would move a gap by `swing`, divided by the number of blocks. Equal results do not rule out
        such a block, so a gap's standard error is never less. This is our own heuristic.
        """
        quantile = t_quantiles(blocks)
        error_floor = np.maximum(swing / np.maximum(blocks, 1), _TINY)
        half_widths = quantile * np.sqrt(np.maximum(np.diag(covariance), (error_floor / 2) ** 2))
        variances = np.maximum(gap_variances(covariance), np.maximum.outer(error_floor, error_floor) ** 2)
        margins = np.maximum.outer(quantile, quantile) * np.sqrt(variances)
        return cls(np.where(blocks > 0, values, np.nan), half_widths, half_widths, margins, blocks)

    @classmethod
    def of_two(cls, gap: Estimate, mean: float, blocks: int) -> "Fit":
        """Make the fit of two bots from the first one's lead, and the mean of their estimates."""
        lead, down, up = gap.reaches()
        values = mean + np.array([lead, -lead]) / 2
        half_widths = np.array([down, up]) / 2
        return cls(
            values, half_widths, half_widths[::-1], np.array([[np.inf, down], [up, np.inf]]), np.full(2, float(blocks))
        )

    def of(self, bot: int) -> Estimate:
        return _estimate(self.values[bot], self.below[bot], self.above[bot])

    def gap(self, one: int, other: int) -> Estimate:
        return _estimate(self.values[one] - self.values[other], self.margins[one, other], self.margins[other, one])

    def widened(self, factor: float) -> "Fit":
        return self._replace(below=factor * self.below, above=factor * self.above, margins=factor * self.margins)

    def with_reference(self, reference: int | None) -> "Fit":
        """Return the fit with no interval for the `reference` bot, whose value is fixed by definition."""
        held = np.arange(len(self.values)) == reference
        return self._replace(below=np.where(held, np.inf, self.below), above=np.where(held, np.inf, self.above))


def _estimate(value: float, down: float, up: float) -> Estimate:
    return Estimate(*(float(part) if math.isfinite(part) else None for part in (value, value - down, value + up)))
