"""An executor does the runner's tasks, on this machine or elsewhere."""

from collections.abc import Callable, Sequence
from typing import Protocol

from arena.tournament.executors.tasks import Outcome, Task, Trial


class Executor(Protocol):
    """Each worker has one task at a time. The task of a worker that dies goes to another, so each has one outcome."""

    batch_seconds: float
    """A batch should last this long, so that handing it over costs little."""

    @property
    def size(self) -> int:
        """The executor has this many workers."""

    @property
    def busy(self) -> bool: ...

    @property
    def oversubscribed(self) -> bool:
        """An executor is oversubscribed if it is known to have more workers than cores."""

    def trials(self, bots: Sequence[int]) -> list[Trial]:
        """Return the tasks that are still needed to show that these bots can start."""

    def feed(self, next_task: Callable[[], Task | None]) -> None:
        """Give a task to each idle worker, while there are any."""

    def collect(self, seconds: float) -> list[Outcome]:
        """Return the outcomes that are ready within this time. Raise the error that a task raised."""

    def finish(self) -> list[Outcome]:
        """Let idle workers end their bots' input, and gather the last of the logs."""
