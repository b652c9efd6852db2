"""For `arena review`, Expert measures what a move loses against its own choice."""

from time import process_time

from arena.search.skopa import Policy, Search, move_number

EFFORT_A_PLAYOUT = 3
STEP = 8
EXACT_FROM = 8


def loss_of(
    played: str, better: str, search: Search, policy: Policy, moves_left: int, effort: int, deadline: float
) -> float:
    """Return the loss in points of lead. These playouts had no part in choosing `better`, so they do not favour it."""
    total = 0.0
    count = 0
    while not count or (count < effort // EFFORT_A_PLAYOUT and process_time() < deadline):
        best, own = search.playouts(
            [move_number(better), move_number(played)], STEP, policy, EXACT_FROM if moves_left <= 10 else 0
        )
        total = total + best - own
        count = count + STEP
    return total / count
