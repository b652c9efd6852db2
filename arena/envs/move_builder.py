"""Build a move from the actions of a fixed list, and show a policy what it needs for each.

Environments and trained bots share this code, so they cannot disagree on what an action means.
"""

from collections.abc import Sequence
from functools import lru_cache
from typing import TypedDict

import numpy as np
from numpy.typing import NDArray

from arena.core.arguments import whole_number
from arena.games.moves import Move
from arena.games.parts.features import FeatureWriter
from arena.games.parts.position import Position
from arena.games.rules import Game, Rules
from arena.learning.layouts import observation_layout

VERSION = 0
"""Trained policies depend on the index of each action and feature, so a change needs a new version."""


class Observation(TypedDict):
    """What a policy is shown when it must choose an action. It is a dictionary with these keys."""

    observation: NDArray[np.float32]
    """The view's [features](docs/training.md#observations), followed by the actions already picked for this move."""
    action_mask: NDArray[np.int8]
    """1 for each allowed action, and 0 for each masked one."""


class Spaces:
    """The sizes of a game's observations and actions under some rules."""

    def __init__(self, game: Game, rules: Rules) -> None:
        self.action_names = game.position(rules).action_names()
        self.layout = observation_layout(game, rules)
        self.observation_size = self.layout.size


def spaces_of(game: Game, rules: Rules) -> Spaces:
    return _cached_spaces(game, tuple(rules.items()))


@lru_cache(64)
def _cached_spaces(game: Game, rules: tuple[tuple[str, int], ...]) -> Spaces:
    return Spaces(game, dict(rules))


class MoveBuilder:
    """Narrow a seat's legal moves down to one. An action is asked for only where several are allowed."""

    def __init__(self, spaces: Spaces, position: Position, seat: int, legal: Sequence[Move]) -> None:
        self._actions = len(spaces.action_names)
        self._features = np.empty((1, spaces.observation_size), np.float32)
        writer = FeatureWriter(self._features)
        writer.start_row(0)
        position.write_observation(writer, seat)
        writer.finish_row()
        self._moves = {move: position.actions_of(move) for move in legal}
        self._picked: set[int] = set()
        self._find_allowed()

    @property
    def move(self) -> Move | None:
        """The chosen move is None while several are left."""
        return next(iter(self._moves)) if len(self._moves) == 1 else None

    def pick(self, action: object) -> None:
        picked = whole_number("an action", action)
        if picked not in self._allowed:
            raise ValueError(f"action {picked} is masked; the allowed ones are {sorted(self._allowed)}")
        self._picked.add(picked)
        self._moves = {move: parts for move, parts in self._moves.items() if any(picked in part for part in parts)}
        self._find_allowed()

    def towards(self, move: Move) -> int:
        """Return the lowest allowed action that is part of a move."""
        return min(self._allowed.intersection(set().union(*self._moves[move])))

    def observation(self) -> Observation:
        features = self._features[0].copy()
        mask = np.zeros(self._actions, np.int8)
        for action in self._picked:
            features[action - self._actions] = 1
        for action in self._allowed:
            mask[action] = 1
        return {"observation": features, "action_mask": mask}

    def _find_allowed(self) -> None:
        """Work out which actions may come next, and pick the action at once if there is only one."""
        self._allowed: set[int] = set()
        for parts in self._moves.values() if len(self._moves) > 1 else ():
            self._allowed |= next(part - self._picked for part in parts if part - self._picked)
        if len(self._allowed) == 1:
            self.pick(*self._allowed)
