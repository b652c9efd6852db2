"""A Skopa move is written `7D` if it lays that card down, and `7D:3B+4K` if it takes those cards."""

from functools import lru_cache

from arena.games.moves import Move
from arena.games.skopa.rules.cards import PACK


class SkopaMove(Move, frozen=True):
    card: str
    taken: tuple[str, ...] = ()
    """The cards that it takes are sorted."""

    @classmethod
    def parse(cls, text: str) -> "SkopaMove":
        return _parse(text)

    def __str__(self) -> str:
        return f"{self.card}:{'+'.join(self.taken)}" if self.taken else self.card


@lru_cache(1 << 14)
def _parse(text: str) -> SkopaMove:
    card, colon, taken = "".join(text.upper().split()).partition(":")
    try:
        return SkopaMove(PACK.in_order([card])[0], PACK.in_order(taken.split("+") if colon else ()))
    except ValueError:
        raise ValueError(f"{text[:60]!r} is not a move of Skopa") from None
