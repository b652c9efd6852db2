"""A view is all that a Skopa seat is shown."""

from typing import Annotated

import msgspec

from arena.core.protocol import Count, in_schema

Cards = list[Annotated[str, in_schema(pattern="^([1-9]|10)[BDKS]$")]]


class SkopaView(msgspec.Struct, omit_defaults=True, gc=False):
    """A Skopa view lists `piles`, `sweeps`, `score` and `points` by side. With four players, side = seat % 2."""

    dealer: Count
    hand: Cards
    table: Cards
    stock: Count
    """The number of cards still to be dealt."""
    piles: list[Cards]
    sweeps: list[int]
    score: list[int]
    """The score before this deal."""
    last_capture: int | None
    history: list[tuple[int, str]]
    points: list[int] | None = None
    """This deal's points, once it is scored."""
