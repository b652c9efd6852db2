"""A move is chosen by a few actions from a fixed list.

Environments and trained bots share this code, so they cannot disagree on what an action means.
"""

from collections.abc import Sequence
from typing import Any, TypedDict

import numpy as np
from numpy.typing import NDArray

from arena.games.driver import Driver
from arena.games.moves import Move
from arena.games.parts.encoding import Encoding
from arena.games.rules import Game, Rules


class Observation(TypedDict):
    """An observation holds the view's features followed by the actions picked so far, and marks the allowed actions."""

    observation: NDArray[np.float32]
    action_mask: NDArray[np.int8]


class MoveBuilder:
    """A choice narrows the legal moves down to one. An action is asked for only where several are allowed."""

    def __init__(self, encoding: Encoding[Any, Any], legal: Sequence[Move]) -> None:
        self._encoding = encoding
        self._moves = {move: encoding.parts(move) for move in legal}
        self._picked: set[int] = set()
        self._find_allowed()

    @property
    def move(self) -> Move | None:
        """The chosen move is None while several are left."""
        return next(iter(self._moves)) if len(self._moves) == 1 else None

    def pick(self, action: int) -> None:
        if action not in self._allowed:
            raise ValueError(f"action {action} is masked; the allowed ones are {sorted(self._allowed)}")
        self._picked.add(action)
        self._moves = {move: parts for move, parts in self._moves.items() if any(action in part for part in parts)}
        self._find_allowed()

    def towards(self, move: Move) -> int:
        """Return the lowest allowed action that is part of a move."""
        return min(self._allowed.intersection(set().union(*self._moves[move])))

    def observation(self, view: Any, seat: int) -> Observation:
        picked, mask = np.zeros((2, len(self._encoding.actions)), dtype=np.int8)
        picked[list(self._picked)] = mask[list(self._allowed)] = 1
        features = np.array(self._encoding.features(view, seat), dtype=np.float32)
        return {"observation": np.concatenate([features, picked]), "action_mask": mask}

    def _find_allowed(self) -> None:
        """Work out which actions may come next, and pick the action at once if there is only one."""
        self._allowed: set[int] = set()
        for parts in self._moves.values() if len(self._moves) > 1 else ():
            self._allowed |= next(part - self._picked for part in parts if part - self._picked)
        if len(self._allowed) == 1:
            self.pick(*self._allowed)


def observation_size(game: Game, rules: Rules) -> int:
    state = game.start(rules)
    state.deal(bytes(range(len(game.pack.names))))
    return len(MoveBuilder(game.encoding(rules), ()).observation(state.view(0), 0)["observation"])


def leads_of(match: Driver) -> list[float]:
    """Return by how much each seat's side is above the mean score. A reward is the change in this."""
    scores = match.state.scores()
    return match.by_seat([score - sum(scores) / len(scores) for score in scores])
