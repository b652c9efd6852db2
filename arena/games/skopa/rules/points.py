"""A deal's points are of several kinds, of which two come only with their rules. points.pxd gives the C types."""

from arena.games.skopa.rules.kernel import extra_points, point_winner
from arena.games.skopa.rules.variants import NAPOLA, RE_BELLO

_EXTRAS = {"napole": NAPOLA, "re_bello": RE_BELLO}


def point_kinds(variant: int) -> tuple[str, ...]:
    return "cards", "dinari", "lijepa", "setante", "skope", *(kind for kind, bit in _EXTRAS.items() if variant & bit)


def deal_points(piles: list[int], sweeps: list[int], variant: int) -> list[list[int]]:
    """Return for each side its points of each of the `point_kinds`."""
    first, second, third = [*piles, 0, 0][:3]
    points = [[0, 0, 0, 0, count] for count in sweeps[: len(piles)]]
    for point in range(4):
        if (winner := point_winner(first, second, third, point, variant)) >= 0:
            points[winner][point] = 1
    for bit in _EXTRAS.values():
        if variant & bit:
            for own, pile in zip(points, piles, strict=True):
                own.append(extra_points(pile, bit))
    return points


def is_won(totals: list[int], target: int) -> bool:
    best = max(totals)
    return best >= target and totals.count(best) == 1
