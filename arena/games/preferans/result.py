"""A result holds the terms of a contract and the tricks taken, and says who plays and who owes what."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from arena.games.preferans.cards import BETL, HIGHEST_BID, LOWEST_BID, NUMBERS
from arena.games.preferans.view import ALL_SEATS, View

DECLARER_NEEDS = 6
EACH_DEFENDER_NEEDS = 2
DEFENDERS_NEED = 4
DOUBLER_NEEDS = 5
IGRA_ADDS = 2
NO_TRICKS = 0, 0, 0


Defence = tuple[int, int, bool]
"""A defence is the seat of a defender who owes tricks, the tricks that he counts, and whether they are enough."""


class Result(NamedTuple):
    """`defending` lists those who came. Where the `rules` are asked for, an option that they leave out is off."""

    declarer: int
    contract: int
    defending: Sequence[int]
    tricks: Sequence[int] = NO_TRICKS
    igra: bool = False
    kontra: int = 0
    doubler: int | None = None
    caller: int | None = None

    @classmethod
    def of(cls, view: View) -> "Result":
        """Return the deal as it stands in a view, once its contract is named."""
        if view.declarer is None or view.contract is None:
            raise ValueError("no contract has been named")
        calls = view.igra, view.kontra, view.doubler, view.caller
        return cls(view.declarer, NUMBERS[view.contract], tuple(view.defending), tuple(view.tricks), *calls)

    @property
    def value(self) -> int:
        """The value counts igra and kontra, but no refa."""
        return (2 * self.contract + (IGRA_ADDS if self.igra else 0)) << self.kontra

    @property
    def opponents(self) -> tuple[int, int]:
        return (self.declarer + 1) % 3, (self.declarer + 2) % 3

    def lacks_kontra(self, rules: Mapping[str, int]) -> bool:
        """Say whether this is the spades that is played only under kontra, and has none."""
        return (
            self.contract == LOWEST_BID and not self.igra and not self.kontra and bool(rules.get("spades_need_kontra"))
        )

    def is_played(self, rules: Mapping[str, int]) -> bool:
        return self.contract == BETL or (bool(self.defending) and not self.lacks_kontra(rules))

    def playing(self, rules: Mapping[str, int]) -> Sequence[int]:
        """Return the seats that play cards, sorted."""
        is_alone = len(self.defending) == 1 and not self.kontra and self.caller is None and self.contract != BETL
        return sorted((self.declarer, *self.defending)) if is_alone and rules.get("absent_sits_out") else ALL_SEATS

    def leader(self, dealer: int, rules: Mapping[str, int]) -> int:
        """Return the seat that leads to the first trick."""
        after, before = self.opponents
        if self.contract == HIGHEST_BID and rules.get("sans_through_declarer"):
            return before if before in self.playing(rules) else after
        return (dealer + 1) % 3 if (dealer + 1) % 3 in self.playing(rules) else (dealer + 2) % 3

    @property
    def made(self) -> bool:
        taken = self.tricks[self.declarer]
        return taken == 0 if self.contract == BETL else taken >= DECLARER_NEEDS or not any(self.tricks)

    def defences(self, rules: Mapping[str, int]) -> list[Defence]:
        """Return the defences of those who owe tricks. In betl nobody does."""
        if self.contract == BETL or not self.is_played(rules):
            return []
        together = sum(self.tricks) - self.tricks[self.declarer]
        if self.doubler is not None:
            return [(self.doubler, together, together >= DOUBLER_NEEDS)]
        if len(self.defending) == 1:
            needs = DEFENDERS_NEED if len(self.playing(rules)) == 3 else EACH_DEFENDER_NEEDS
            return [(self.defending[0], together, together >= needs)]
        are_saved = together >= DEFENDERS_NEED and bool(rules.get("four_together"))
        tricks = self.tricks
        return [(seat, tricks[seat], tricks[seat] >= EACH_DEFENDER_NEEDS or are_saved) for seat in self.defending]
