"""The runner's side of a cluster. Each thread of a Dask worker counts as one worker."""

import logging
import queue
import threading
from collections import deque
from collections.abc import Callable, Sequence
from contextlib import ExitStack, suppress
from functools import partial
from pathlib import Path
from time import monotonic
from typing import Any

from arena.core.errors import ArenaError, BotError
from arena.referee.launch.scratch import scratch_folder
from arena.referee.setup import Setup
from arena.tournament.executors.cluster import remote, shipping
from arena.tournament.executors.cluster.connection import connect, list_workers
from arena.tournament.executors.cluster.dask_worker import DaskWorker, Gone, title_of
from arena.tournament.executors.tasks import Batch, BatchResult, Outcome, StartupResult, StartupTask, Task

LISTING_SECONDS = 0.5
SILENT_SECONDS = 60.0
"""The silence after which a scheduler counts as lost."""
PATIENCE_SECONDS = 10.0
"""How long the start of a run waits for a worker's first answer."""
_FINISH_SECONDS = 3.0
_CLOSE_SECONDS = 0.5


class ClusterExecutor:
    """An executor on a Dask cluster.

    Background threads wait for the cluster and queue callbacks, which the caller of `start` or `collect` runs.
    """

    oversubscribed = False
    batch_seconds = 5.0

    def __init__(
        self, address: str, setup: Setup, playing: Sequence[int], warn: Callable[[str], None], log: logging.Logger
    ) -> None:
        self._address = address
        self._setup = setup
        self._playing = playing
        self._warn = warn
        self._identity = remote.identity()
        self._log = log
        self._client: Any = None
        self._cleanup = ExitStack()
        self._scratch = self._cleanup.enter_context(scratch_folder())
        self._archives: dict[int, Path | None] = {}
        self._events: queue.SimpleQueue[Callable[[], None]] = queue.SimpleQueue()
        self._workers: dict[str, DaskWorker] = {}
        self._joining: set[DaskWorker] = set()
        self._overdue: set[DaskWorker] = set()
        self._paused: set[str] = set()
        self._absent: set[int] = set()
        """The optional bots that have been reported as absent."""
        self._tasks: dict[DaskWorker, list[Task]] = {}
        """Each worker that is ready, with the tasks that it is doing."""
        self._waiting: deque[Task] = deque()
        self._outcomes: list[Outcome] = []
        self._closed = threading.Event()
        self._started = False
        self._warned_of_no_workers = False
        self._silence = 0.0

    @property
    def size(self) -> int:
        return max(sum(worker.threads for worker in self._tasks), 1)

    @property
    def busy(self) -> bool:
        return bool(self._waiting or self._outcomes) or any(self._tasks.values())

    def start(self, interrupted: Callable[[], bool]) -> None:
        """Return once the workers that are present are ready. Raise ArenaError if one of them cannot play."""
        for place in self._playing:
            self._pack(place)
        self._in_thread(self._watch_workers)
        while not interrupted() and (self._joining - self._overdue or not self._tasks):
            self._wait(0.1)
        self._started = True
        self._report_absent()

    def trials(self, bots: Sequence[int]) -> list[StartupTask]:
        """Return no trials, because each worker tries every bot when it joins."""
        return []

    def feed(self, next_task: Callable[[], Task | None]) -> None:
        if not self._tasks and not self._waiting and (task := next_task()):
            self._waiting.append(task)  # A waiting task keeps the run from ending before a worker joins.
        for worker, tasks in self._tasks.items():
            while len(tasks) < worker.threads and (task := self._task_for(worker, next_task)):
                tasks.append(task)
                self._ask(worker, partial(worker.do, task), partial(self._done, worker, task))

    def collect(self, seconds: float) -> list[Outcome]:
        self._wait(0 if self._outcomes else seconds)
        self._report_absent()
        outcomes = self._outcomes
        self._outcomes = []
        return outcomes

    def finish(self) -> list[Outcome]:
        outcomes: list[Outcome] = []

        def dismiss(worker: DaskWorker) -> None:
            with suppress(Gone, ArenaError):
                outcomes.extend(worker.dismiss())

        deadline = monotonic() + _FINISH_SECONDS
        threads = [self._in_thread(partial(dismiss, worker)) for worker in self._tasks]
        for thread in threads:
            thread.join(max(deadline - monotonic(), 0))
        return outcomes.copy()

    def close(self) -> None:
        """Disconnect. The scheduler cancels the tasks of a client that leaves, and the workers then end their bots."""
        self._closed.set()
        for worker in self._workers.values():
            worker.gone = True
        if self._client:
            self._in_thread(self._disconnect).join(_CLOSE_SECONDS)
        self._cleanup.close()

    def _pack(self, place: int) -> None:
        bot = self._setup.bots[place]
        archive = None if bot.kind == "bundled" else self._scratch / bot.fingerprint
        try:
            if archive and not archive.exists():
                shipping.pack(bot, archive)
            self._archives[place] = archive
        except ArenaError as error:
            if not bot.optional:
                raise
            self._absent.add(place)
            self._outcomes.append(Outcome(StartupResult({place: BotError(str(error))}), {}))

    def _task_for(self, worker: DaskWorker, next_task: Callable[[], Task | None]) -> Task | None:
        """Return a task that this worker has the bots for. A few that it lacks them for are kept for the others."""
        if task := next(filter(worker.can_do, self._waiting), None):
            self._waiting.remove(task)
            return task
        while len(self._waiting) < self.size and (task := next_task()):
            if worker.can_do(task):
                return task
            self._waiting.append(task)
        return None

    def _report_absent(self) -> None:
        """Report each optional bot that no worker can play, and give up the batches that seat it."""
        if not self._tasks or self._joining - self._overdue:
            return
        first, *others = self._tasks
        absent = {bot for bot in first.absent if all(bot in other.absent for other in others)}
        batches = [task for task in self._waiting if isinstance(task, Batch)]
        for batch in batches:
            # Each of a table's bots may run on some worker, and yet no single worker can run them all.
            if (self._absent | absent).isdisjoint(batch.table) and not any(each.can_do(batch) for each in self._tasks):
                absent |= first.absent.keys() & batch.table
        if newly_absent := {bot: first.absent[bot] for bot in absent - self._absent}:
            self._absent.update(newly_absent)
            self._outcomes.append(Outcome(StartupResult(newly_absent), {}))
        for batch in batches:
            if not self._absent.isdisjoint(batch.table):
                self._waiting.remove(batch)
                self._outcomes.append(Outcome(BatchResult.empty_for(batch), {}))

    def _disconnect(self) -> None:
        with suppress(Exception):
            self._client.close(_CLOSE_SECONDS)

    def _wait(self, seconds: float) -> None:
        """Wait up to `seconds` for a callback, and run all that are queued."""
        try:
            callback = self._events.get(timeout=seconds)
            callback()
            while not self._events.empty():
                callback = self._events.get()
                callback()
        except queue.Empty:
            self._silence += seconds
        if self._silence > SILENT_SECONDS:
            self._lose_scheduler()

    def _in_thread(self, work: Callable[[], None]) -> threading.Thread:
        thread = threading.Thread(target=work, daemon=True)
        thread.start()
        return thread

    def _ask(self, worker: DaskWorker, question: Callable[[], Any], then: Callable[[Any], None]) -> None:
        """Call `question` in a thread, and queue the callback `then` with its result."""

        def ask() -> None:
            try:
                self._events.put(partial(then, question()))
            except Gone:
                self._events.put(partial(self._lose, worker))
            except Exception as error:
                self._events.put(partial(self._fail, worker, error))

        self._in_thread(ask)

    def _watch_workers(self) -> None:
        try:
            self._client = connect(self._address)
            while not self._closed.is_set():
                if self._client.status != "running":
                    raise OSError
                with suppress(OSError):  # A scheduler that keeps failing counts as silent.
                    self._events.put(partial(self._update_workers, list_workers(self._client)))
                self._closed.wait(LISTING_SECONDS)
        except Exception as error:
            self._events.put(partial(self._lose_scheduler, error))

    def _update_workers(self, listed: dict[str, dict[str, Any]]) -> None:
        self._silence = 0.0
        # Dask starts no task on a worker that is paused or closing, so such a one counts as having left.
        running = [address for address, info in listed.items() if info["status"] == "running"]
        for address in self._workers.keys() - running:
            self._lose(self._workers[address])
        for address in running:
            if address not in self._workers:
                self._invite(address, listed[address])
        self._warn_of_paused(listed)
        self._warn_of_overdue()
        no_workers = not self._tasks and not self._joining
        if no_workers and not self._warned_of_no_workers:
            self._warn(f"the cluster has no worker that can play. Waiting for one: dask worker {self._address}")
        self._warned_of_no_workers = no_workers

    def _warn_of_paused(self, listed: dict[str, dict[str, Any]]) -> None:
        paused = {address for address, info in listed.items() if info["status"] == "paused"}
        for address in sorted(paused - self._paused):
            self._warn(
                f"{title_of(address, str(listed[address]['name']))} is left out while Dask has it paused for lack of "
                "memory. Restart it with a higher --memory-limit."
            )
        self._paused = paused

    def _warn_of_overdue(self) -> None:
        for worker in self._joining - self._overdue:
            if not worker.has_answered and monotonic() - worker.found > PATIENCE_SECONDS:
                self._overdue.add(worker)
                self._warn(f"{worker.title} is left out until it answers. Is it frozen, or busy with other work?")

    def _invite(self, address: str, info: dict[str, Any]) -> None:
        worker = DaskWorker(self._client, address, str(info["name"]), info["nthreads"], self._log)
        self._workers[address] = worker
        self._joining.add(worker)
        prepare = partial(worker.prepare, self._setup, self._archives, self._identity)
        self._ask(worker, prepare, partial(self._admit, worker))

    def _admit(self, worker: DaskWorker, trials: list[Outcome]) -> None:
        if not worker.gone:
            self._log.info("%s joined, with %d threads", worker.title, worker.threads)
            for error in worker.absent.values():
                self._log.warning("%s plays without a bot: %s", worker.title, error)
            self._joining.remove(worker)
            self._tasks[worker] = []
            self._outcomes += trials

    def _done(self, worker: DaskWorker, task: Task, outcome: Outcome) -> None:
        if not worker.gone:  # Otherwise the task has been given to another.
            self._tasks[worker].remove(task)
            self._outcomes.append(outcome)

    def _lose(self, worker: DaskWorker) -> None:
        if not worker.gone:
            self._log.warning("%s has left", worker.title)
            worker.gone = True
            self._joining.discard(worker)
            for task in self._tasks.pop(worker, []):
                if isinstance(task, Batch) and task.isolated:  # Its bots may have seen the cards.
                    self._outcomes.append(Outcome(BatchResult.empty_for(task), {}))
                else:
                    self._waiting.append(task)
            del self._workers[worker.address]

    def _fail(self, worker: DaskWorker, error: Exception) -> None:
        if worker.gone:
            return
        if not (self._started and worker in self._joining):
            raise ArenaError(f"{worker.title} cannot play: {error}")
        self._joining.remove(worker)  # A latecomer that is unfit does not stop the others.
        self._warn(f"{worker.title} is left out: {error}")

    def _lose_scheduler(self, error: Exception | None = None) -> None:
        if isinstance(error, ArenaError):
            raise error
        advice = " What was stored is safe: `arena resume` or `arena league run` goes on, with or without --cluster."
        raise ArenaError(f"the scheduler at {self._address} is lost.{advice if self._started else ''}")
