"""Duplicate blocks and the measured luck of the cards make the gap in score between two bots more precise."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from arena.tournament.stats.blocks import Blocks, Floats, add_at
from arena.tournament.stats.intervals import Estimate, interval

FEWEST_BLOCKS = 10
"""A ratio of two variances means nothing with fewer blocks than this."""


class Worth:
    """A match in a block is worth as many independent matches as would measure the gaps equally closely."""

    def __init__(self, bots: int) -> None:
        self._blocks, self._sum, self._block_squares, self._match_squares = np.zeros((4, bots, bots))
        self._block_matches = 1

    def add(self, blocks: Blocks, bot: NDArray[Any], surprise: Floats) -> None:
        """Add some blocks. `bot` and `surprise`, a score less its bot's mean, are indexed by block, match and side."""
        self._block_matches = bot.shape[1]
        parts = [
            np.einsum("bms,bms->bm", surprise, bot == blocks.bots[:, place, None, None])
            / np.maximum(blocks.sides[:, place, None], 1)
            for place in range(blocks.bots.shape[1])
        ]
        for one, other in zip(*blocks.pairs, strict=True):
            both = (blocks.sides[:, one] > 0) & (blocks.sides[:, other] > 0)
            by_match = (parts[one] - parts[other]) * both[:, None]
            gap = by_match.sum(1)
            totals = self._blocks, self._sum, self._block_squares, self._match_squares
            for total, values in zip(totals, (both, gap, gap**2, (by_match**2).sum(1)), strict=True):
                add_at(total, blocks.bots[:, one], blocks.bots[:, other], values)

    def factor(self, saved: float = 0.0) -> float | None:
        """Return a match's worth, or None if there is no scatter to compare. Luck takes `saved` off the scatter."""
        centre = self._sum**2 / np.maximum(self._blocks, 1)
        scatter = (self._block_squares - centre).sum() - saved
        independent = (self._match_squares - centre / self._block_matches).sum()
        # Centring costs each pair one block, but only one match.
        degrees = np.maximum(self._blocks - 1, 0).sum()
        if degrees + 1 < FEWEST_BLOCKS or scatter <= 1e-9 * independent or independent <= 0:
            return None
        return float(independent / np.maximum(self._blocks - 1 / self._block_matches, 0).sum() * degrees / scatter)


class LuckAdjusted:
    """The adjusted gap is the gap in score between two bots, less a multiple of its luck.

    Luck is a control variate: see Lavenberg and Welch, "A Perspective on the Use of Control Variables to Increase the
    Efficiency of Monte Carlo Simulations" (1981).

    The multiple for each block is fitted to the other half of the pair's blocks. It is thus independent of the luck
    that it multiplies, and the estimate is exactly unbiased. This is cross-fitting, as in Chernozhukov and others,
    "Double/Debiased Machine Learning for Treatment and Structural Parameters" (2018).
    """

    def __init__(self, bots: int) -> None:
        # The sums are of blocks, gap, luck, gap², gap × luck and luck², each indexed by half and pair.
        self._sums = np.zeros((6, 2, bots, bots))

    def add(self, blocks: Blocks, luck: Floats, half: NDArray[Any]) -> None:
        """Add blocks of tables of two. For each block, `luck` is the first bot's and `half` is a coin toss."""
        both = (blocks.sides > 0).all(1)
        gap = blocks.mean_scores[:, 0] - blocks.mean_scores[:, 1]
        for total, values in zip(self._sums, (1, gap, luck, gap**2, gap * luck, luck**2), strict=True):
            for side in range(2):
                add_at(total[side], blocks.bots[:, 0], blocks.bots[:, 1], values * (both & (half == side)))

    def gap(self, one: int, other: int, swing: float) -> Estimate:
        if one > other:
            return self.gap(other, one, swing).negated()
        blocks, total, scatter = (float(part) for part in _adjusted(self._sums[:, :, one, other]))
        if not blocks:
            return Estimate()
        return interval(total / blocks, max(scatter / (blocks * max(blocks - 1, 1)), (swing / blocks) ** 2), blocks)

    def saved(self) -> float:
        """Return how much the adjustment takes off the scatter of the gaps, over all pairs."""
        blocks, gap, _, squares = self._sums[:4].sum(1)
        _, _, adjusted_scatter = _adjusted(self._sums)
        return float((squares - gap**2 / np.maximum(blocks, 1) - adjusted_scatter).sum())


def _adjusted(sums: Floats) -> tuple[Floats, Floats, Floats]:
    """Return the number of blocks, the sum of the adjusted gaps, and their scatter."""
    blocks, gap, luck, squares, product, luck_squares = sums
    slope = (product - gap * luck / np.maximum(blocks, 1)) / (luck_squares + 1e-9)
    weight = (np.clip(slope, 0, 1) * (blocks >= FEWEST_BLOCKS / 2))[::-1]
    total = (gap - weight * luck).sum(0)
    square = (squares - 2 * weight * product + weight**2 * luck_squares).sum(0)
    return blocks.sum(0), total, square - total**2 / np.maximum(blocks.sum(0), 1)
