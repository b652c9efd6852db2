"""What a `Learner` and its workers pass to each other: the weights and gradients in shared memory, and the tasks."""

import math
from multiprocessing.sharedctypes import RawArray
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from arena.games.rules import Rules
from arena.learning.examples import Examples
from arena.learning.weights import Arrays


class Play(NamedTuple):
    """Learn from play: against a `rival`'s weights, or else against itself. Without `rules`, under a mixture."""

    rules: Rules | None
    seed: int
    rival: Arrays | None = None


class Imitate(NamedTuple):
    examples: Examples
    batch_size: int
    seed: int


class Rates(NamedTuple):
    """The learning rates, as shares of the full ones. At 0 that part of the network stays as it is."""

    actor: float
    critic: float


class SharedArrays:
    """One copy of the weights, and a gradient from each worker. It can be handed to a process at its start."""

    def __init__(self, shapes: dict[str, tuple[int, ...]], workers: int) -> None:
        self._workers = workers
        self._shapes = shapes
        self._memory = RawArray("f", (1 + workers) * sum(map(math.prod, shapes.values())))

    def weights(self) -> dict[str, NDArray[Any]]:
        return {name: stack[0] for name, stack in self._stacks().items()}

    def gradients(self) -> dict[str, NDArray[Any]]:
        """Return each array's gradients, with a first axis for the workers."""
        return {name: stack[1:] for name, stack in self._stacks().items()}

    def _stacks(self) -> dict[str, NDArray[Any]]:
        rest = np.frombuffer(self._memory, np.float32)
        stacks = {}
        for name, shape in self._shapes.items():
            own, rest = np.split(rest, [(1 + self._workers) * math.prod(shape)])
            stacks[name] = own.reshape(-1, *shape)
        return stacks
