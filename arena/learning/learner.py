"""The learner: synchronous data-parallel training of one network, with a process for each core.

Only those processes import PyTorch. In each step they all find a gradient, and then each updates a share of the
weights by the mean of the gradients.
"""

import signal
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from multiprocessing import get_context, resource_tracker
from multiprocessing.connection import Connection
from multiprocessing.process import BaseProcess
from random import Random
from typing import Any

import numpy as np

from arena.core import signals
from arena.core.errors import ArenaError
from arena.core.text import shorten
from arena.games.rules import Rules
from arena.learning.examples import Examples
from arena.learning.shared import Imitate, Play, Rates, SharedArrays
from arena.learning.weights import Arrays

WARMUP_STEPS = 30
"""The learning rate rises over this number of steps, while fresh optimisers gather their statistics."""


class Learner:
    """Give it a task with `play` or `imitate`, and then call `step` again and again. `close` ends its processes."""

    def __init__(self, game: str, arrays: Arrays, workers: int, seed: int) -> None:
        self._rng = Random(seed)
        shared = SharedArrays({name: values.shape for name, values in arrays.items()}, workers)
        self._weights = shared.weights()
        self._pipes: list[Connection] = []
        self._processes: list[BaseProcess] = []
        self._steps = 0
        self._start(game, shared, workers)
        try:
            self._agree_on_size(workers)
        except BaseException:
            self.close()
            raise

    def _agree_on_size(self, workers: int) -> None:
        """Dismiss the workers that a GPU has no room for, before they use it."""
        with _noticing_deaths():
            room = _answer(self._pipes[0])
            self.uses_gpu = room is not None
            self.workers = min(workers, room or workers)
            while len(self._pipes) > self.workers:
                self._pipes.pop().close()
            for pipe in self._pipes:
                pipe.send(self.workers)
            for pipe in self._pipes:
                _answer(pipe)

    def arrays(self) -> Arrays:
        """Return a copy of the weights as they are now."""
        return {name: values.copy() for name, values in self._weights.items()}

    def play(self, arrays: Arrays, rules: Rules | None, rival: Arrays | None = None) -> None:
        """Go on from these weights, by self-play or against a rival's. Without `rules`, each deal has its own."""
        self._begin(arrays, (Play(rules, self._rng.getrandbits(64), rival) for _ in self._pipes))

    def imitate(self, arrays: Arrays, examples: Examples, batch_size: int) -> None:
        """Go on from these weights, by imitation."""
        firsts = (worker % examples.size for worker in range(self.workers))
        shares = (examples.picked(np.arange(first, examples.size, self.workers)) for first in firsts)
        own_size = -(-batch_size // self.workers)
        self._begin(arrays, (Imitate(share, own_size, self._rng.getrandbits(64)) for share in shares))

    def step(self, progress: float, rates: Rates) -> int:
        """Update the weights once, and return the number of decisions that went into it."""
        self._steps += 1
        warmth = min(self._steps / WARMUP_STEPS, 1)
        sizes = self._call("find_gradient", [(progress,)] * self.workers)
        self._call("update", [(Rates(warmth * rates.actor, warmth * rates.critic),)] * self.workers)
        return sum(sizes)

    def agreement(self, examples: Examples) -> float:
        """Return the share of these examples in which the network would make the same choice."""
        return float(self._call("agreement", [(self.arrays(), examples)])[0])

    def close(self) -> None:
        for process in self._processes:
            process.kill()  # They hold nothing that is not shared.
            process.join()
        for pipe in self._pipes:
            pipe.close()

    def _start(self, game: str, shared: SharedArrays, workers: int) -> None:
        context = get_context("spawn")
        resource_tracker.ensure_running()  # Its start would unblock the signals.
        try:
            # The workers leave these to their caller. Each ends when its pipe closes.
            with signals.blocked(signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
                for index in range(workers):
                    own_end, far_end = context.Pipe()
                    process = context.Process(target=_serve, args=(far_end, game, shared, index))
                    process.start()
                    far_end.close()
                    self._pipes.append(own_end)
                    self._processes.append(process)
        except OSError as error:
            self.close()
            raise ArenaError(f"cannot start {workers} processes to train: {error.strerror}") from None

    def _begin(self, arrays: Arrays, tasks: Iterable[Play | Imitate]) -> None:
        for name, values in self._weights.items():
            values[:] = arrays[name]
        self._steps = 0
        self._call("begin", ((task,) for task in tasks))

    def _call(self, method: str, arguments: Iterable[tuple[Any, ...]]) -> list[Any]:
        """Call a method of as many workers as there are arguments, all at once."""
        with _noticing_deaths():
            busy = []
            for pipe, own in zip(self._pipes, arguments, strict=False):
                pipe.send((method, own))
                busy.append(pipe)
            return list(map(_answer, busy))


@contextmanager
def _noticing_deaths() -> Iterator[None]:
    try:
        yield
    except (EOFError, ConnectionError):
        raise ArenaError(
            "a process of the training has died, perhaps for lack of memory. Try fewer --workers"
        ) from None


def _answer(pipe: Connection) -> Any:
    if isinstance(answer := pipe.recv(), ArenaError):
        raise answer
    return answer


def _serve(pipe: Connection, game: str, shared: SharedArrays, index: int) -> None:
    with suppress(EOFError, ConnectionError):
        try:
            from arena.learning.worker import Worker, room_for_workers

            if not index:
                pipe.send(room_for_workers())
            worker = Worker(game, shared, index, pipe.recv())
            pipe.send(None)
            while True:
                method, arguments = pipe.recv()
                pipe.send(getattr(worker, method)(*arguments))
        except (ImportError, RuntimeError) as error:  # PyTorch raises these for a broken install or GPU.
            advice = " To train without the GPU, set CUDA_VISIBLE_DEVICES to nothing." * ("CUDA" in str(error))
            pipe.send(ArenaError(f"PyTorch failed: {shorten(str(error), 300)}{advice}"))
            pipe.recv()  # It stays until the learner has read this.
