"""The code that runs inside a Dask worker. It hands each task to an ordinary worker process, kept from task to task.

That process kills its bots when its lifeline closes. So none is left if this Dask worker dies, if the task is
cancelled because the runner has gone, or if no more tasks come.
"""

import hashlib
import logging
import pickle
import threading
from collections import deque
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from time import monotonic, sleep
from typing import NamedTuple

import arena
from arena.core.errors import ArenaError
from arena.core.resources import bundled
from arena.core.text import quoted
from arena.referee.launch.command import PYTHON, find_program, with_runtime
from arena.referee.launch.probe import require_sandbox_for
from arena.referee.launch.runtimes import interpreter_of
from arena.referee.setup import Bot, Setup
from arena.tournament.executors.cluster import shipping
from arena.tournament.executors.cluster.cancellation import watching_cancellation
from arena.tournament.executors.cores import cores_for
from arena.tournament.executors.supervisor import Cancelled, Supervisor, private_logger
from arena.tournament.executors.tasks import Outcome, Task, WorkerConfig

IDLE_SECONDS = 5.0
FORGET_SECONDS = 3600.0
_LOG_LINES = 1000


class Answer(NamedTuple):
    outcomes: bytes
    """The outcomes, or the task's error, pickled so that Dask does not look inside."""
    log: list[tuple[int, str]]


class _LogLines(logging.Handler):
    """A handler that keeps the latest lines of the workers' log for the next answer."""

    def __init__(self) -> None:
        super().__init__()
        self._lines: deque[tuple[int, str]] = deque(maxlen=_LOG_LINES)

    def emit(self, record: logging.LogRecord) -> None:
        self._lines.append((record.levelno, record.getMessage()))

    def take(self) -> list[tuple[int, str]]:
        with _lock:
            return [self._lines.popleft() for _ in range(len(self._lines))]


class _RunWorkers:
    """One run's worker processes in this Dask worker: one for each busy thread."""

    def __init__(self, setup: Setup, threads: int) -> None:
        self.used = monotonic()
        self.idle_since: dict[Supervisor, float] = {}
        self.log = _LogLines()
        self._setup = setup
        self._free_cores = cores_for(threads)

    def do(self, task: Task) -> Outcome:
        with _lock:
            worker = next(reversed(self.idle_since), None) or self._new_worker()
            self.idle_since.pop(worker, None)
        try:
            with watching_cancellation() as wanted:
                outcome = worker.do(task, partial(self._in_use, wanted))
        except BaseException:
            self.close([worker])
            raise
        with _lock:
            self.idle_since[worker] = monotonic()
        return outcome

    def take_idle(self, seconds: float) -> list[Supervisor]:
        """Remove and return the workers that have been idle for at least `seconds`."""
        with _lock:
            taken = [worker for worker, since in self.idle_since.items() if monotonic() - since >= seconds]
            self.idle_since = {worker: since for worker, since in self.idle_since.items() if worker not in taken}
        return taken

    def close(self, workers: Sequence[Supervisor]) -> None:
        Supervisor.close_all(workers)
        self._free_cores += [worker.worker_config.core for worker in workers]

    def _new_worker(self) -> Supervisor:
        core = self._free_cores.pop() if self._free_cores else None
        return Supervisor(WorkerConfig(self._setup, core=core), private_logger(self.log))

    def _in_use(self, wanted: Callable[[], bool]) -> bool:
        self.used = monotonic()
        return wanted()


_runs: dict[str, _RunWorkers] = {}
_lock = threading.Lock()


def identity() -> str:
    """Return the arena's version and a hash of its code, since two checkouts can differ under one version."""
    package = Path(arena.__file__).parent
    digest = hashlib.sha256()
    sources = [path for path in sorted(package.rglob("*.py")) if not path.is_relative_to(bundled("bots"))]
    for path in (*sources, *sorted(bundled("bots").glob("*/*.py")), *sorted(bundled("bots").glob("*/*.json"))):
        digest.update(path.read_bytes())
    return f"{arena.__version__} ({digest.hexdigest()[:8]})"


def lacking(bots: Sequence[Bot]) -> list[int]:
    """Return the indices of the bots whose files are not yet on this machine."""
    return [place for place, bot in enumerate(bots) if not shipping.is_here(bot)]


def register_run(run: str, setup: Setup, playing: Sequence[int], threads: int) -> dict[int, str]:
    """Get ready for a run whose bots have been shipped here. Return why this machine cannot run some of them."""
    require_sandbox_for(setup.limits, (setup.bots[place] for place in playing))
    bots = list(setup.bots)
    problems = {}
    for place in playing:
        name = quoted(bots[place].name)
        try:
            bots[place] = shipping.localised(bots[place])
            if missing := _missing_program(bots[place]):
                problems[place] = f"bot {name} needs {quoted(missing)}, which is not installed there"
        except ArenaError as error:
            problems[place] = str(error)
        except OSError as error:
            problems[place] = f"bot {name}: cannot use {error.filename}: {error.strerror}"
    workers = _RunWorkers(setup._replace(bots=tuple(bots)), threads)
    _runs[run] = workers
    threading.Thread(target=_end_idle_workers, args=[run, workers], daemon=True).start()
    return problems


def perform(run: str, task: bytes) -> Answer | None:
    """Do a pickled task. Return None if this Dask worker is closing, or does not know the run, as after a restart."""
    if (workers := _runs.get(run)) is None:
        return None
    try:
        outcomes = pickle.dumps([workers.do(pickle.loads(task))])
    except Cancelled:
        return None
    except ArenaError as error:
        outcomes = pickle.dumps(error)
    return Answer(outcomes, workers.log.take())


def dismiss(run: str) -> Answer:
    """Let the idle workers end their bots' input. Their last outcomes hold the last of the bots' logs."""
    if (workers := _runs.pop(run, None)) is None:
        return Answer(pickle.dumps([]), [])
    idle = workers.take_idle(0)
    outcomes = Supervisor.finish_all(idle)
    workers.close(idle)
    return Answer(pickle.dumps(outcomes), workers.log.take())


def _missing_program(bot: Bot) -> str | None:
    """Return the first program or interpreter that a bot needs and this machine lacks."""
    if bot.kind == "archive":
        return None  # Its commands name files that are not unpacked yet, so it is left to its trial.
    for command in filter(None, (bot.build, bot.run)):
        if command[0] == PYTHON:
            continue
        word = with_runtime(command)[0]
        program = find_program(word, bot.home)
        if program is None and not (command is bot.run and bot.build):  # The build may be what makes it.
            return word
        if program and (interpreter := interpreter_of(Path(program))) and not Path(interpreter).exists():
            return interpreter
    return None


def _end_idle_workers(run: str, workers: _RunWorkers) -> None:
    while workers.idle_since or (_runs.get(run) is workers and monotonic() - workers.used < FORGET_SECONDS):
        sleep(0.5)
        workers.close(workers.take_idle(IDLE_SECONDS))
    if _runs.get(run) is workers:
        del _runs[run]
