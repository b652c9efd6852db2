"""Expert as a judge for `arena review`: what a move loses against its own choice."""

from time import process_time

from arena.search.skopa import Policy, Search, move_number

EFFORT_DIVISOR = 3
"""Each of the two moves gets `effort` divided by this in rollouts."""
BATCH_SIZE = 8
EXACT_FROM = 8
"""Near the end of a deal, rollouts are solved exactly once this number of moves is left."""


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
