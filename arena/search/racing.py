"""A race finds the best of some options with as few samples as their differences allow.

See Maron and Moore, "Hoeffding Races" (1993). We test paired differences in place of their bound.
"""

from collections.abc import Callable, Hashable, Iterable, Sequence
from math import sqrt
from operator import mul, sub
from typing import TypeVar

OptionT = TypeVar("OptionT", bound=Hashable)

DIGITS = 6
"""Totals that agree to this number of decimals are equal, whatever order they were added up in."""


def race(
    options: Sequence[OptionT],
    sample: Callable[[Sequence[OptionT]], Iterable[Sequence[float]]],
    *,
    errors: float = 2.0,
    indifference: float = 0.0,
) -> OptionT:
    """Return the option with the highest mean value. Of equal ones, return the first.

    `sample` is called with the options that are still in the race. It returns some rows, each with a value for every
    such option on the same guess of the hidden cards. To end the race, it returns no rows.

    After each call, an option drops out unless it could still beat the leader by more than `indifference`. It could if
    that takes no more than `errors` standard errors.
    """
    values: dict[OptionT, list[float]] = {option: [] for option in options}

    def total(option: OptionT) -> float:
        return round(sum(values[option]), DIGITS)

    def could_win(option: OptionT) -> bool:
        gaps = list(map(sub, values[leader], values[option]))
        count = len(gaps)
        if count < 2:
            return True
        variance = max(sum(map(mul, gaps, gaps)) - sum(gaps) ** 2 / count, 0) / (count - 1)
        return total(leader) - total(option) + indifference * count < round(errors * sqrt(variance * count), DIGITS)

    running = list(values)
    leader = max(running, key=total)
    while len(running) > 1 and (rows := list(sample(running))):
        for option, column in zip(running, zip(*rows, strict=True), strict=True):
            values[option] += column
        leader = max(running, key=total)
        running = [option for option in running if option == leader or could_win(option)]
    return leader
