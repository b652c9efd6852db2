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
    """What `Vector.reset` and `Vector.step` return: arrays with a row for each match.

    The next call writes into the same arrays, so copy what you want to keep.
    """

    observations: NDArray[np.float32]
    """What the seat to act sees. The shape is matches × `observation_size`."""
    masks: NDArray[np.bool_]
    """Which actions it may take. The shape is matches × actions."""
    seats: NDArray[np.int64]
    """The seat to act."""
    rewards: NDArray[np.float32]
    """After a deal, the change in each seat's score less the mean change of all sides. The shape is matches × seats."""
    scored: NDArray[np.bool_]
    """Whether the step ended a deal."""
    over: NDArray[np.bool_]
    """Whether it also ended the match. The observation is then the first of a new match."""


class Vector:
    """Many matches that are stepped together. Get one from `vector`."""

    def __init__(self, game: str, rules: Mapping[str, object], count: int) -> None:
        self.count = count = whole_number("count", count, range(1, MAX_MATCHES + 1))
        """The number of matches."""
        chosen = find_game(game)
        self.rules = chosen.rules(rules)
        """The value of every rule option."""
        self.sides = chosen.sides(self.rules)
        """The side of each seat."""
        self._position = first_position(chosen, self.rules)
        spaces = Spaces(chosen, self.rules)
        self.action_names = spaces.action_names
        """The name of each action."""
        self.preview_names = list(self._position.preview_names())
        """The name of each count that `previews` returns."""
        self.observation_size = spaces.observation_size
        """The length of an observation."""
        self.cards = list(chosen.pack.names)
        """The names of the cards, in sort order."""
        self.action_sets = [index for index, name in enumerate(self.action_names) if name.endswith(self.cards[0])]
        """The indices at which a series of actions begins that has one action for each card."""
        self.observed_sets = [block.offset for block in spaces.layout.blocks if block.size == len(self.cards)]
        """The indices of an observation at which a set of cards begins."""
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
        """Begin every match anew. Row i gets the cards of `env` with the seed `seed + i`, and agrees with it step for
        step.
        """
        first = secrets.randbits(128) if seed is None else whole_number("seed", seed)
        for output in self._outputs:
            output[:] = 0
        for row, stepper in enumerate(self._steppers):
            stepper.reset(Random(first + row))
            self._batch.seats[row] = stepper.turn
        return self._batch

    def step(self, actions: ArrayLike) -> VectorStep:
        """Take one action in each match, for the seat to act there.

        Raise `ValueError`, and change nothing, if one of the actions is masked.
        """
        chosen: Any = np.asarray(actions)
        if chosen.shape != (self.count,) or chosen.dtype.kind not in "iu":
            raise ValueError(f"give {self.count:,} whole numbers, not {chosen.dtype} in the shape {chosen.shape}")
        step_all(self._steppers, np.ascontiguousarray(chosen, np.int64), *self._outputs)
        return self._batch

    def previews(self, observations: ArrayLike, masks: ArrayLike) -> NDArray[np.uint8]:
        """Return the [previews](docs/training.md#previews) of the actions, in the shape rows × actions ×
        `preview_names`.

        They are computed from the arguments alone, so these may come from any of the environments. The counts of a
        masked action are 0.
        """
        seen = np.ascontiguousarray(observations, np.float32)
        allowed = np.ascontiguousarray(masks, np.uint8)
        if seen.shape[1:] != (self.observation_size,) or allowed.shape != (len(seen), len(self.action_names)):
            raise ValueError(f"give rows of observations and of their masks, not {seen.shape} and {allowed.shape}")
        counts = np.zeros((*allowed.shape, len(self.preview_names)), np.uint8)
        self._position.add_previews(seen, allowed, counts)
        return counts
