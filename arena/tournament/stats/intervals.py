"""A 95% interval is made from a variance and the number of blocks behind it."""

import math
from typing import NamedTuple

import numpy as np

from arena.tournament.stats.blocks import Floats

_Z = 1.959963984540054
_TINY = 1e-12
_FIRST_QUANTILES = {1: 12.7062, 2: 4.3027, 3: 3.1824}


class Estimate(NamedTuple):
    """An estimate is a value with its 95% interval. A bound is None where the data set none."""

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
        return self.scaled(factor, (1 - factor) * (self.value or 0.0))._replace(value=self.value)

    def clipped(self, lowest: float, highest: float) -> "Estimate":
        return Estimate(*(None if part is None else min(max(part, lowest), highest) for part in self))

    def rounded(self, digits: int) -> "Estimate":
        # Adding 0 turns -0.0 into 0.0.
        return Estimate(*(None if part is None else round(float(part), digits) + 0.0 for part in self))


def student(degrees: int) -> float:
    """Return Student's 97.5% quantile to four digits, by Fisher's series in 1/degrees.

    The series is formula 26.7.5 of Abramowitz and Stegun, "Handbook of Mathematical Functions" (1972).
    """
    if degrees in _FIRST_QUANTILES:
        return _FIRST_QUANTILES[degrees]
    terms = (
        (_Z**3 + _Z) / 4,
        (5 * _Z**5 + 16 * _Z**3 + 3 * _Z) / 96,
        (3 * _Z**7 + 19 * _Z**5 + 17 * _Z**3 - 15 * _Z) / 384,
        (79 * _Z**9 + 776 * _Z**7 + 1482 * _Z**5 - 1920 * _Z**3 - 945 * _Z) / 92160,
    )
    return _Z + math.fsum(term / degrees**power for power, term in enumerate(terms, 1))


def quantiles(blocks: Floats) -> Floats:
    """Return Student's 97.5% quantile for each number of blocks. It is infinite for fewer than two."""
    counts, places = np.unique(blocks.astype(np.intp), return_inverse=True)
    return np.array([student(count - 1) if count > 1 else np.inf for count in counts.tolist()])[places]


def interval(value: float, variance: float, blocks: float) -> Estimate:
    if blocks < 2:
        return Estimate(float(value))
    half = student(int(blocks) - 1) * math.sqrt(max(variance, 0))
    return Estimate(float(value), float(value - half), float(value + half))


def ratio_estimate(totals: Floats, counts: Floats, swing: float, evidence: Floats) -> Estimate:
    """Estimate the ratio of two sums from their parts in independent clusters, such as matches.

    See Cochran, "Sampling Techniques" (1977), chapter 6. The degrees of freedom are the clusters that hold any
    `evidence`. A few cases that happen to agree prove little, so two imaginary ones that deviate by `swing` join the
    scatter, much as in Agresti and Coull, "Approximate Is Better than 'Exact' for Interval Estimation of Binomial
    Proportions" (1998).
    """
    if not counts.sum():
        return Estimate()
    mean = totals.sum() / counts.sum()
    clusters = int(np.count_nonzero(evidence))
    scatter = ((totals - mean * counts) ** 2).sum() * clusters / max(clusters - 1, 1) + 2 * swing**2
    return interval(mean, scatter / counts.sum() ** 2, clusters)


def perfect_share(blocks: float) -> float:
    """Return the lowest chance of winning at which every one of these blocks is still won 2.5% of the time.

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
    own = np.diag(covariance)
    return np.asarray(np.maximum(own[:, None] + own - 2 * covariance, _TINY))


class Fit(NamedTuple):
    """A fit holds a figure for each bot, and how far the 95% intervals reach from it. An open end is infinitely far."""

    values: Floats
    """A bot without a figure has NaN."""
    below: Floats
    above: Floats
    margins: Floats
    """The interval of the lead of bot a over bot b reaches `margins[a, b]` down, and `margins[b, a]` up."""
    blocks: Floats
    """Each bot's figure rests on so many blocks."""

    @classmethod
    def normal(cls, values: Floats, covariance: Floats, blocks: Floats, swing: float) -> "Fit":
        """Make a fit from a covariance matrix.

        One lopsided block would move a gap by `swing`, divided by the number of blocks. Equal results do not rule out
        such a block, so a gap's standard error is never less. This is our own heuristic.
        """
        quantile = quantiles(blocks)
        least = np.maximum(swing / np.maximum(blocks, 1), _TINY)
        reach = quantile * np.sqrt(np.maximum(np.diag(covariance), (least / 2) ** 2))
        variances = np.maximum(gap_variances(covariance), np.maximum.outer(least, least) ** 2)
        margins = np.maximum.outer(quantile, quantile) * np.sqrt(variances)
        return cls(np.where(blocks > 0, values, np.nan), reach, reach, margins, blocks)

    @classmethod
    def of_two(cls, gap: Estimate, mean: float, blocks: int) -> "Fit":
        """Make the fit of two bots from the first one's lead, and the mean of their figures."""
        assert gap.value is not None
        down = np.inf if gap.low is None else gap.value - gap.low
        up = np.inf if gap.high is None else gap.high - gap.value
        values = mean + np.array([gap.value, -gap.value]) / 2
        reach = np.array([down, up]) / 2
        return cls(values, reach, reach[::-1], np.array([[np.inf, down], [up, np.inf]]), np.full(2, float(blocks)))

    def of(self, bot: int) -> Estimate:
        return _estimate(self.values[bot], self.below[bot], self.above[bot])

    def gap(self, one: int, other: int) -> Estimate:
        return _estimate(self.values[one] - self.values[other], self.margins[one, other], self.margins[other, one])

    def widened(self, factor: float) -> "Fit":
        return self._replace(below=factor * self.below, above=factor * self.above, margins=factor * self.margins)

    def holding(self, reference: int | None) -> "Fit":
        """Take the interval from the bot that fixes the scale, if there is one."""
        held = np.arange(len(self.values)) == reference
        return self._replace(below=np.where(held, np.inf, self.below), above=np.where(held, np.inf, self.above))


def _estimate(value: float, down: float, up: float) -> Estimate:
    return Estimate(*(float(part) if math.isfinite(part) else None for part in (value, value - down, value + up)))
