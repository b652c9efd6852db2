"""The schedule as it was played: each table's sums, and how evenly the bots have met."""

from math import comb
from typing import Any, Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from arena.tournament.stats.blocks import Blocks, Floats, Integers, pair_matrix, sum_by

Planned = Literal["round-robin", "gauntlet", "league"]
Evenness = Literal["even", "uneven", "gauntlet"]

EVEN_ENOUGH = 0.9
"""The lowest ratio of the smallest count of blocks to the largest at which a schedule counts as even."""


class Tables(NamedTuple):
    """Sums with one row for each table that has played, in the order of the tables' bots."""

    sums: Blocks
    blocks: Floats
    """The number of blocks that the table played, as a column."""
    counted: Floats
    """For each bot, the number of those blocks that count in its mean score."""
    won_squares: Floats
    """For each bot, the sum over the blocks of the square of the weight that it won."""
    score_squares: Floats
    """For each bot, the sum over the blocks of the square of its mean score."""

    @classmethod
    def of(cls, blocks: Blocks) -> "Tables":
        """Give each block a row of its own."""
        won = blocks.by_bot(blocks.points, blocks.weight - blocks.points)
        return cls(blocks, np.ones((len(won), 1)), (blocks.sides > 0).astype(float), won**2, blocks.mean_scores**2)

    @property
    def columns(self) -> list[Floats]:
        """All the arrays that are summed when rows merge, which is all but `sums.bots`."""
        return [*self.sums[1:], *self[1:]]


class PlayedSchedule:
    """An accumulator of blocks by table. These sums are what the estimators fit."""

    def __init__(self, bots: int, table_size: int, planned: Planned = "round-robin") -> None:
        self.bots = bots
        self.table_size = table_size
        self._planned = planned
        pairs = np.zeros((0, comb(table_size, 2)))
        seats = np.zeros((0, table_size))
        self._parts = [Tables.of(Blocks(seats.astype(np.intp), pairs, pairs, seats, seats))]
        """The first part has each table once. The others wait to be merged into it."""

    def add(self, blocks: Blocks) -> None:
        self._parts.append(Tables.of(blocks))
        if sum(len(part.blocks) for part in self._parts[1:]) > len(self._parts[0].blocks):
            self._merge()

    @property
    def tables(self) -> Tables:
        if len(self._parts) > 1:
            self._merge()
        return self._parts[0]

    def rows_of(self, blocks: Blocks) -> Integers:
        """Return the row of `tables` that each block is summed in."""
        return np.searchsorted(self._codes(self.tables.sums.bots), self._codes(blocks.bots))

    def meetings(self) -> Floats:
        """Return how many blocks each pair of bots has played together."""
        tables = self.tables
        return pair_matrix(self.bots, tables.sums, tables.blocks, tables.blocks)

    def pools(self) -> list[list[int]]:
        """Return the connected components of the graph of meetings, in the order of their first bots."""
        met = self.meetings() > 0
        pools = []
        unvisited = met.any(1)
        while unvisited.any():
            pool = np.arange(len(met)) == unvisited.argmax()
            frontier = pool
            while frontier.any():
                frontier = met[frontier].any(0) & ~pool
                pool = pool | frontier
            pools.append(np.flatnonzero(pool).tolist())
            unvisited = unvisited & ~pool
        return pools

    def same_pool(self) -> NDArray[np.bool_]:
        """Return, for each pair of bots, whether they are in one pool, so that their estimates can be compared."""
        same = np.zeros((self.bots, self.bots), dtype=bool)
        for pool in self.pools():
            same[np.ix_(pool, pool)] = True
        return same

    @property
    def is_gauntlet(self) -> bool:
        """Whether this is a gauntlet. One with a single table is also a round-robin, and counts as that."""
        return self._planned == "gauntlet" and self.bots > self.table_size

    def is_unbalanced(self) -> bool:
        """Return whether some tables have had more than their turn, as in a league or in a run that was stopped."""
        if self._planned == "league":
            return True
        if self.is_gauntlet:
            return False
        counts = self.tables.blocks
        if not len(counts):
            return False
        rated = np.count_nonzero(np.bincount(self.tables.sums.bots.ravel()))
        fewest = counts.min() if len(counts) == comb(rated, self.table_size) else 0
        return bool(fewest < min(counts.max() - 1, EVEN_ENOUGH * counts.max()))

    def evenness(self) -> Evenness:
        if self.is_gauntlet:
            return "gauntlet"
        met = self.meetings()[self.same_pool() & ~np.eye(self.bots, dtype=bool)]
        return "uneven" if self.is_unbalanced() or (len(met) and met.min() < EVEN_ENOUGH * met.max()) else "even"

    def effective_blocks(self, weights: Floats, blocks: Floats) -> Floats:
        """Return each bot's effective number of blocks, given a weight for each table's blocks.

        This is the effective sample size of Kish, "Survey Sampling" (1965).
        """
        bots = self.tables.sums.bots
        total, squares = (
            sum_by(bots, np.broadcast_to(blocks * weights**power, bots.shape), self.bots) for power in (1, 2)
        )
        return np.asarray((total**2 / np.maximum(squares, 1e-12)).round(6))

    def _codes(self, bots: Integers) -> Integers:
        """Return a sortable integer for each table, whose digits in base `self.bots` are its bots."""
        return bots @ self.bots ** np.arange(self.table_size)[::-1]

    def _merge(self) -> None:
        bots = np.concatenate([part.sums.bots for part in self._parts])
        _, firsts, rows = np.unique(self._codes(bots), return_index=True, return_inverse=True)
        summed: list[NDArray[Any]] = [
            np.column_stack([np.bincount(rows, column, len(firsts)) for column in np.concatenate(parts).T])
            for parts in zip(*(part.columns for part in self._parts), strict=True)
        ]
        self._parts = [Tables(Blocks(bots[firsts], *summed[:4]), *summed[4:])]
