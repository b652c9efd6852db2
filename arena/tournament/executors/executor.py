"""The interface through which the runner has its tasks done, on this machine or elsewhere."""

from collections.abc import Callable, Sequence
from typing import Protocol

from arena.tournament.executors.tasks import Outcome, StartupTask, Task


class Executor(Protocol):
    """Workers that each do one task at a time. A dead worker's task goes to another, so every task has one outcome."""

    batch_seconds: float
    """The target duration of a batch, long enough that handing it over costs little."""

    @property
    def size(self) -> int:
        """The number of workers."""

    @property
    def busy(self) -> bool: ...

    @property
    def oversubscribed(self) -> bool:
        """Whether the executor is known to have more workers than cores."""

    def trials(self, bots: Sequence[int]) -> list[StartupTask]:
        """Return the tasks that are still needed to show that these bots can start."""

    def feed(self, next_task: Callable[[], Task | None]) -> None:
        """Give a task to each idle worker, while there are any."""

    def collect(self, seconds: float) -> list[Outcome]:
        """Return the outcomes that are ready within this time. Raise the error that a task raised."""

    def finish(self) -> list[Outcome]:
        """Let idle workers end their bots' input, and gather the last of the logs."""
