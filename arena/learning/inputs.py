"""Turn many positions into the arrays that a champion's network takes, and its outputs into points."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from arena.games.parts.features import FeatureWriter
from arena.games.parts.position import Position
from arena.learning import batches
from arena.learning.layouts import NetworkLayout

MAX_SEATS = 4
"""An array by seat has this number of columns. At a smaller table the first seats repeat."""
Bytes = NDArray[np.int8]


def position_rows(positions: list[Position], layout: NetworkLayout, with_secrets: bool) -> Bytes:
    """Return a row for each position: what the seat to move sees, and then perhaps what only the critic may."""
    rows = np.empty((len(positions), layout.public.size + with_secrets * layout.secret.size), np.int8)
    batches.write_positions(positions, FeatureWriter(rows), with_secrets)
    return rows


def candidate_rows(positions: list[Position], layout: NetworkLayout) -> tuple[Bytes, NDArray[np.int64]]:
    """Return a row for each candidate of each position, and how many each position has."""
    counts = np.array([position.candidate_count for position in positions], np.int64)
    rows = np.empty((counts.sum(), layout.ply.size), np.int8)
    batches.write_candidates(positions, FeatureWriter(rows))
    return rows, counts


def owners(counts: NDArray[np.int64]) -> NDArray[np.int64]:
    """Return for each candidate the index of its position, given how many each position has."""
    return np.arange(len(counts)).repeat(counts)


def firsts(counts: NDArray[np.int64]) -> NDArray[np.int64]:
    """Return the index of each position's first candidate."""
    indices: NDArray[np.int64] = counts.cumsum() - counts
    return indices


class ValueTerms(NamedTuple):
    """A seat's value is its lead so far, plus the stake times one of the critic's outputs."""

    turns: NDArray[np.int64]
    output_indices: NDArray[np.int64]
    """This says which output each seat has, as the outputs are counted from the seat to move."""
    stakes: NDArray[np.float32]
    leads: NDArray[np.float32]

    @classmethod
    def of(cls, positions: list[Position]) -> "ValueTerms":
        turns = np.zeros(len(positions), np.int64)
        seats = np.zeros(len(positions), np.int64)
        stakes = np.zeros(len(positions), np.float32)
        leads = np.zeros((len(positions), MAX_SEATS), np.float32)
        batches.write_value_terms(positions, turns, seats, stakes, leads)
        return cls(turns, (np.arange(MAX_SEATS) - turns[:, None]) % seats[:, None], stakes, leads)

    def values(self, outputs: NDArray[np.float32]) -> NDArray[np.float32]:
        """Return each position's value for each seat, in points."""
        return self.leads + self.stakes[:, None] * np.take_along_axis(outputs, self.output_indices, 1)
