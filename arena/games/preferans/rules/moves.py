"""A Preferans move is written `pass`, `bid:3`, `hold:3`, `discard:7S+8H`, `contract:sans`, `defend`, `stay` or `7S`.

The traditional game adds `igra`, `igra:hearts`, `call`, `kontra`, `rekontra`, `subkontra` and `mortkontra`.
"""

from functools import lru_cache
from typing import Literal, get_args

from arena.games.moves import Move
from arena.games.preferans.rules.cards import CONTRACTS, PACK

Double = Literal["kontra", "rekontra", "subkontra", "mortkontra"]


class PreferansMove(Move, frozen=True):
    """A Preferans move as a value. `str(move)` gives its text, such as `bid:3`, `discard:7S+8H` or `7S`."""

    kind: Literal["pass", "bid", "hold", "discard", "contract", "defend", "stay", "play", "igra", "call"] | Double
    """What the move does."""
    number: int = 0
    """From 2 to 7 for a bid, a hold, a contract, or an igra that names its contract. Otherwise 0."""
    cards: tuple[str, ...] = ()
    """The card played, or the two discarded, sorted. Another seat's discard has none."""

    @classmethod
    def parse(cls, text: str) -> "PreferansMove":
        """Read a move from `legal` or from a history. Raise `ValueError` if the text is not a move."""
        return _parse(text)

    def __str__(self) -> str:
        if self.number:
            return f"{self.kind}:{CONTRACTS[self.number] if self.kind in ('contract', 'igra') else self.number}"
        if self.kind == "play":
            return self.cards[0]
        return f"{self.kind}:{'+'.join(self.cards)}" if self.cards else self.kind


PASS = PreferansMove("pass")
DEFEND = PreferansMove("defend")
STAY = PreferansMove("stay")
HIDDEN_DISCARD = PreferansMove("discard")
BIDS = {number: PreferansMove("bid", number) for number in CONTRACTS}
HOLDS = {number: PreferansMove("hold", number) for number in CONTRACTS}
DECLARATIONS = {number: PreferansMove("contract", number) for number in CONTRACTS}
PLAYS = tuple(PreferansMove("play", cards=(card,)) for card in PACK.names)
IGRA = PreferansMove("igra")
CALL = PreferansMove("call")
IGRE = {number: PreferansMove("igra", number) for number in CONTRACTS}
DOUBLES = tuple(map(PreferansMove, get_args(Double)))
"""The double at each place answers that level of kontra, and makes the next."""

_WITHOUT_NUMBERS = PASS, DEFEND, STAY, HIDDEN_DISCARD, IGRA, CALL, *DOUBLES, *PLAYS
_WITH_NUMBERS = *BIDS.values(), *HOLDS.values(), *DECLARATIONS.values(), *IGRE.values()
_BY_TEXT = {str(move).upper(): move for move in (*_WITHOUT_NUMBERS, *_WITH_NUMBERS)}


@lru_cache(1 << 12)
def _parse(text: str) -> PreferansMove:
    tidy = "".join(text.upper().split())
    word, _, rest = tidy.partition(":")
    cards = rest.split("+")
    if word == "DISCARD" and len(cards) == 2 and all(card in PACK.numbers for card in cards):
        return PreferansMove("discard", cards=PACK.in_order(cards))
    if tidy not in _BY_TEXT:
        raise ValueError(f"{text[:60]!r} is not a move of Preferans")
    return _BY_TEXT[tidy]
