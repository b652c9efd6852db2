"""A game's judging sorts its decisions into the kinds that a review reports on."""

from typing import Generic

from arena.core.protocol import ViewT
from arena.games.rules import MoveT, Rules


class Judging(Generic[ViewT, MoveT]):
    """By default all decisions are of one kind."""

    kinds: tuple[str, ...] = ("move",)

    def __init__(self, rules: Rules) -> None:
        self.rules = rules

    def kind_of(self, view: ViewT, played: MoveT, better: MoveT) -> str:
        """Return the one of `kinds` under which a review files the difference between two moves."""
        return "move"
