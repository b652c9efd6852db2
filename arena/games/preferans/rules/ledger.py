# cython: auto_pickle=True
"""The ledger keeps each seat's bula, supe and refe, and turns them into scores. ledger.pxd gives the C types.

A seat's bula falls when it makes a contract, and rises when it fails in one or in defence. Supe are the points that a
defender writes against the declarer. A refa, given when all pass, doubles the seat's next contract.
"""

from collections.abc import Sequence

from arena.games import bits
from arena.games.preferans.rules.terms import Terms

MAX_REFAS = 2


class Ledger:
    """`supe[3 * a + b]` is what seat a wrote against seat b. `refas_left` is -1 unless the refe are limited."""

    def __init__(
        self, bula: Sequence[int], refas: Sequence[int], supe: Sequence[Sequence[int]], refas_left: int | None
    ) -> None:
        self.bula = list(bula)
        self.refas = list(refas)
        self.supe = [*supe[0], *supe[1], *supe[2]]
        self.refas_left = -1 if refas_left is None else refas_left

    def figures(self) -> tuple[list[int], list[int], list[list[int]], int | None]:
        """Return what a ledger is made from."""
        supe = self.supe
        rows = [supe[:3], supe[3:6], supe[6:]]
        return self.bula, self.refas, rows, None if self.refas_left < 0 else self.refas_left

    def lowest_bula(self) -> int:
        return min(self.bula[0], self.bula[1], self.bula[2])

    def all_bule(self) -> int:
        return self.bula[0] + self.bula[1] + self.bula[2]

    def ends_match(self, sum_to_zero: bool) -> bool:
        return (self.all_bule() if sum_to_zero else self.lowest_bula()) <= 0

    def gives_refa(self, terms: Terms) -> bool:
        """Say whether a deal counts as passed out, and a refa may be written for it."""
        is_allowed = self.refas_left < 0 or (self.refas_left > 0 and self.lowest_bula() >= 0)
        return is_allowed and (not terms.contract or terms.lacks_kontra())

    def after(self, terms: Terms) -> "Ledger":
        """Return a new ledger with a finished deal written down. This one stays as it is, so it can be shared."""
        ledger = Ledger.__new__(Ledger)
        if not bits.COMPILED:
            ledger.bula = [0] * 3
            ledger.refas = [0] * 3
            ledger.supe = [0] * 9
        for seat in range(3):
            ledger.bula[seat] = self.bula[seat]
            ledger.refas[seat] = self.refas[seat]
        for index in range(9):
            ledger.supe[index] = self.supe[index]
        ledger.refas_left = self.refas_left
        ledger._write(terms)
        return ledger

    def _write(self, terms: Terms) -> None:
        if self.gives_refa(terms):
            self.refas_left -= self.refas_left > 0
            for seat in range(3):
                self.refas[seat] = min(self.refas[seat] + 1, MAX_REFAS)
        elif terms.contract:
            self._write_contract(terms)

    def _write_contract(self, terms: Terms) -> None:
        declarer = terms.declarer
        made = terms.made()
        rules = terms.rules
        value = defenders_value = terms.value()
        if self.refas[declarer]:
            self.refas[declarer] -= 1
            value *= 2
            if rules["refa_doubles_defenders"]:
                defenders_value = value
        for seat in range(3):
            if terms.answers_for(seat) and terms.falls_short(seat):
                self.bula[seat] += defenders_value
        if made and rules.get("sum_to_zero"):
            value = min(value, self.all_bule())
        self.bula[declarer] += -value if made else value
        for seat in range(3):
            if terms.answers_for(seat):
                self.supe[3 * seat + declarer] += min(defenders_value, value) * terms.counted(seat)
            if rules["clamp_bula"]:
                self.bula[seat] = max(self.bula[seat], 0)

    def thirds(self, seat: int) -> int:
        """Return a seat's exact score in thirds of a point, which makes it a whole number."""
        thirds = 10 * (self.all_bule() - 3 * self.bula[seat])
        for other in range(3):
            thirds += 3 * (self.supe[3 * seat + other] - self.supe[3 * other + seat])
        return thirds

    def scores(self) -> list[int]:
        """Return the scores rounded down, with the missing points given to the highest, so that they sum to zero."""
        scores = []
        missing = (self.thirds(0) % 3 + 3) % 3  # The three exact scores always leave the same remainder.
        for seat in range(3):
            own = self.thirds(seat)
            ahead = 0
            for other in range(3):
                ahead += self.thirds(other) > own or (self.thirds(other) == own and other < seat)
            scores.append((own - missing) // 3 + (ahead < missing))
        return scores
