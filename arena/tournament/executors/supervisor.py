"""Keep one worker process going, for runs, clusters, checks and games with people alike."""

import logging
import subprocess
import sys
import threading
from collections.abc import Callable, Sequence
from contextlib import suppress
from multiprocessing.connection import Connection, Pipe
from pathlib import Path
from time import monotonic

import arena
from arena.core.errors import ArenaError
from arena.referee.failures import describe_exit
from arena.referee.launch.command import inherited_environment
from arena.tournament.executors.sharing import Account
from arena.tournament.executors.tasks import Batch, BatchResult, Outcome, Task, Turn, TurnRequest, WorkerConfig

MAX_DEATHS = 8
"""The number of workers that may die in a row on one task before it is given up."""
POLL_SECONDS = 0.1
FINISH_SECONDS = 3.0
"""A worker's time to let its bots exit by themselves, and again to kill those that do not."""

# The worker imports the same copy of the package as this process, whatever is in the current folder.
_START = "import sys; sys.path.append(sys.argv.pop(1)); from arena.tournament.executors.guard import main; main()"


class Cancelled(ArenaError):
    """The task was no longer wanted, or the supervisor was closed, before the task was done."""


class _WorkerProcess:
    """A worker's guard process and its pipes, from its start until it dies."""

    def __init__(self, log: Callable[[logging.LogRecord], None]) -> None:
        self.tasks, their_tasks = Pipe()
        records, their_records = Pipe(duplex=False)
        their_lifeline, self._lifeline = Pipe(duplex=False)
        with their_tasks, their_records, their_lifeline:
            descriptors = [end.fileno() for end in (their_tasks, their_records, their_lifeline)]
            self.guard = subprocess.Popen(
                [sys.executable, "-P", "-c", _START, str(Path(arena.__file__).parents[1]), *map(str, descriptors)],
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,
                pass_fds=descriptors,
                start_new_session=True,  # It then outlives a signal to the caller's group, and can clean up.
                env=inherited_environment(),
            )
        self.last_error = ""
        self._reader = threading.Thread(target=self._read_log, args=(records, log), daemon=True)
        self._reader.start()

    def send(self, message: WorkerConfig | Task | Turn | None) -> None:
        with suppress(OSError):  # Its death shows when its pipe is read.
            self.tasks.send(message)

    def release(self) -> None:
        """Make the worker kill its bots and exit."""
        with suppress(OSError), self._lifeline:
            self._lifeline.send_bytes(b"")  # Closing would not be enough if the caller has forked meanwhile.

    def reap(self) -> int:
        self.release()
        try:
            self.guard.wait(FINISH_SECONDS)
        except subprocess.TimeoutExpired:
            self.guard.kill()
        self.tasks.close()
        self._reader.join(POLL_SECONDS)
        return self.guard.wait()

    def _read_log(self, records: Connection, log: Callable[[logging.LogRecord], None]) -> None:
        with records, suppress(EOFError, OSError):
            while True:
                record = records.recv()
                log(record)
                if record.levelno >= logging.ERROR:
                    self.last_error = record.getMessage()


class Supervisor:
    """The owner of one worker, which gives it one task at a time. If the worker dies, a new one gets the same task.

    With an `account`, the worker takes turns with others on the cores of that account's share.
    """

    def __init__(
        self,
        worker_config: WorkerConfig,
        log: logging.Logger | None = None,
        max_deaths: int = MAX_DEATHS,
        account: Account | None = None,
    ) -> None:
        self.worker_config = worker_config._replace(core=None, takes_turns=True) if account else worker_config
        self._account = account
        self.task: Task | None = None
        self._log = log or private_logger(logging.NullHandler())
        self._max_deaths = max_deaths
        self._worker: _WorkerProcess | None = None
        self._deaths = 0
        self._closed = False
        self._doing = threading.Lock()

    def start(self) -> None:
        """Start the worker now, so that it is ready sooner. Otherwise its first task starts it."""
        self._running()

    def fileno(self) -> int:
        """Return the descriptor that becomes readable when `receive` has something to do."""
        return self._running().tasks.fileno()

    def submit(self, task: Task) -> None:
        self._running().send(task)
        self.task = task

    def receive(self) -> Outcome | None:
        """Return the outcome, or None if the task goes on, as after a worker's death. Raise the task's error."""
        try:
            outcome: Outcome | TurnRequest | ArenaError = self._running().tasks.recv()
        except (EOFError, OSError):
            return self._replace()
        if isinstance(outcome, TurnRequest):
            assert self._account
            self._account.share.request(self._account, self._running().send)
            return None
        self.task = None
        self._deaths = 0
        if isinstance(outcome, ArenaError):
            raise outcome
        return outcome

    def give_up_turn(self) -> None:
        """Let another worker have this one's core. Until then it keeps the core from one task to the next."""
        if self._account and self._worker:
            self._account.share.leave(self._worker.send)

    def do(self, task: Task, wanted: Callable[[], bool] = lambda: True) -> Outcome:
        """Submit a task and wait for its outcome. Another thread may call `close` meanwhile."""
        with self._doing:
            if not self._closed:
                self.submit(task)
            while not self._closed and wanted():
                if self._running().tasks.poll(POLL_SECONDS) and (outcome := self.receive()):
                    return outcome
        self.close()
        raise Cancelled("the task was cancelled")

    def close(self) -> None:
        """Kill the worker's bots, and wait until it has gone."""
        self._closed = True
        with self._doing:
            self.give_up_turn()
            if worker := self._worker:
                self._worker = None
                worker.reap()

    @staticmethod
    def finish_all(supervisors: Sequence["Supervisor"]) -> list[Outcome]:
        """Let idle workers end their bots' input, side by side. Their last outcomes hold the last of the bots' logs."""
        workers = [each._worker for each in supervisors if each._worker]
        for worker in workers:
            worker.send(None)
        deadline = monotonic() + FINISH_SECONDS
        outcomes = []
        for worker in workers:
            with suppress(EOFError, OSError):
                if worker.tasks.poll(max(deadline - monotonic(), 0)):
                    outcomes.append(worker.tasks.recv())
        return outcomes

    @staticmethod
    def close_all(supervisors: Sequence["Supervisor"]) -> None:
        """Close several supervisors side by side, which is quicker than one after another."""
        for each in supervisors:
            if each._worker:
                each._worker.release()
        for each in supervisors:
            each.close()

    def _running(self) -> _WorkerProcess:
        if self._worker is None:
            try:
                self._worker = _WorkerProcess(self._log.handle)
            except OSError as error:
                raise ArenaError(f"cannot start a worker: {error.strerror}. Use fewer workers.") from None
            self._log.info("started worker %d", self._worker.guard.pid)
            self._worker.send(self.worker_config)
        return self._worker

    def _replace(self) -> Outcome | None:
        self.give_up_turn()
        dead = self._running()
        task = self.task
        self._worker = None
        self.task = None
        self._deaths += 1
        ending = describe_exit(dead.reap())
        dropped_batch = task if isinstance(task, Batch) and task.isolated else None
        fate = "dropped" if dropped_batch else "played again"
        self._log.warning("worker %d died: it %s. Its blocks will be %s", dead.guard.pid, ending, fate)
        if self._deaths >= self._max_deaths:
            self._deaths = 0
            cause = dead.last_error or "Is the machine out of memory, or does a bot kill its parent?"
            raise ArenaError(f"{self._max_deaths} workers in a row died on the same task; the last {ending}.\n{cause}")
        if dropped_batch:
            return Outcome(BatchResult.empty_for(dropped_batch), {})  # Its bots may have seen the cards.
        if task is not None:
            self.submit(task)
        return None


def private_logger(handler: logging.Handler) -> logging.Logger:
    """Return a logger outside the tree of named ones, so that nothing reaches the caller's logging or another run's."""
    logger = logging.Logger("arena", logging.DEBUG)
    logger.addHandler(handler)
    return logger
