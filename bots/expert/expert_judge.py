"""Expert as a judge for `arena review`: its own choice, found by a race, and what another move loses against it."""

from collections.abc import Iterator, Sequence
from time import process_time

from arena.search import race
from arena.search.skopa import Policy, Search, move_number

BATCH_SIZE = 4
"""The rollouts of each move that make one sample."""
ROUND_SIZE = 6
"""The samples after which moves may drop out of the race."""
INDIFFERENCE = 0.05
"""The points of lead by which a move must be able to win, to stay in the race."""
EFFORT_DIVISOR = 12
"""To measure a loss, each of the two moves gets `effort` divided by this in rollouts."""
EXACT_FROM = 8
"""Near the end of a deal, the rollouts that measure a loss are solved exactly once this number of moves is left."""


def race_moves(
    search: Search, policy: Policy, priors: dict[str, float], exact_from: int, effort: int, deadline: float
) -> str:
    """Return the best move, after `effort` rollouts at most. Most decisions are clear after a small part of them.

    A move's prior is a bonus in points, which is added to each of its rollouts.
    """
    spent = 0

    def sample(moves: Sequence[str]) -> Iterator[list[float]]:
        nonlocal spent
        numbers = list(map(move_number, moves))
        for _ in range(ROUND_SIZE):
            if spent < effort and process_time() < deadline:
                spent += BATCH_SIZE * len(moves)
                totals = search.playouts(numbers, BATCH_SIZE, policy, exact_from)
                yield [total / BATCH_SIZE + priors[move] for move, total in zip(moves, totals, strict=True)]

    return race(list(priors), sample, indifference=INDIFFERENCE)


def loss_of(
    played: str, better: str, search: Search, policy: Policy, moves_left: int, effort: int, deadline: float
) -> float:
    """Return the loss in points of lead. These rollouts had no part in choosing `better`, so they do not favour it."""
    moves = [move_number(better), move_number(played)]
    exact_from = EXACT_FROM if moves_left <= 10 else 0
    total = 0.0
    count = 0
    while not count or (count < effort // EFFORT_DIVISOR and process_time() < deadline):
        best, own = search.playouts(moves, BATCH_SIZE, policy, exact_from)
        total = total + best - own
        count += BATCH_SIZE
    return total / count
