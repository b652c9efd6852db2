"""Results summed by block. The matches of a block share their cards, so only blocks are independent."""

from itertools import combinations, permutations
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Integers = NDArray[np.intp]


class Blocks(NamedTuple):
    """Sums with one row a block. A row's bots are in ascending order, and its pairs in the order of `pairs`."""

    bots: Integers
    weight: Floats
    """For each pair, the total weight of its pairwise results. With three sides, each result weighs a half."""
    points: Floats
    """For each pair, the weight that its first bot won, with half of each draw."""
    sides: Floats
    """For each bot, the number of sides that it held and that count in its mean score."""
    score: Floats
    """For each bot, its total score over those sides."""

    @property
    def pairs(self) -> tuple[list[int], list[int]]:
        """The columns of the first bot of each pair, and those of the second."""
        first, second = zip(*combinations(range(self.bots.shape[1]), 2), strict=True)
        return list(first), list(second)

    @property
    def mean_scores(self) -> Floats:
        """The mean score by row and bot. It is 0 where it does not count because another bot forfeited."""
        return self.score / np.maximum(self.sides, 1)

    def by_bot(self, of_first: Floats, of_second: Floats) -> Floats:
        """Add up, for each bot of each row, the values that it has as the first and as the second of its pairs."""
        one_hot = np.eye(self.bots.shape[1])
        firsts, seconds = self.pairs
        return of_first @ one_hot[firsts] + of_second @ one_hot[seconds]

    @classmethod
    def of(
        cls, bot: NDArray[Any], rank: NDArray[Any], forfeited: NDArray[Any], score: NDArray[Any], table_size: int
    ) -> "Blocks":
        """Sum matches into blocks. Each array is indexed by block, match and side."""
        side_count = bot.shape[2]
        bots = np.sort(bot[:, 0].astype(np.intp))
        if table_size < side_count:  # One bot holds two of the three sides.
            bots = bots[:, [0, -1]]
        holds = [bot == bots[:, place, None, None] for place in range(table_size)]
        pairs = list(combinations(range(table_size), 2))
        weight, points = np.zeros((2, len(bots), len(pairs)))
        for one, other in permutations(range(side_count), 2):
            won = (rank[..., one] < rank[..., other]) + 0.5 * (rank[..., one] == rank[..., other])
            for column, (first, second) in enumerate(pairs):
                met = holds[first][..., one] & holds[second][..., other]
                weight[:, column] += met.sum(1) / (side_count - 1)
                points[:, column] += (met * won).sum(1) / (side_count - 1)

        def by_bot(values: NDArray[Any] | bool) -> Floats:
            return np.stack([(held * values).sum((1, 2), dtype=np.float64) for held in holds], axis=1)

        has_forfeited = by_bot(forfeited) > 0
        # After a forfeit only the forfeiter's score counts, so nobody gains from a stand-in's play.
        is_counted = has_forfeited | ~has_forfeited.any(1, keepdims=True)
        return cls(bots, weight, points, by_bot(True) * is_counted, by_bot(score) * is_counted)


def add_at(total: Floats, rows: Integers, columns: Integers, values: NDArray[Any]) -> None:
    """Do `total[rows, columns] += values` on a square matrix, accumulating repeated indices as `np.add.at` does."""
    indices = (rows * len(total) + columns).ravel()
    total += np.bincount(indices, values.ravel(), total.size).reshape(total.shape)


def pair_matrix(count: int, blocks: Blocks, of_first: Floats, of_second: Floats) -> Floats:
    """Sum values by pair: `of_first` at [first bot, second bot], and `of_second` at [second bot, first bot]."""
    total = np.zeros((count, count))
    first, second = (blocks.bots[:, columns] for columns in blocks.pairs)
    add_at(total, first, second, np.broadcast_to(of_first, first.shape))
    add_at(total, second, first, np.broadcast_to(of_second, first.shape))
    return total


def add_outer(total: Floats, bots: Integers, vectors: Floats) -> None:
    """Add the outer product of each block's vector with itself, at its bots' rows and columns."""
    add_at(total, bots[:, :, None], bots[:, None, :], vectors[:, :, None] * vectors[:, None, :])


def sum_by(bots: Integers, values: NDArray[Any], count: int) -> Floats:
    """Return the sum of the values of each of `count` bots."""
    return np.bincount(bots.ravel(), values.ravel(), count).astype(np.float64)
