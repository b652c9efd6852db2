"""What a Preferans seat is shown."""

import msgspec


class View(msgspec.Struct, gc=False):
    """`tricks`, `bula` and `refas` are by seat; `supe[a][b]` is what a wrote against b."""

    dealer: int
    phase: str
    """`bid`, `discard`, `contract`, `defend` or `play`; `over` once the deal is scored."""
    hand: list[str]
    bid: int
    declarer: int | None
    talon: list[str] | None
    discard: list[str] | None
    contract: str | None
    defending: list[int]
    trick: list[tuple[int, str]]
    tricks: list[int]
    bula: list[int]
    refas: list[int]
    supe: list[list[int]]
    history: list[tuple[int, str]]
