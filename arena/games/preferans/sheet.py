"""The score sheet keeps each seat's bula, supe and refe, and turns them into scores.

A seat's bula falls when it makes a contract, and rises when it fails in one or in defence. Supe are the points that a
defender writes against the declarer. A refa, given when all pass, doubles the seat's next contract.
"""

from collections.abc import Mapping
from typing import NamedTuple

from arena.games.preferans.cards import BETL
from arena.games.preferans.result import Defence, Result

MOST_REFAS = 2
BETL_SUPE = 5
"""With `betl_supe`, a failed betl counts as this many tricks for a defender."""


class Sheet(NamedTuple):
    """A sheet is never changed: each deal gives a new one. `supe[a][b]` is what seat a wrote against seat b."""

    bula: list[int]
    refas: list[int]
    supe: list[list[int]]
    refas_left: int | None = None
    """With `limited_refe`, so many more passed-out deals give a refa."""

    @classmethod
    def blank(cls, rules: Mapping[str, int]) -> "Sheet":
        supe = [[0] * 3 for _ in range(3)]
        return cls([rules["bula"]] * 3, [0] * 3, supe, MOST_REFAS if rules["limited_refe"] else None)

    @property
    def allows_refa(self) -> bool:
        return self.refas_left is None or (self.refas_left > 0 and min(self.bula) >= 0)

    def ends_match(self, rules: Mapping[str, int]) -> bool:
        return (sum if rules.get("sum_to_zero") else min)(self.bula) <= 0

    def passed_out(self) -> "Sheet":
        if not self.allows_refa:
            return self
        refas = [min(count + 1, MOST_REFAS) for count in self.refas]
        return Sheet(self.bula, refas, self.supe, self.refas_left and self.refas_left - 1)

    def passes_out(self, result: Result, rules: Mapping[str, int]) -> bool:
        """Say whether a deal with a contract counts as passed out."""
        return result.lacks_kontra(rules) and self.allows_refa

    def after(self, result: Result, rules: Mapping[str, int]) -> "Sheet":
        if self.passes_out(result, rules):
            return self.passed_out()
        bula, refas, supe = self.bula.copy(), self.refas.copy(), [row.copy() for row in self.supe]
        declarer, made = result.declarer, result.made
        value = defenders_value = result.value
        if refas[declarer]:
            refas[declarer] -= 1
            value *= 2
            if rules["refa_doubles_defenders"]:
                defenders_value = value
        defences = _betl_defences(result, rules) if result.contract == BETL else result.defences(rules)
        for seat, _, enough in defences:
            if not enough:
                bula[seat] += defenders_value
        if made and rules.get("sum_to_zero"):
            value = min(value, sum(bula))
        bula[declarer] += -value if made else value
        for seat, tricks, _ in defences:
            supe[seat][declarer] += min(defenders_value, value) * tricks
        if rules["clamp_bula"]:
            bula = [max(left, 0) for left in bula]
        return Sheet(bula, refas, supe, self.refas_left)

    def written_against(self, seat: int) -> int:
        return sum(row[seat] for row in self.supe)

    def thirds(self) -> list[int]:
        """Return the exact scores in thirds of a point, which makes them whole numbers."""
        return [
            10 * (sum(self.bula) - 3 * self.bula[seat]) + 3 * (sum(self.supe[seat]) - self.written_against(seat))
            for seat in range(3)
        ]

    def scores(self) -> list[int]:
        """Return the scores rounded down, with the missing points given to the highest, so that they sum to zero."""
        thirds = self.thirds()
        scores = [exact // 3 for exact in thirds]
        for seat in sorted(range(3), key=lambda seat: -thirds[seat])[: -sum(scores)]:
            scores[seat] += 1
        return scores


def _betl_defences(result: Result, rules: Mapping[str, int]) -> list[Defence]:
    """Return what betl does to the defenders, in the shape of other contracts' defences."""
    tricks = BETL_SUPE if not result.made and rules.get("betl_supe") else 0
    if result.doubler is not None:
        return [(result.doubler, tricks, not result.made)]
    return [(seat, tricks, True) for seat in result.opponents]
