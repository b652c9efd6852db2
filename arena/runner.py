"""Playing a run: plan, execute, store, stop."""

from pathlib import Path
from typing import TYPE_CHECKING

from msgspec.structs import replace

from arena.errors import ArenaError, InputError
from arena.executors.tasks import Consult, Consulted
from arena.match import files
from arena.match.pool import MAX_PROCESSES
from arena.match.process import Answers
from arena.playing.crew import Crew, outcomes, try_bots, workers_for
from arena.playing.tournament import Tournament
from arena.playing.watcher import Watcher
from arena.settings import Bot, Settings
from arena.store import folders
from arena.store.database import explained
from arena.store.logs import RUN_LOG
from arena.store.rows import FaultRow
from arena.store.writer import RunWriter
from arena.text import counted, listed, quoted

if TYPE_CHECKING:
    from arena.playing.course import Course
    from arena.schedule.plan import Plan


def run(settings: Settings, out: Path | None, watcher: Watcher, cluster: str | None = None) -> Path | None:
    """Returns the run's folder, or None if it was interrupted before any match began."""
    if out:
        folders.require_free(out)
    playing = range(len(settings.bots))
    with workers_for(settings, Crew(cluster=cluster), out, watcher, playing) as (executor, log):
        plan = _plan(settings, watcher)
        logs = try_bots(executor, playing, watcher)
        if watcher.interrupted:
            return None
        with explained(folders.RESULTS, writing=True):
            folder = out or folders.new_folder(settings.name)
        with RunWriter.create(folder, settings) as store:
            log.open(folder / RUN_LOG)
            Tournament(_course(store, plan), executor, watcher).play(logs)
    _warn_of_changes(settings, watcher)
    return folder


def resume(folder: Path, crew: Crew, watcher: Watcher) -> None:
    with RunWriter(folder) as store:
        settings = store.settings
        if settings.league:
            raise InputError(f"{folder} is a league. To play more of it, use `arena league run`.")
        if store.finished():
            watcher.warn(f"{folder} is already finished.")
            return
        playing = sorted(set(range(len(settings.bots))) - store.disqualified())
        for bot in playing:
            require_unchanged(settings.bots[bot], store.started)
        with workers_for(settings, crew, folder, watcher, playing) as (executor, log):
            log.open(folder / RUN_LOG)
            plan = _plan(settings, watcher, store)
            Tournament(_course(store, plan), executor, watcher).play(try_bots(executor, playing, watcher))
    _warn_of_changes(settings, watcher)


def retry(settings: Settings, folder: Path, fault: FaultRow, watcher: Watcher) -> tuple[Answers, bytes] | None:
    """Put a fault's request to the bot as it is now. Returns its answer and its log, or None if interrupted."""
    bots = list(settings.bots)
    bots[fault.bot] = replace(bots[fault.bot], fingerprint=files.fingerprint(bots[fault.bot]))
    tasks = iter([Consult(fault.bot, [fault.request])])
    with workers_for(replace(settings, bots=tuple(bots)), Crew(1), folder, watcher, [fault.bot]) as (executor, _):
        for outcome in outcomes(executor, lambda: next(tasks, None), watcher):
            assert isinstance(outcome.result, Consulted)
            log = b"".join(part.logs.get(fault.bot, b"") for part in (outcome, *executor.finish()))
            return outcome.result.answers, log
    return None


def require_unchanged(bot: Bot, since: float) -> None:
    if files.fingerprint(bot) != bot.fingerprint:
        touched = files.changed_since(bot, since - 1)
        raise InputError(
            f"bot {quoted(bot.name)} has changed since the run began"
            f"{f' ({listed(touched, 5)})' if touched else ''}. Put it back as it was, or start a new run."
        )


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


def _course(store: RunWriter, plan: "Plan") -> "Course":
    from arena.playing.course import FixedCourse, SequentialCourse

    return (SequentialCourse if store.settings.stop else FixedCourse)(store, plan)


def _warn_of_changes(settings: Settings, watcher: Watcher) -> None:
    for bot in settings.bots:
        try:
            same = watcher.interrupted or files.fingerprint(bot) == bot.fingerprint
        except ArenaError:
            same = False
        if not same:
            watcher.warn(f"the files of bot {quoted(bot.name)} changed during the run.")
