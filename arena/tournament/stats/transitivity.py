"""Whether one scale fits: the pairings that the ratings do not predict, and the cycles that no ratings could.

All the pairs that met are tested together, with Bonferroni's correction. The ratings are fitted to the same results, so
a share lies closer to its prediction than to the truth, and the test errs on the safe side.
"""

from collections.abc import Iterable, Mapping

from arena.tournament.stats.elo import logit
from arena.tournament.stats.intervals import Estimate, bonferroni_factor

MIN_BLOCKS = 20
"""With fewer blocks, a pair's interval is too rough for a test this far out in its tail."""
MOST_CYCLES = 5


def rules_out(share: Estimate, blocks: int, value: float, pairs: int) -> bool:
    """Say whether a pair's true share differs from a value, allowing for the number of `pairs` that are tested."""
    if blocks < MIN_BLOCKS or share.value is None or not 0 < value < 1:
        return False
    if share.value in (0, 1):
        chance_of_winning = value if share.value else 1 - value
        return bool(chance_of_winning**blocks < 0.025 / pairs)
    bound = share.low if value < share.value else share.high
    if bound is None or not 0 < bound < 1:
        return False
    centre = logit(share.value)
    return abs(logit(value) - centre) > bonferroni_factor(pairs) * abs(logit(bound) - centre)


def cycles(wins: Iterable[tuple[int, int]]) -> list[list[int]]:
    """Return the shortest cycles among pairs of a winner and a loser. In each, a bot beats the next."""
    beaten: dict[int, list[int]] = {}
    for winner, loser in wins:
        beaten.setdefault(winner, []).append(loser)
    found = {frozenset(cycle): cycle for start in reversed(beaten) if (cycle := _shortest_cycle(start, beaten))}
    return sorted(found.values(), key=len)[:MOST_CYCLES]


def _shortest_cycle(start: int, beaten: Mapping[int, list[int]]) -> list[int]:
    """Search breadth first for a path that leads back to its start."""
    paths = [[start]]
    reached = {start}
    for path in paths:
        for loser in beaten.get(path[-1], ()):
            if loser == start:
                return path
            if loser not in reached:
                reached.add(loser)
                paths.append([*path, loser])
    return []
