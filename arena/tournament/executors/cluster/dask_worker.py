"""The runner's handle on one Dask worker. Its methods block, so they are called from threads."""

import functools
import logging
import pickle
import uuid
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from pathlib import Path
from time import monotonic
from typing import Any, TypeVar

from arena.core.errors import ArenaError, BotError
from arena.referee.setup import Bot, Setup
from arena.tournament.executors.cluster import remote, shipping
from arena.tournament.executors.tasks import Batch, Outcome, StartupResult, Task, trials

CHUNK_BYTES = 4 << 20
# The question is text, because a worker with another arena, or none, could not import a function of this one.
_ASK_IDENTITY = "__import__('importlib').import_module('arena.tournament.executors.cluster.remote').identity()"

ResultT = TypeVar("ResultT")


class Gone(Exception):
    """The worker has left or restarted, or the scheduler is lost."""


def title_of(address: str, name: str) -> str:
    return f"worker {address}" if name == address else f"worker {name} ({address})"


class DaskWorker:
    def __init__(self, client: Any, address: str, name: str, threads: int, log: logging.Logger) -> None:
        self.address = address
        self.threads = threads
        self.title = title_of(address, name)
        self.found = monotonic()
        """The monotonic time at which the worker was first listed."""
        self.has_answered = False
        self.gone = False
        self.absent: dict[int, BotError] = {}
        """The optional bots that this worker cannot start."""
        self._client = client
        self._log = log
        # Dask would repeat a task on a worker that restarts at the same address. A restarted worker lacks this id.
        self._run = uuid.uuid4().hex

    def prepare(self, setup: Setup, archives: Mapping[int, Path | None], identity: str) -> list[Outcome]:
        """Check the worker, send it the bots that it lacks, and start each once. Raise ArenaError if it cannot play."""
        self._require_arena(identity)
        self.has_answered = True
        playing = list(archives)
        sent = set()
        for lacking in self._call(remote.lacking, [setup.bots[bot] for bot in playing]):
            bot = playing[lacking]
            if (archive := archives[bot]) and archive not in sent:
                try:
                    self._ship(setup.bots[bot], archive)
                    sent.add(archive)
                except ArenaError as error:
                    self._do_without(setup, bot, str(error))
        problems = self._call(remote.register_run, self._run, setup, self._present(playing), self.threads)
        for bot, problem in problems.items():
            self._do_without(setup, bot, problem)
        outcomes = list(map(self.do, trials(self._present(playing))))
        for outcome in outcomes:
            assert isinstance(outcome.result, StartupResult)
            self.absent |= outcome.result.absent
        # Another worker may have the bots that this one lacks, so it is for the executor to call them absent.
        return [outcome._replace(result=None) for outcome in outcomes]

    def can_do(self, task: Task) -> bool:
        return not isinstance(task, Batch) or self.absent.keys().isdisjoint(task.table)

    def do(self, task: Task) -> Outcome:
        answer = self._call(remote.perform, self._run, pickle.dumps(task))
        if answer is None:
            raise Gone
        (outcome,) = self._outcomes_of(answer)
        return outcome

    def dismiss(self) -> list[Outcome]:
        return self._outcomes_of(self._call(remote.dismiss, self._run))

    def _require_arena(self, identity: str) -> None:
        try:
            theirs = self._call(eval, _ASK_IDENTITY)
        except ArenaError as error:
            raise ArenaError(f"it has no arena, or another than this one, {identity}: {error}") from None
        if theirs != identity:
            raise ArenaError(f"it has arena {theirs}, and this is {identity}. Install the same one there.")

    def _ship(self, bot: Bot, archive: Path) -> None:
        self._log.info("shipping %s to %s", bot.name, self.title)
        upload_name = uuid.uuid4().hex
        with archive.open("rb") as file:
            while chunk := file.read(CHUNK_BYTES):
                offset = file.tell() - len(chunk)
                is_last = not file.peek(1)
                self._call(shipping.receive, bot, upload_name, offset, chunk, is_last)

    def _do_without(self, setup: Setup, bot: int, problem: str) -> None:
        if not setup.bots[bot].optional:
            raise ArenaError(problem)
        self.absent[bot] = BotError(f"on {self.title}, {problem}")

    def _present(self, bots: Iterable[int]) -> list[int]:
        """Return those of the bots that are not known to be absent."""
        return [bot for bot in bots if bot not in self.absent]

    def _outcomes_of(self, answer: remote.Answer) -> list[Outcome]:
        for level, message in answer.log:
            self._log.log(level, "%s: %s", self.address, message)
        outcomes: list[Outcome] | ArenaError = pickle.loads(answer.outcomes)
        if isinstance(outcomes, ArenaError):
            raise outcomes
        return outcomes

    def _call(self, function: Callable[..., ResultT], *arguments: object) -> ResultT:
        """Call a function on this worker and no other. Raise Gone if the worker leaves.

        Dask itself would wait for it to come back, so the executor sets `gone` when it has left.
        """
        from distributed import KilledWorker

        # The arguments are wrapped, or Dask would search them for tasks of its own.
        call = functools.partial(function, *arguments)
        future = None
        try:
            future = self._client.submit(
                call, key=f"arena-{uuid.uuid4().hex}", workers=[self.address], allow_other_workers=False, pure=False
            )
            while not self.gone:
                with suppress(TimeoutError):
                    result: ResultT = future.result(1)
                    return result
        except Exception as error:
            if future and future.status == "error" and not isinstance(error, KilledWorker):
                raise ArenaError(str(error) if isinstance(error, ArenaError) else repr(error)) from None
        finally:
            if future:
                future.release()  # This cancels the task if it is still there.
        raise Gone
