"""Variance reduction in the score gap between two bots, from duplicate blocks and the measured luck of the cards."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from arena.tournament.stats.blocks import Blocks, Floats, add_at
from arena.tournament.stats.intervals import Estimate, interval

MIN_BLOCKS = 10
"""The fewest blocks from which a ratio of two variances means anything."""


class EffectiveSampleSize:
    """An estimator of how many independent matches would measure the score gaps as precisely as one duplicate match.

    This is the inverse of the design effect: the variance if matches were independent, over the variance of blocks.
    """

    def __init__(self, bots: int) -> None:
        # By pair of bots: the number of blocks, the sum of their gaps, and the sums of squares by block and by match.
        self._blocks = np.zeros((bots, bots))
        self._sum = np.zeros((bots, bots))
        self._block_squares = np.zeros((bots, bots))
        self._match_squares = np.zeros((bots, bots))
        self._block_matches = 1

    def add(self, blocks: Blocks, bot: NDArray[Any], residuals: Floats) -> None:
        """Add some blocks. `bot` and `residuals`, a score less its bot's mean, are indexed by block, match and side."""
        self._block_matches = bot.shape[1]
        # For each bot of a table, what each match contributes to its mean residual in the block.
        contributions = [
            np.einsum("bms,bms->bm", residuals, bot == blocks.bots[:, place, None, None])
            / np.maximum(blocks.sides[:, place, None], 1)
            for place in range(blocks.bots.shape[1])
        ]
        for one, other in zip(*blocks.pairs, strict=True):
            both = (blocks.sides[:, one] > 0) & (blocks.sides[:, other] > 0)
            by_match = (contributions[one] - contributions[other]) * both[:, None]
            gap = by_match.sum(1)
            totals = self._blocks, self._sum, self._block_squares, self._match_squares
            for total, values in zip(totals, (both, gap, gap**2, (by_match**2).sum(1)), strict=True):
                add_at(total, blocks.bots[:, one], blocks.bots[:, other], values)

    def per_match(self, explained: float = 0.0) -> float | None:
        """Return the effective sample size of one match, or None if there is no variance to compare.

        `explained` is the part of the blocks' sum of squares that a control variate removes.
        """
        centring = self._sum**2 / np.maximum(self._blocks, 1)
        block_squares = (self._block_squares - centring).sum() - explained
        match_squares = (self._match_squares - centring / self._block_matches).sum()
        # Centring costs each pair one block, but only one match.
        block_degrees = np.maximum(self._blocks - 1, 0).sum()
        match_degrees = np.maximum(self._blocks - 1 / self._block_matches, 0).sum()
        if block_degrees + 1 < MIN_BLOCKS or block_squares <= 1e-9 * match_squares or match_squares <= 0:
            return None
        return float(match_squares / match_degrees * block_degrees / block_squares)


class LuckAdjusted:
    """An estimator of the gap in score between two bots, less a multiple of its luck.

    Luck is a control variate: see Lavenberg and Welch, "A Perspective on the Use of Control Variables to Increase the
    Efficiency of Monte Carlo Simulations" (1981).

    The coefficient for each block is fitted to the other fold, or half, of the pair's blocks. It is thus independent of
    the luck that it multiplies, and the estimate is exactly unbiased. This is cross-fitting, as in Chernozhukov and
    others, "Double/Debiased Machine Learning for Treatment and Structural Parameters" (2018).
    """

    def __init__(self, bots: int) -> None:
        # The sums are of blocks, gap, luck, gap², gap × luck and luck², each indexed by fold and pair.
        self._sums = np.zeros((6, 2, bots, bots))

    def add(self, blocks: Blocks, luck: Floats, folds: NDArray[Any]) -> None:
        """Add blocks of tables of two. For each block, `luck` is the first bot's, and its fold is 0 or 1 at random."""
        both = (blocks.sides > 0).all(1)
        gap = blocks.mean_scores[:, 0] - blocks.mean_scores[:, 1]
        for total, values in zip(self._sums, (1, gap, luck, gap**2, gap * luck, luck**2), strict=True):
            for fold in range(2):
                add_at(total[fold], blocks.bots[:, 0], blocks.bots[:, 1], values * (both & (folds == fold)))

    def gap(self, one: int, other: int, swing: float) -> Estimate:
        if one > other:
            return self.gap(other, one, swing).negated()
        blocks, total, squares = (float(part) for part in _adjusted(self._sums[:, :, one, other]))
        if not blocks:
            return Estimate()
        variance = squares / (blocks * max(blocks - 1, 1))
        return interval(total / blocks, max(variance, (swing / blocks) ** 2), blocks)

    def explained_squares(self) -> float:
        """Return the part of the gaps' sum of squares that the adjustment removes, over all pairs."""
        blocks, gap, _, squares = self._sums[:4].sum(1)
        _, _, adjusted_squares = _adjusted(self._sums)
        return float((squares - gap**2 / np.maximum(blocks, 1) - adjusted_squares).sum())


def _adjusted(sums: Floats) -> tuple[Floats, Floats, Floats]:
    """Return the number of blocks, the sum of the adjusted gaps, and their sum of squares about the mean."""
    blocks, gap, luck, squares, product, luck_squares = sums
    slope = (product - gap * luck / np.maximum(blocks, 1)) / (luck_squares + 1e-9)
    fitted = np.clip(slope, 0, 1) * (blocks >= MIN_BLOCKS / 2)
    coefficient = fitted[::-1]  # Each fold uses the other's.
    total = (gap - coefficient * luck).sum(0)
    total_squares = (squares - 2 * coefficient * product + coefficient**2 * luck_squares).sum(0)
    return blocks.sum(0), total, total_squares - total**2 / np.maximum(blocks.sum(0), 1)
