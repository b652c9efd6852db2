"""A sheet and a result are the ledger and the terms of a contract as plain values, for bots and views."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from arena.games.preferans.rules.cards import NUMBERS
from arena.games.preferans.rules.ledger import Ledger
from arena.games.preferans.rules.terms import Terms
from arena.games.preferans.rules.view import ALL_SEATS, PreferansView
from arena.games.rules import RulesError

MAX_REFAS = 2
"""A seat holds at most this number of refe. With `limited_refe`, that is also all that a match gives."""


class Result(NamedTuple):
    """The terms of a contract and the tricks taken, which `Sheet.after` can score."""

    declarer: int
    contract: int
    """The contract's number, from 2 to 7."""
    defending: Sequence[int]
    """The seats that chose to defend."""
    tricks: Sequence[int] = (0, 0, 0)
    """The tricks taken, by seat."""
    igra: bool = False
    """This field and the next three are those of a `PreferansView` in the traditional game."""
    kontra: int = 0
    doubler: int | None = None
    caller: int | None = None

    @classmethod
    def of(cls, view: PreferansView) -> "Result":
        """Return the deal as it stands in a view. Raise `ValueError` if no contract has been named."""
        if view.declarer is None or view.contract is None:
            raise ValueError("no contract has been named")
        calls = view.igra, view.kontra, view.doubler, view.caller
        return cls(view.declarer, NUMBERS[view.contract], tuple(view.defending), tuple(view.tricks), *calls)

    def terms(self, rules: Mapping[str, int]) -> Terms:
        terms = Terms(rules)
        declarer, terms.contract, defending, tricks, terms.igra, terms.kontra, doubler, caller = self
        terms.declarer = ALL_SEATS[declarer]
        terms.won = list(tricks)
        terms.defending = sum([1 << seat for seat in defending])
        terms.doubler = -1 if doubler is None else doubler
        terms.caller = -1 if caller is None else caller
        return terms

    @property
    def value(self) -> int:
        """The contract's value, counting igra and kontra but no refa."""
        return self.terms({}).value()

    @property
    def opponents(self) -> tuple[int, int]:
        """The two seats other than the declarer's."""
        return (self.declarer + 1) % 3, (self.declarer + 2) % 3

    def lacks_kontra(self, rules: Mapping[str, int]) -> bool:
        """Say whether the rule `spades_need_kontra` keeps this contract from being played."""
        return self.terms(rules).lacks_kontra()

    def is_played(self, rules: Mapping[str, int]) -> bool:
        """Say whether the cards are played. Except in betl, that needs a defender, and any kontra that is required."""
        return self.terms(rules).is_played()

    def playing(self, rules: Mapping[str, int]) -> Sequence[int]:
        """Return the seats that play cards, sorted."""
        absent = self.terms(rules).absent()
        return ALL_SEATS if absent < 0 else [seat for seat in ALL_SEATS if seat != absent]

    def leader(self, dealer: int, rules: Mapping[str, int]) -> int:
        """Return the seat that leads to the first trick."""
        return self.terms(rules).leader(dealer)


class Sheet(NamedTuple):
    """A Preferans score sheet. Its fields are those of a `PreferansView`. Each deal gives a new sheet."""

    bula: list[int]
    refas: list[int]
    supe: list[list[int]]
    refas_left: int | None = None

    @classmethod
    def blank(cls, rules: Mapping[str, int]) -> "Sheet":
        supe = [[0] * 3 for _ in range(3)]
        return cls([rules["bula"]] * 3, [0] * 3, supe, MAX_REFAS if rules["limited_refe"] else None)

    def after(self, result: Result, rules: Mapping[str, int]) -> "Sheet":
        """Return the sheet after a deal with this result."""
        return Sheet(*Ledger(*self).after(result.terms(rules)).figures())

    def check(self, rules: Mapping[str, int]) -> None:
        """Raise RulesError unless a match under the rules could have this sheet."""
        rows = self.bula, self.refas, *self.supe
        if [len(row) for row in rows] != [3] * 5:
            raise RulesError("bula, refas and supe are listed for three seats")
        if max(abs(self.refas_left or 0), max(map(max, rows)), -min(map(min, rows))) >= 1 << 31:
            raise RulesError("a standing's figures must be below 2^31")
        if rules["limited_refe"] and self.refas_left not in range(MAX_REFAS + 1):
            raise RulesError(f"refas_left is 0 to {MAX_REFAS}, not {self.refas_left}")
        if not 0 <= min(self.refas) <= max(self.refas) <= MAX_REFAS:
            raise RulesError(f"each seat has 0 to {MAX_REFAS} refas, not {self.refas}")
        if any(min(row) < 0 or row[seat] for seat, row in enumerate(self.supe)):
            raise RulesError("supe are never below 0, and no seat writes any against itself")

    def thirds(self) -> list[int]:
        """Return each seat's exact score in thirds of a point, which makes it a whole number."""
        return list(map(Ledger(*self).thirds, ALL_SEATS))

    def scores(self) -> list[int]:
        return Ledger(*self).scores()
