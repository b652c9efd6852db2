"""Play a run from its settings, or resume one from its folder."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from msgspec.structs import replace

from arena.core.errors import InputError
from arena.core.text import counted, listed, quoted
from arena.referee.launch import files
from arena.referee.pool import MAX_PROCESSES
from arena.referee.setup import Bot
from arena.tournament import absences
from arena.tournament.choosing import restart_settings, with_chosen_method
from arena.tournament.config.identity import changed_imports, present_fingerprint
from arena.tournament.dispatcher import Dispatcher
from arena.tournament.executors.cores import usable_cores
from arena.tournament.executors.executor import Executor
from arena.tournament.executors.logs import RunLog
from arena.tournament.executors.sharing import Account
from arena.tournament.executors.start import cluster_workers, local_workers, outcomes_of
from arena.tournament.executors.tasks import Outcome, absent_in
from arena.tournament.extension import extended_settings
from arena.tournament.settings import Settings
from arena.tournament.store import folders
from arena.tournament.store.database import explaining_errors
from arena.tournament.store.logs import RUN_LOG
from arena.tournament.store.writer import RunWriter
from arena.tournament.watcher import Watcher

if TYPE_CHECKING:
    from arena.tournament.jobs import Job, RunJob
    from arena.tournament.schedule.queue import BlockQueue


class Workers(NamedTuple):
    """A started executor, the bots that are `playing` on it, and the log that its workers share."""

    executor: Executor
    log: RunLog
    playing: Sequence[int]
    watcher: Watcher

    def try_bots(self) -> list[Outcome]:
        """Start every bot once. Raise BotError for one that cannot start, unless it is optional."""
        return list(outcomes_of(self.executor, self.executor.trials(self.playing), self.watcher))

    def play(self, job: "Job", trials: list[Outcome]) -> None:
        self.log.open(job.folder / RUN_LOG)
        Dispatcher(job, self.executor, self.watcher, self.log.logger).play(trials)


@contextmanager
def start_workers(
    settings: Settings,
    playing: Sequence[int],
    folder: Path | None,
    watcher: Watcher,
    workers: int | None = None,
    cluster: str | None = None,
    account: Account | None = None,
) -> Iterator[Workers]:
    """Start local workers, `workers` in number or else as the settings say, or use the `cluster` at an address."""
    with closing(RunLog()) as log:
        if cluster:
            started = cluster_workers(settings.setup, cluster, playing, watcher, log.logger)
        else:
            count = min(workers or settings.workers or usable_cores(), settings.blocks)
            if settings.final and folder and folder.resolve().parent.name == folders.FINALS:
                folder = folder.resolve().parents[1]  # The bots must not see the league either.
            elif folder and folders.holds_study(folder.resolve().parent):
                folder = folder.resolve().parent  # Its other runs have the same seed.
            started = local_workers(settings.setup, count, folder, watcher, log.logger, account)
        with started as executor:
            yield Workers(executor, log, playing, watcher)


def run(settings: Settings, out: Path | None, watcher: Watcher, cluster: str | None = None) -> Path | None:
    """Play a run and return its folder, or None if it was interrupted before any match began."""
    if out:
        folders.require_free(out)
    with (
        absences.tolerating(settings) as tolerant,
        start_workers(tolerant, range(len(settings.bots)), out, watcher, cluster=cluster) as workers,
    ):
        queue = _queue(settings, (), watcher)
        trials = workers.try_bots()
        settings = with_chosen_method(settings, workers.executor, watcher)
        if watcher.interrupted:
            return None
        if settings.choice:
            queue = _queue(settings, (), watcher)
        absent = absent_in(trials)
        if not absent:
            with new_store(settings, out) as store:
                folder = store.folder
                starts_over = _play(workers, _job(store, queue), trials)
    if absent:
        # Starting over gives the others the very run that a config without these bots would.
        absences.announce(settings, absent, watcher)
        return run(absences.without(settings, absent), out, watcher, cluster)
    if starts_over:
        resume(folder, watcher, cluster=cluster)
    return folder


def _play(workers: Workers, job: "RunJob", trials: list[Outcome]) -> bool:
    """Play a job. Return True if it must start over: its store is then empty, and needs new processes to resume it."""
    workers.play(job, trials)
    if not job.obstacles or workers.watcher.interrupted:
        return False
    settings, reason = restart_settings(job.obstacles, job.settings)
    job.store.start_over(settings)
    workers.watcher.close()
    workers.watcher.tell(reason)
    return True


def new_store(settings: Settings, out: Path | None) -> RunWriter:
    with explaining_errors(folders.RESULTS, writing=True):
        folder = out or folders.new_folder(settings.name)
    return RunWriter.create(folder, settings)


def resume(
    folder: Path,
    watcher: Watcher,
    count: int | None = None,
    cluster: str | None = None,
    skip_broken: bool = False,
    matches: int | None = None,
) -> None:
    """Play the rest of a stored run. If `matches` is given, the run is first extended to that many."""
    with RunWriter(folder) as store:
        if store.settings.league:
            raise InputError(f"{folder} is a league. To play more of it, use `arena league run`.")
        extended = None if matches is None else extended_settings(store, matches)
        settings = replace(extended or store.settings, skip_broken=skip_broken or store.settings.skip_broken)
        if store.finished() and not extended:
            watcher.warn(f"{folder} is already finished.")
            return
        playing = sorted(set(range(len(settings.bots))) - store.discipline().disqualified)
        for bot in playing:
            require_unchanged(settings.bots[bot], store.started)
        with (
            absences.tolerating(settings) as tolerant,
            start_workers(tolerant, playing, folder, watcher, count, cluster) as workers,
        ):
            trials = workers.try_bots()
            if extended:  # Only now, so that a bot which has changed or cannot start leaves the run as it was.
                store.reopen(extended)
            if not store.next_block():  # A tuning's test comes to this point with its bots only just known.
                chosen = with_chosen_method(store.settings, workers.executor, watcher)
                if chosen.choice:
                    store.add(settings=chosen)
            queue = _queue(store.settings, store.stored_blocks(), watcher)
            absent = absent_in(trials)
            absences.announce(settings, absent, watcher)
            starts_over = _play(workers, _job(store, queue, absent), trials)
    if starts_over:
        resume(folder, watcher, count, cluster, skip_broken)


def _queue(settings: Settings, stored: Iterable[int], watcher: Watcher) -> "BlockQueue":
    # These imports bring in numpy, which can load while the workers start.
    from arena.tournament.schedule.queue import BlockQueue
    from arena.tournament.schedule.tables import unmet_pairs

    bots = len(settings.bots)
    gauntlet = settings.schedule == "gauntlet"
    queue = BlockQueue(settings.shape, bots, settings.blocks, gauntlet, MAX_PROCESSES, stored)
    if not settings.against and (unmet := unmet_pairs(bots, gauntlet, queue.tables)):
        first, second = (quoted(settings.bots[bot].name) for bot in unmet[0])
        watcher.warn(
            f"with {counted(settings.matches, 'match')}, {counted(len(unmet), 'pair')} of bots will never meet, "
            f"such as {first} and {second}. Raise `matches`."
        )
    return queue


def _job(store: RunWriter, queue: "BlockQueue", absent: Collection[int] = ()) -> "RunJob":
    from arena.tournament.jobs import ComparisonJob, DiffJob, FinalJob, RunJob
    from arena.tournament.results import comparison_of

    if comparison := comparison_of(store):
        return ComparisonJob(store, queue, comparison)
    if store.settings.final:
        return FinalJob(store, queue, absent)
    return DiffJob(store, queue) if store.settings.until_enough else RunJob(store, queue, absent)


def require_unchanged(bot: Bot, since: float) -> None:
    fingerprint = present_fingerprint(bot)
    imported = changed_imports(bot)
    if fingerprint == bot.fingerprint and not imported:
        return
    if bot.kind == "bundled":
        raise InputError(
            f"bot {quoted(bot.name)} has changed since the run began: this arena bundles another version of it. "
            "Finish the run with the arena that began it, or start a new run."
        )
    touched = [*files.changed_since(bot, since - 1), *imported]
    raise InputError(
        f"bot {quoted(bot.name)} has changed since the run began"
        f"{f' ({listed(touched, 5)})' if touched else ''}. Put it back as it was, or start a new run."
    )
