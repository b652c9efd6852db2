"""A vector environment steps many matches at once in compiled code, with everything in numpy arrays."""

import secrets
from collections.abc import Mapping
from random import Random
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from arena.core.arguments import whole_number
from arena.envs.move_builder import Spaces
from arena.games.parts.features import FeatureWriter
from arena.games.registry import find_game
from arena.learning.layouts import first_position
from arena.learning.stepper import Stepper, step_all

MAX_MATCHES = 1 << 20


class VectorStep(NamedTuple):
    """Each array has a row for each match. The next step writes into the same arrays, so copy what must last."""

    observations: NDArray[np.float32]
    masks: NDArray[np.bool_]
    seats: NDArray[np.int64]
    """The observation and the mask are those of this seat, which acts next."""
    rewards: NDArray[np.float32]
    """The step has given each seat this reward."""
    scored: NDArray[np.bool_]
    """The step has ended a deal."""
    over: NDArray[np.bool_]
    """The step has ended the match, and the observation is the first of a new one."""


class Vector:
    def __init__(self, game: str, rules: Mapping[str, object], count: int) -> None:
        self.count = count = whole_number("count", count, range(1, MAX_MATCHES + 1))
        chosen = find_game(game)
        self.rules = chosen.rules(rules)
        self.sides = chosen.sides(self.rules)
        self._position = first_position(chosen, self.rules)
        spaces = Spaces(chosen, self.rules)
        self.action_names = spaces.action_names
        self.preview_names = list(self._position.preview_names())
        self.observation_size = spaces.observation_size
        self.cards = list(chosen.pack.names)
        self.action_sets = [index for index, name in enumerate(self.action_names) if name.endswith(self.cards[0])]
        """A run of actions with one for each card begins at each of these indices."""
        self.observed_sets = [block.offset for block in spaces.layout.blocks if block.size == len(self.cards)]
        """A set of cards begins at each of these indices of an observation."""
        self._batch = batch = VectorStep(
            np.zeros((count, self.observation_size), np.float32),
            np.zeros((count, len(self.action_names)), np.bool_),
            np.zeros(count, np.int64),
            np.zeros((count, len(self.sides)), np.float32),
            np.zeros(count, np.bool_),
            np.zeros(count, np.bool_),
        )
        masks = batch.masks.view(np.uint8)
        self._outputs = masks, batch.seats, batch.rewards, batch.scored.view(np.uint8), batch.over.view(np.uint8)
        writer = FeatureWriter(batch.observations)
        self._steppers = [Stepper(chosen, self.rules, writer, row, masks[row]) for row in range(count)]
        self.reset()

    def reset(self, seed: int | None = None) -> VectorStep:
        """Begin every match anew. The one in row i has the cards of the PettingZoo environment with `seed` + i."""
        first = secrets.randbits(128) if seed is None else whole_number("seed", seed)
        for output in self._outputs:
            output[:] = 0
        for row, stepper in enumerate(self._steppers):
            stepper.reset(Random(first + row))
            self._batch.seats[row] = stepper.turn
        return self._batch

    def step(self, actions: ArrayLike) -> VectorStep:
        """Take one action in each match. Raise ValueError, and change nothing, if one of them is masked."""
        chosen: Any = np.asarray(actions)
        if chosen.shape != (self.count,) or chosen.dtype.kind not in "iu":
            raise ValueError(f"give {self.count:,} whole numbers, not {chosen.dtype} in the shape {chosen.shape}")
        step_all(self._steppers, np.ascontiguousarray(chosen, np.int64), *self._outputs)
        return self._batch

    def previews(self, observations: ArrayLike, masks: ArrayLike) -> NDArray[np.uint8]:
        """Return a count for each row, action and name in `preview_names`. Those of a masked action are 0."""
        seen = np.ascontiguousarray(observations, np.float32)
        allowed = np.ascontiguousarray(masks, np.uint8)
        if seen.shape[1:] != (self.observation_size,) or allowed.shape != (len(seen), len(self.action_names)):
            raise ValueError(f"give rows of observations and of their masks, not {seen.shape} and {allowed.shape}")
        counts = np.zeros((*allowed.shape, len(self.preview_names)), np.uint8)
        self._position.add_previews(seen, allowed, counts)
        return counts
