"""A Skopa move is written `7D` if it lays that card down, and `7D:3B+4K` if it takes those cards."""

from functools import lru_cache

from arena.games.moves import Move
from arena.games.skopa.rules.cards import PACK


class SkopaMove(Move, frozen=True):
    """A Skopa move as a value. `str(move)` gives its text, such as `7D` or `7D:3B+4K`."""

    card: str
    """The card played from the hand."""
    taken: tuple[str, ...] = ()
    """The cards that it takes from the table, sorted. This is empty if the card is laid down."""

    @classmethod
    def parse(cls, text: str) -> "SkopaMove":
        """Read a move from `legal` or from a history. Raise `ValueError` if the text is not a move."""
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
