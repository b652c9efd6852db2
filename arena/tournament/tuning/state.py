"""A tuning is stored among its run's settings, with every round that has been played."""

from typing import Literal

import msgspec

from arena.referee.setup import Bot

Value = float | int | str | bool | None
CANDIDATES = 8
"""Each round tries this many. Every one of them needs processes of its own, for its opponents too."""
OPTIMISERS = ("cma", "bayes", "spsa")
"""The first is the default."""


class Parameter(msgspec.Struct, frozen=True):
    """A parameter is an option that lies between `low` and `high`, or is one of some `choices`."""

    name: str
    kind: Literal["real", "integer", "choice"]
    low: float = 0.0
    high: float = 0.0
    choices: tuple[Value, ...] = ()


class Round(msgspec.Struct, frozen=True):
    """A round tried some candidates on the same cards. Their points lie in the parameters' `Space`."""

    centre: list[float]
    """The centre was the best guess when the round began."""
    points: list[list[float]]
    results: list[float | None]
    """Each candidate had this mean result, or None if it faulted."""
    error: float
    """A result has this standard error, as far as it is set against the others of its round."""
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
    """The probe that chose between branches and whole matches took this many decisions."""
    rounds: tuple[Round, ...] = ()
    skipped_rounds: int = 0
    """A search that has started over with whole matches skips the cards of the rounds that it had played."""
    best: dict[str, Value] | None = None
    """The best values are known once the search has ended."""

    def matches_in(self, rounds: int) -> int:
        """A match counts once for each candidate that is tried on it."""
        return rounds * self.blocks_a_round * CANDIDATES
