"""A view is all that a Preferans seat is shown."""

from collections.abc import Sequence
from typing import Annotated

import msgspec

from arena.core.protocol import Count, in_schema
from arena.games.pack import select
from arena.games.preferans.rules.cards import CONTRACTS, NO_TRUMP, PACK, SUITS
from arena.games.preferans.rules.kernel import shown_voids
from arena.games.preferans.rules.moves import PreferansMove

PHASES = ("bid", "discard", "contract", "defend", "play")
PHASES_WITHIN = {"igra": "bid", "kontra": "defend"}
"""Each phase of the traditional game ends one of those above."""
ALL_SEATS = 0, 1, 2
SUIT_NAMES = tuple(SUITS)
SUIT_NUMBERS = {name: suit for suit, name in enumerate(SUITS)}
Cards = list[Annotated[str, in_schema(pattern="^[789TJQKA][SDHC]$")]]


class PreferansView(msgspec.Struct, omit_defaults=True, gc=False):
    """A Preferans view lists `tricks`, `bula` and `refas` by seat. `supe[a][b]` is what seat a wrote against seat b."""

    dealer: Count
    phase: Annotated[str, in_schema(enum=[*PHASES, *PHASES_WITHIN, "over"])]
    """The phase is `over` once the deal is scored."""
    hand: Cards
    bid: Count
    declarer: int | None
    talon: Cards | None
    discard: Cards | None
    contract: Annotated[str, in_schema(enum=list(CONTRACTS.values()))] | None
    defending: list[int]
    trick: list[tuple[int, str]]
    tricks: list[int]
    bula: list[int]
    refas: list[int]
    supe: list[list[int]]
    history: list[tuple[int, str]]
    igra: bool = False
    """This field and the next five keep their defaults unless an option of the traditional game is on."""
    kontra: Count = 0
    doubler: int | None = None
    caller: int | None = None
    playing: Sequence[int] = ALL_SEATS
    refas_left: int | None = None
    refa_given: bool = False
    """In the traditional game, true in a scored deal that gave everybody a refa."""

    def moves(self) -> list[tuple[int, PreferansMove]]:
        """Return the history as pairs of a seat and its `PreferansMove`."""
        return [(seat, PreferansMove.parse(text)) for seat, text in self.history]

    def cards_played(self) -> list[tuple[int, str]]:
        """Return the cards played to tricks so far, in order, as pairs of a seat and its card."""
        return [(seat, text) for seat, text in self.history if text in PACK.numbers]

    def voids(self, trump: str | None = None) -> list[set[str]]:
        """Return, by seat, the suits in which the play has shown it to have no cards.

        These are the suits that it failed to follow. If you give the `trump` suit, such as `"H"`, that is included for
        a seat that neither followed nor trumped.
        """
        masks = self.void_masks(SUIT_NUMBERS.get(trump or "", NO_TRUMP))
        return [set(select(SUIT_NAMES, mask)) for mask in masks]

    def void_masks(self, trump: int) -> list[int]:
        """Return `voids` with a bit for each suit. The trump is a suit's number too, or NO_TRUMP."""
        masks = [0, 0, 0]
        for index, (seat, name) in enumerate(self.cards_played()):
            if index % len(self.playing) == 0:
                led = name
            elif name[1] != led[1]:
                masks[seat] |= shown_voids(PACK.numbers[led], PACK.numbers[name], trump)
        return masks


class TraditionalView(PreferansView):
    """Without defaults, the fields of the traditional game are sent whatever their values."""

    igra: bool
    kontra: Count
    doubler: int | None
    caller: int | None
    playing: Sequence[int]
    refas_left: int | None
