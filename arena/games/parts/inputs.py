"""Many playouts are turned into the arrays that a network takes, and its outputs into points."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from arena.games.parts import playout as compiled
from arena.games.parts.pen import Pen
from arena.games.parts.playout import Playout

SEATS = 4
"""An array by seat has so many places. At a smaller table the first seats come round again."""
ROOM = 1 << 15
"""No playout writes more bytes than this, with all its moves."""
Bytes = NDArray[np.int8]


class Sizes(NamedTuple):
    """These are the numbers of a game's inputs."""

    seen: int
    move: int
    secret: int
    places: int
    holders: int

    @classmethod
    def of(cls, playout: Playout) -> "Sizes":
        """Measure them on any playout that is not over."""
        seen, moves, secret = (Pen(np.zeros(ROOM, np.int8)) for _ in range(3))
        playout.describe(seen)
        playout.describe_moves(moves)
        playout.reveal(secret)
        return cls(seen.at, moves.at // playout.count, secret.at, playout.places, playout.holders)


def positions(playouts: list[Playout], sizes: Sizes, with_secrets: bool) -> Bytes:
    """Return a row for each playout: what the seat to move sees, and then perhaps the secrets."""
    secret = sizes.secret if with_secrets else 0
    rows = np.zeros((len(playouts), sizes.seen + secret), np.int8)
    compiled.describe_all(playouts, Pen(rows.ravel()), sizes.seen, secret)
    return rows


def options(playouts: list[Playout], sizes: Sizes) -> tuple[Bytes, NDArray[np.int64]]:
    """Return a row for each option of each playout, and how many each playout has."""
    counts = np.array([playout.count for playout in playouts], np.int64)
    rows = np.zeros((counts.sum(), sizes.move), np.int8)
    compiled.describe_all_moves(playouts, Pen(rows.ravel()))
    return rows, counts


class Standings(NamedTuple):
    """A seat's value is its lead so far, plus the stake times one of a network's outputs."""

    turns: NDArray[np.int64]
    outputs: NDArray[np.int64]
    """Each seat has the output at this place, as they are counted from the seat to move."""
    stakes: NDArray[np.float32]
    leads: NDArray[np.float32]

    @classmethod
    def of(cls, playouts: Sequence[Playout]) -> "Standings":
        turns, seats = np.zeros((2, len(playouts)), np.int64)
        stakes = np.zeros(len(playouts), np.float32)
        leads = np.zeros((len(playouts), SEATS), np.float32)
        compiled.note_standings(list(playouts), turns, seats, stakes, leads)
        return cls(turns, (np.arange(SEATS) - turns[:, None]) % seats[:, None], stakes, leads)

    def values(self, outputs: NDArray[np.float32]) -> NDArray[np.float32]:
        return self.leads + self.stakes[:, None] * np.take_along_axis(outputs, self.outputs, 1)
