"""Matches are summed by block, because the matches of a block share their cards and only blocks are independent."""

from itertools import combinations, permutations
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Integers = NDArray[np.intp]


class Blocks(NamedTuple):
    """Each array has one row a block. A row's bots are in rising order, and its pairs in the order of `pairs`."""

    bots: Integers
    weight: Floats
    """The weight counts each pair's results against each other. At three sides each result weighs a half."""
    points: Floats
    """The points are the weight that the first bot of each pair won, with half of each draw."""
    sides: Floats
    """Each bot held this many sides that count in its mean score."""
    score: Floats
    """The score is each bot's sum over the sides that count."""

    @property
    def pairs(self) -> tuple[list[int], list[int]]:
        """The two lists give the columns of the first and of the second bot of each pair."""
        first, second = zip(*combinations(range(self.bots.shape[1]), 2), strict=True)
        return list(first), list(second)

    @property
    def mean_scores(self) -> Floats:
        """The mean score is by row and bot. It is 0 where it does not count, as another bot forfeited."""
        return self.score / np.maximum(self.sides, 1)

    def by_bot(self, of_first: Floats, of_second: Floats) -> Floats:
        """Add up, for each bot of each row, the values that it has as the first and as the second of its pairs."""
        places = np.eye(self.bots.shape[1])
        firsts, seconds = self.pairs
        return of_first @ places[firsts] + of_second @ places[seconds]

    @classmethod
    def of(
        cls, bot: NDArray[Any], rank: NDArray[Any], forfeited: NDArray[Any], score: NDArray[Any], table_size: int
    ) -> "Blocks":
        """Sum matches into blocks. Each array is indexed by block, match and side."""
        side_count = bot.shape[2]
        bots = np.sort(bot[:, 0].astype(np.intp))
        if table_size < side_count:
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

        guilty = by_bot(forfeited) > 0
        counts = guilty | ~guilty.any(1, keepdims=True)  # Nobody gains from a stand-in's play.
        return cls(bots, weight, points, by_bot(True) * counts, by_bot(score) * counts)


def add_at(total: Floats, rows: Integers, columns: Integers, values: NDArray[Any]) -> None:
    """Do `total[rows, columns] += values`, and add every value even where places repeat."""
    places = (rows * len(total) + columns).ravel()
    total += np.bincount(places, values.ravel(), total.size).reshape(total.shape)


def pair_matrix(count: int, blocks: Blocks, of_first: Floats, of_second: Floats) -> Floats:
    """Sum values by pair: `of_first` at [first bot, second bot], and `of_second` at [second bot, first bot]."""
    total = np.zeros((count, count))
    first, second = (blocks.bots[:, columns] for columns in blocks.pairs)
    add_at(total, first, second, np.broadcast_to(of_first, first.shape))
    add_at(total, second, first, np.broadcast_to(of_second, first.shape))
    return total


def add_outer(total: Floats, bots: Integers, vectors: Floats) -> None:
    """Add each block's vector times its own transpose, at its bots' rows and columns."""
    add_at(total, bots[:, :, None], bots[:, None, :], vectors[:, :, None] * vectors[:, None, :])


def sum_by(bots: Integers, values: NDArray[Any], count: int) -> Floats:
    return np.bincount(bots.ravel(), values.ravel(), count).astype(np.float64)
