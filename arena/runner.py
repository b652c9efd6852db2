"""Playing a run: plan, execute, store, stop."""

import logging
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Protocol

from msgspec.structs import replace

from arena.errors import ArenaError, InputError
from arena.executors.cores import usable_cores
from arena.executors.local import LocalExecutor
from arena.executors.logs import RunLog
from arena.executors.tasks import Batch, Outcome, Played, Retry, Task, Trial
from arena.match import files
from arena.match.pool import MAX_PROCESSES
from arena.match.process import Answers
from arena.match.sandbox import require_sandbox
from arena.schedule.pace import Pace
from arena.schedule.seatings import Layout
from arena.settings import Bot, Settings
from arena.store import folders
from arena.store.database import explained
from arena.store.logs import RUN_LOG, append_bot_logs
from arena.store.rows import FaultRow
from arena.store.writer import RunWriter
from arena.text import counted, listed, quoted

if TYPE_CHECKING:
    from arena.schedule.plan import Plan

POLL_SECONDS = 0.1
BOTS_TRIED_AT_ONCE = 4
OVERLOAD_SHARE, OVERLOAD_SECONDS = 0.3, 4.0

_log = logging.getLogger(__name__)


class Watcher(Protocol):
    """Whoever is shown the run, and may ask it to stop."""

    @property
    def interrupted(self) -> bool: ...

    def warn(self, message: str) -> None: ...

    def begin(self, folder: Path, workers: int) -> None: ...

    def progress(self, done: int, total: int) -> None:
        """In matches. The total falls when a bot is disqualified."""


def run(settings: Settings, out: Path | None, watcher: Watcher) -> Path | None:
    """Returns the run's folder, or None if it was interrupted before any match began."""
    if out:
        folders.require_free(out)
    with _workers(settings, settings.workers, out, watcher) as (executor, log):
        plan = _plan(settings, watcher)
        logs = _try_bots(executor, list(range(len(settings.bots))), watcher)
        if watcher.interrupted:
            return None
        with explained(folders.RESULTS, writing=True):
            folder = out or folders.new_folder(settings.name)
        with RunWriter.create(folder, settings) as store:
            log.open(folder / RUN_LOG)
            _Tournament(store, plan, executor, watcher).play(logs)
    _warn_of_changes(settings, watcher)
    return folder


def resume(folder: Path, workers: int | None, watcher: Watcher) -> None:
    with RunWriter(folder) as store:
        settings = store.settings
        if store.finished():
            watcher.warn(f"{folder} is already finished.")
            return
        playing = sorted(set(range(len(settings.bots))) - store.disqualified())
        for bot in playing:
            require_unchanged(settings.bots[bot], store.started)
        with _workers(settings, workers or settings.workers, folder, watcher) as (executor, log):
            log.open(folder / RUN_LOG)
            plan = _plan(settings, watcher, store)
            _Tournament(store, plan, executor, watcher).play(_try_bots(executor, playing, watcher))
    _warn_of_changes(settings, watcher)


def retry(settings: Settings, folder: Path, fault: FaultRow, watcher: Watcher) -> tuple[Answers, bytes] | None:
    """Put a fault's request to the bot as it is now. Returns its answer and its log, or None if interrupted."""
    bots = list(settings.bots)
    bots[fault.bot] = replace(bots[fault.bot], fingerprint=files.fingerprint(bots[fault.bot]))
    tasks = iter([Retry(fault.bot, fault.request)])
    with _workers(replace(settings, bots=tuple(bots)), 1, folder, watcher) as (executor, _):
        for outcome in _outcomes(executor, lambda: next(tasks, None), watcher):
            assert isinstance(outcome.result, Answers)
            return outcome.result, b"".join(part.logs.get(fault.bot, b"") for part in (outcome, *executor.finish()))
    return None


def require_unchanged(bot: Bot, since: float) -> None:
    if files.fingerprint(bot) != bot.fingerprint:
        touched = files.changed_since(bot, since - 1)
        raise InputError(
            f"bot {quoted(bot.name)} has changed since the run began"
            f"{f' ({listed(touched, 5)})' if touched else ''}. Put it back as it was, or start a new run."
        )


@contextmanager
def _workers(
    settings: Settings, asked: int | None, folder: Path | None, watcher: Watcher
) -> Iterator[tuple[LocalExecutor, RunLog]]:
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


def _plan(settings: Settings, watcher: Watcher, store: RunWriter | None = None) -> "Plan":
    # These bring in numpy, which can load while the workers start.
    from arena.schedule.plan import Plan
    from arena.schedule.tables import unmet_pairs

    plan = Plan(settings, MAX_PROCESSES, store.stored_blocks() if store else ())
    if unmet := unmet_pairs(len(settings.bots), settings.schedule == "gauntlet", plan.tables):
        first, second = (quoted(settings.bots[bot].name) for bot in unmet[0])
        watcher.warn(
            f"with {counted(settings.matches, 'match')}, {counted(len(unmet), 'pair')} of bots will never meet, "
            f"such as {first} and {second}. Raise `matches`."
        )
    return plan


def _try_bots(executor: LocalExecutor, bots: list[int], watcher: Watcher) -> list[Outcome]:
    """Start every bot once. Raises ArenaError for one that cannot."""
    size = max(min(len(bots) // executor.size, BOTS_TRIED_AT_ONCE), 1)
    trials = (Trial(bots[start : start + size]) for start in range(0, len(bots), size))
    return list(_outcomes(executor, lambda: next(trials, None), watcher))


def _outcomes(executor: LocalExecutor, next_task: Callable[[], Task | None], watcher: Watcher) -> Iterator[Outcome]:
    while not watcher.interrupted:
        executor.feed(next_task)
        if not executor.busy:
            return
        for outcome in executor.collect(POLL_SECONDS):
            # A signal to every process reaches the bots too, and their deaths would be no faults.
            if not watcher.interrupted:
                yield outcome


def _warn_of_changes(settings: Settings, watcher: Watcher) -> None:
    for bot in settings.bots:
        try:
            same = watcher.interrupted or files.fingerprint(bot) == bot.fingerprint
        except ArenaError:
            same = False
        if not same:
            watcher.warn(f"the files of bot {quoted(bot.name)} changed during the run.")


class _Tournament:
    def __init__(self, store: RunWriter, plan: "Plan", executor: LocalExecutor, watcher: Watcher) -> None:
        self._store, self._plan, self._executor, self._watcher = store, plan, executor, watcher
        self._pace = Pace()
        self._in_play = 0
        self._conduct = store.conduct()
        self._disqualified = store.disqualified()
        for bot in self._disqualified:
            plan.drop(bot)
        self._done = store.stored_matches()
        self._total = self._done + plan.left * plan.layout.block_matches
        self._seconds = self._core_wait = 0.0
        self._may_warn_of_load = executor.size <= usable_cores()

    def play(self, trials: list[Outcome]) -> None:
        _log.info("playing %s", counted(self._total - self._done, "match"))
        self._watcher.begin(self._store.folder, self._executor.size)
        self._watcher.progress(self._done, self._total)
        for outcome in trials:
            self._keep(outcome)
        for outcome in _outcomes(self._executor, self._next_batch, self._watcher):
            self._keep(outcome)
        if self._watcher.interrupted:
            _log.info("interrupted")
            return
        self._store.finish()
        for outcome in self._executor.finish():
            self._keep(outcome)
        _log.info("finished")

    def _next_batch(self) -> Batch | None:
        plan = self._plan
        taken = plan.take(lambda table: self._pace.size(table, plan.left, self._in_play, self._executor.size))
        if taken is None:
            return None
        table, blocks = taken
        self._in_play += len(blocks)
        return Batch(table, blocks, len(plan.tables), {bot: self._conduct[bot] for bot in table})

    def _keep(self, outcome: Outcome) -> None:
        append_bot_logs(self._store.folder, self._store.settings, outcome.logs)
        played = outcome.result
        if not isinstance(played, Played):
            return
        table, blocks = played.batch.table, len(played.batch.blocks)
        self._in_play -= blocks
        for bot in table:
            self._conduct[bot] = self._conduct[bot].plus(played.conduct[bot])
            if bot not in self._disqualified and (bot == played.disqualified or self._conduct[bot].disqualifies):
                self._disqualify(bot)
        if played.disqualified is None:
            self._pace.learn(blocks, played.seconds, played.decisions, played.thinking)
        self._executor.feed(self._next_batch)  # So that no worker waits for the disk.
        self._store.add(played.blocks, {bot: self._conduct[bot] for bot in table}, self._disqualified)
        stored = sum(rows.block[1] for rows in played.blocks)
        self._done += stored
        self._total -= blocks * self._plan.layout.block_matches - stored
        self._watcher.progress(self._done, self._total)
        self._watch_load(played)

    def _disqualify(self, bot: int) -> None:
        self._disqualified.add(bot)
        self._total -= self._plan.drop(bot) * self._plan.layout.block_matches
        faults, matches = self._conduct[bot]
        name = self._store.settings.bots[bot].name
        message = f"bot {quoted(name)} is disqualified: {faults} faults in {counted(matches, 'match')}."
        _log.warning("%s", message)
        self._watcher.warn(message)

    def _watch_load(self, played: Played) -> None:
        self._seconds += played.seconds
        self._core_wait += played.core_wait
        if self._seconds < OVERLOAD_SECONDS:
            return
        if self._may_warn_of_load and self._core_wait > OVERLOAD_SHARE * self._seconds:
            self._may_warn_of_load = False
            self._watcher.warn(
                "the machine is overloaded: the bots often wait for a core. "
                "The clocks stay fair, but thinking times will read high."
            )
        self._seconds = self._core_wait = 0.0
