"""A vector environment steps many matches at once in compiled code, with everything in numpy arrays."""

import secrets
from collections.abc import Callable, Mapping
from random import Random
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from arena.envs.move_builder import observation_size
from arena.games.driver import playable_deck
from arena.games.parts.stepper import step_all
from arena.games.registry import find_game

MOST_MATCHES = 1 << 20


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
        if not isinstance(count, int | np.integer) or not 1 <= count <= MOST_MATCHES:
            raise ValueError(f"count must be a whole number from 1 to {MOST_MATCHES:,}, not {count!r}")
        self._game = find_game(game)
        self.rules = self._game.rules(rules)
        self.sides = self._game.sides(self.rules)
        encoding = self._game.encoding(self.rules)
        self.count = int(count)
        self.action_names = list(encoding.actions)
        self.preview_names = list(encoding.preview_names)
        self._preview = encoding.preview
        self.observation_size = observation_size(self._game, self.rules)
        self.cards = list(self._game.pack.names)
        self.action_sets = [place for place, name in enumerate(self.action_names) if name.endswith(self.cards[0])]
        """A run of actions with one for each card begins at each of these places."""
        picked = self.observation_size - len(self.action_names)
        self.observed_sets = [len(self.cards) * number for number in range(encoding.card_sets)]
        self.observed_sets += [picked + place for place in self.action_sets]
        """So does a set of cards in an observation at each of these."""
        self._batch = batch = VectorStep(
            np.zeros((count, self.observation_size), np.float32),
            np.zeros((count, len(self.action_names)), np.bool_),
            np.zeros(count, np.int64),
            np.zeros((count, len(self.sides)), np.float32),
            np.zeros(count, np.bool_),
            np.zeros(count, np.bool_),
        )
        self._outputs = batch.seats, batch.rewards, batch.scored.view(np.uint8), batch.over.view(np.uint8)
        self._steppers = list(map(encoding.stepper, batch.observations, batch.masks.view(np.uint8)))
        self._blank = self._game.start(self.rules)
        self.reset()

    def reset(self, seed: int | None = None) -> VectorStep:
        """Begin every match anew. The one in row i has the cards of the PettingZoo environment with `seed` + i."""
        first = secrets.randbits(128) if seed is None else int(seed)
        for output in self._outputs:
            output[:] = 0
        for row, stepper in enumerate(self._steppers):
            stepper.restart(self._decks(Random(first + row)))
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
        self._preview(seen, allowed, counts)
        return counts

    def _decks(self, chance: Random) -> Callable[[], bytes]:
        game = self._game
        blank = self._blank
        shuffled = self._game.pack.shuffled
        draw = chance.getrandbits
        return lambda: playable_deck(game, blank, shuffled(draw(256).to_bytes(32, "little")))
