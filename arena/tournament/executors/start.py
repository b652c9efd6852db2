"""Start an executor, locally or on a cluster, and feed it tasks."""

import logging
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path

from arena.core.text import counted
from arena.referee.launch.probe import require_sandbox_for
from arena.referee.setup import Setup
from arena.tournament.executors.cores import usable_cores
from arena.tournament.executors.executor import Executor
from arena.tournament.executors.local import LocalExecutor
from arena.tournament.executors.sharing import Account
from arena.tournament.executors.tasks import Outcome, Task
from arena.tournament.store.folders import RESULTS
from arena.tournament.watcher import Watcher

POLL_SECONDS = 0.1


@contextmanager
def local_workers(
    setup: Setup,
    workers: int,
    folder: Path | None,
    watcher: Watcher,
    log: logging.Logger | None = None,
    account: Account | None = None,
) -> Iterator[Executor]:
    """Start workers on this machine. Confined bots see neither the `folder` nor any other run."""
    require_sandbox_for(setup.limits, setup.bots)
    secrets = [str(path.resolve()) for path in (RESULTS, folder) if path]
    with closing(LocalExecutor(setup, workers, secrets, log, account)) as executor:
        if executor.oversubscribed:
            watcher.warn(
                f"the machine is overloaded: {workers} workers share {counted(usable_cores(), 'core')}. "
                "The clocks stay fair, but thinking times below 10 ms will read high."
            )
        executor.start()
        yield executor


@contextmanager
def cluster_workers(
    setup: Setup, address: str, playing: Sequence[int], watcher: Watcher, log: logging.Logger
) -> Iterator[Executor]:
    """Connect to a cluster, and send its workers the bots that are `playing`."""
    from arena.tournament.executors.cluster.executor import ClusterExecutor

    with closing(ClusterExecutor(address, setup, playing, watcher.warn, log)) as executor:
        executor.start(lambda: watcher.interrupted)
        yield executor


def outcomes(
    executor: Executor,
    next_task: Callable[[], Task | None],
    watcher: Watcher,
    is_abandoned: Callable[[], bool] = lambda: False,
) -> Iterator[Outcome]:
    """Keep the workers busy until there is no task left, the watcher asks to stop, or the work is abandoned."""
    while not watcher.interrupted and not is_abandoned():
        executor.feed(next_task)
        if not executor.busy:
            return
        for outcome in executor.collect(POLL_SECONDS):
            # A signal to every process reaches the bots too, and their deaths must not count as faults.
            if not watcher.interrupted:
                yield outcome


def outcomes_of(executor: Executor, tasks: Iterable[Task], watcher: Watcher) -> Iterator[Outcome]:
    remaining = iter(tasks)
    return outcomes(executor, lambda: next(remaining, None), watcher)
