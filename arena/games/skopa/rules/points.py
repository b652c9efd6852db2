"""Add up the points of a deal. points.pxd gives the C types."""

from typing import Any

from arena.games import bits
from arena.games.skopa.rules import kernel, variants

KINDS = "cards", "dinari", "lijepa", "setante", "skope", "napole", "re_bello"
KIND_COUNT = 7
CONTESTED_KINDS = 4
"""The first four kinds are each one point, for the side that leads alone."""
SKOPE = 4
NAPOLE = 5
RE_BELLO = 6
_RULE_OF_KIND = {"napole": variants.NAPOLA, "re_bello": variants.RE_BELLO}
_HAS_EXTRAS = variants.NAPOLA | variants.RE_BELLO


class DealPoints:
    """The points of each side as its pile stands: `totals[side]`, and `by_kind[KIND_COUNT * side + kind]`."""

    def __init__(self) -> None:
        if not bits.COMPILED:
            self.totals = [0] * 3
            self.by_kind = [0] * 21

    def count(self, piles: Any, sweeps: Any, variant: int) -> None:
        """Count the points of three sides. Where there are only two, the third has an empty pile."""
        for side in range(3):
            row = KIND_COUNT * side
            for kind in range(KIND_COUNT):
                self.by_kind[row + kind] = 0
            self.by_kind[row + SKOPE] = sweeps[side]
            if variant & _HAS_EXTRAS:
                self.by_kind[row + NAPOLE] = kernel.extra_points(piles[side], variant & kernel.NAPOLA)
                self.by_kind[row + RE_BELLO] = kernel.extra_points(piles[side], variant & kernel.RE_BELLO)
            self.totals[side] = sweeps[side] + self.by_kind[row + NAPOLE] + self.by_kind[row + RE_BELLO]
        for kind in range(CONTESTED_KINDS):
            side = kernel.point_winner(piles[0], piles[1], piles[2], kind, variant)
            if side >= 0:
                self.by_kind[KIND_COUNT * side + kind] = 1
                self.totals[side] += 1


def point_kinds(variant: int) -> tuple[str, ...]:
    """Return the kinds of points that a variant has."""
    return tuple([kind for kind in KINDS if kind not in _RULE_OF_KIND or variant & _RULE_OF_KIND[kind]])


def by_side(by_kind: list[int], sides: int, variant: int) -> list[list[int]]:
    """Split figures in the order of `DealPoints.by_kind` into a row of the variant's kinds for each side."""
    kinds = [KINDS.index(kind) for kind in point_kinds(variant)]
    return [[by_kind[KIND_COUNT * side + kind] for kind in kinds] for side in range(sides)]


def deal_points(piles: list[int], sweeps: list[int], variant: int) -> list[list[int]]:
    """Return for each side its points of each of the `point_kinds`."""
    three_piles = [*piles, 0, 0][:3]
    three_sweeps = [*sweeps, 0, 0][:3]
    points = DealPoints()
    points.count(three_piles, three_sweeps, variant)
    return by_side(points.by_kind, len(piles), variant)


def is_won(totals: list[int], target: int) -> bool:
    best = max(totals)
    return best >= target and totals.count(best) == 1
