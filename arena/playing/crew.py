"""Starting workers, and giving them tasks."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path

from arena.executors.cores import usable_cores
from arena.executors.local import LocalExecutor
from arena.executors.logs import RunLog
from arena.executors.tasks import Outcome, Task, Trial
from arena.match.sandbox import require_sandbox
from arena.playing.watcher import Watcher
from arena.schedule.seatings import Layout
from arena.settings import Settings
from arena.store import folders
from arena.text import counted

POLL_SECONDS = 0.1
BOTS_TRIED_AT_ONCE = 4


@contextmanager
def workers_for(
    settings: Settings, asked: int | None, folder: Path | None, watcher: Watcher
) -> Iterator[tuple[LocalExecutor, RunLog]]:
    """`folder` is kept from confined bots."""
    if settings.limits.sandbox:
        require_sandbox()
    cores = usable_cores()
    workers = min(asked or cores, Layout.of(settings).blocks_for(settings.matches))
    if workers > cores:
        watcher.warn(
            f"the machine is overloaded: {workers} workers share {counted(cores, 'core')}. "
            "The clocks stay fair, but thinking times will read high."
        )
    secrets = [str(path.resolve()) for path in (folders.RESULTS, folder) if path]
    with ExitStack() as stack:
        log = stack.enter_context(closing(RunLog()))
        executor = stack.enter_context(closing(LocalExecutor(settings, workers, secrets, log)))
        executor.start()
        yield executor, log


def try_bots(executor: LocalExecutor, bots: Sequence[int], watcher: Watcher) -> list[Outcome]:
    """Start every bot once. Raises ArenaError for one that cannot."""
    size = max(min(len(bots) // executor.size, BOTS_TRIED_AT_ONCE), 1)
    trials = (Trial(bots[start : start + size]) for start in range(0, len(bots), size))
    return list(outcomes(executor, lambda: next(trials, None), watcher))


def outcomes(executor: LocalExecutor, next_task: Callable[[], Task | None], watcher: Watcher) -> Iterator[Outcome]:
    while not watcher.interrupted:
        executor.feed(next_task)
        if not executor.busy:
            return
        for outcome in executor.collect(POLL_SECONDS):
            # A signal to every process reaches the bots too, and their deaths would be no faults.
            if not watcher.interrupted:
                yield outcome
