"""A worker's side of taking turns on shared cores. sharing.py has the scheduler."""

from multiprocessing.connection import Connection
from time import monotonic

from arena.tournament.executors.cores import pin_to_core
from arena.tournament.executors.tasks import Turn, TurnRequest


class Turns:
    """The turns that a worker asks for on its `pipe`. Without one, it has a core to itself and never waits."""

    def __init__(self, pipe: Connection | None = None) -> None:
        self._pipe = pipe
        self._core: int | None = None
        self._ends = 0.0
        self.waited = 0.0
        """The seconds that it has spent between turns."""

    def pause(self, at_once: bool = False) -> None:
        """Wait for another turn if this one is used up, or else only `at_once`. No bot may be thinking."""
        if self._pipe is None or not (at_once or monotonic() > self._ends):
            return
        asked = monotonic()
        self._pipe.send(TurnRequest())
        turn: Turn = self._pipe.recv()
        if turn.core != self._core:
            self._core = turn.core
            pin_to_core(turn.core)
        self._ends = monotonic() + turn.seconds
        self.waited += monotonic() - asked
