"""An encoding turns a game's views and moves into numbers, for bots that learn."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Any, Generic

from arena.core.protocol import ViewT
from arena.games.pack import Pack
from arena.games.rules import MoveT, Rules

if TYPE_CHECKING:
    from arena.games.parts.stepper import Stepper


class Encoding(ABC, Generic[ViewT, MoveT]):
    """Trained policies depend on the place of each action and feature, so a change needs a new environment version."""

    actions: Sequence[str]
    """An action is a place in this list of names."""
    card_sets: int
    """The features begin with so many sets of cards."""
    preview_names: Sequence[str] = ()
    """These things are counted for each allowed action."""

    def __init__(self, rules: Rules) -> None:
        self.rules = rules

    @abstractmethod
    def parts(self, move: MoveT) -> list[set[int]]:
        """Return the actions that make up a move. The sets come in order; within one, any order will do."""

    @abstractmethod
    def features(self, view: ViewT, seat: int) -> list[float]:
        """Return a fixed number of values, each from -1 to 1. Seats and sides are counted from the viewer's."""

    @abstractmethod
    def turn(self, view: ViewT) -> int:
        """Return the seat that is to move in a view. Raise ValueError if the view does not fit the rules."""

    @abstractmethod
    def stepper(self, observation: Any, mask: Any) -> "Stepper":
        """Return what plays a match of a vector environment, and writes these rows."""

    def preview(self, observations: Any, masks: Any, counts: Any) -> None:
        """Add to `counts`, by row and action, what `preview_names` lists."""


def planes(pack: Pack, groups: Iterable[Iterable[str]]) -> list[float]:
    """Return for each group a value for every card of the pack: 1 if it is in the group, and else 0."""
    features: list[float] = []
    for cards in groups:
        plane = [0.0] * len(pack.names)
        for card in cards:
            plane[pack.numbers[card]] = 1.0
        features += plane
    return features


def one_of(place: int | None, size: int) -> list[float]:
    return [float(place == at) for at in range(size)]


def scaled(value: float, scale: float) -> float:
    return max(min(value / scale, 1.0), -1.0)
