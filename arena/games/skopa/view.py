"""What a Skopa seat is shown."""

import msgspec


class View(msgspec.Struct, omit_defaults=True, gc=False):
    """`piles`, `sweeps`, `score` and `points` are by side: in pairs, side = seat % 2."""

    dealer: int
    hand: list[str]
    table: list[str]
    stock: int
    piles: list[list[str]]
    sweeps: list[int]
    score: list[int]
    """Before this deal."""
    last_capture: int | None
    history: list[tuple[int, str]]
    points: list[int] | None = None
    """This deal's points, once it is scored."""
