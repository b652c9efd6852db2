"""Word a deal's points and a forfeit by side, in a presenter's marks."""

from collections.abc import Iterable, Sequence

from arena.core.records import Fault


def forfeited_seats(sides: Sequence[int], faults: Iterable[Fault]) -> list[int]:
    """Return the seats that lose by these faults: the one that faulted, and its partner."""
    guilty = {sides[fault.seat] for fault in faults}
    return [seat for seat, side in enumerate(sides) if side in guilty]


def with_partner(sides: Sequence[int], fault: Fault) -> str:
    """Return what follows "X forfeits" if X has a partner."""
    return "".join(f", and [@{seat}] with it" for seat in forfeited_seats(sides, [fault]) if seat != fault.seat)


def deal_points(sides: Sequence[int], before: Sequence[int], after: Sequence[int], with_leads: bool) -> str:
    """Word what each side gained between two lists of scores by seat.

    A lead is a side's points less the mean of the others'. It is the figure by which a bot's worst deal is listed in
    a game whose scores do not sum to zero.
    """
    points = {side: after[seat] - before[seat] for seat, side in enumerate(sides)}
    parts = []
    for side, own in points.items():
        names = " & ".join(f"[@{seat}]" for seat, other in enumerate(sides) if other == side)
        lead = own - (sum(points.values()) - own) / (len(points) - 1)
        parts.append(f"{names} {own:+}" + (f" (lead {lead:+zg})" if with_leads else ""))
    return ", ".join(parts)
