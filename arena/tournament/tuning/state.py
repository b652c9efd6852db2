"""A tuning as it is stored among its run's settings, with every round that has been played."""

from typing import Literal

import msgspec

from arena.referee.setup import Bot

Value = float | int | str | bool | None
CANDIDATES = 8
"""The number of candidates in a round. Each needs processes of its own, for its opponents too."""
OPTIMISERS = ("cma", "bayes", "spsa")
"""The optimisers' names, with the default first."""


class Parameter(msgspec.Struct, frozen=True):
    """An option that lies between `low` and `high`, or is one of some `choices`."""

    name: str
    kind: Literal["real", "integer", "choice"]
    low: float = 0.0
    high: float = 0.0
    choices: tuple[Value, ...] = ()


class Round(msgspec.Struct, frozen=True):
    """The candidates that were tried on the same cards, as points in the parameters' `Space`, and their results."""

    centre: list[float]
    """The best guess when the round began."""
    points: list[list[float]]
    results: list[float | None]
    """Each candidate's mean result, or None if it faulted."""
    error: float
    """The standard error of a result, relative to the others of its round."""
    decisions: int

    @property
    def failed(self) -> bool:
        return all(result is None for result in self.results)


class Tuning(msgspec.Struct, frozen=True):
    parameters: tuple[Parameter, ...]
    optimiser: str
    planned_rounds: int
    blocks_a_round: int
    against: tuple[Bot, ...] = ()
    """Without opponents, the bot plays against itself with the best values so far."""
    by_branches: bool = False
    probed: int = 0
    """The number of decisions taken by the probe that chose between branches and whole matches."""
    rounds: tuple[Round, ...] = ()
    skipped_rounds: int = 0
    """The number of rounds whose cards are skipped, since they were played before the search started over."""
    best: dict[str, Value] | None = None
    """The best values, once the search has ended."""

    def matches_in(self, rounds: int) -> int:
        """Return the matches in a number of rounds. A match counts once for each candidate that is tried on it."""
        return rounds * self.blocks_a_round * CANDIDATES
