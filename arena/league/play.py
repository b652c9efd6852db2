"""Play a league's matches among the entries that can start."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import closing
from functools import partial
from pathlib import Path
from typing import TypeVar

from arena.core.errors import BotError, InputError
from arena.league import ladder
from arena.league.jobs import LeagueJob
from arena.tournament.absences import with_optional
from arena.tournament.executors.tasks import absent_in
from arena.tournament.runner import start_workers
from arena.tournament.settings import Settings
from arena.tournament.store.writer import RunWriter
from arena.tournament.watcher import Watcher

JobT = TypeVar("JobT", bound=LeagueJob)


def run(folder: Path, matches: int, watcher: Watcher, workers: int | None, cluster: str | None = None) -> None:
    """Play `matches` matches, taking the league back each time after yielding it to another writer."""
    while matches > 0 and not watcher.interrupted:
        with ladder.writing(folder, watcher) as store:
            settings = ladder.with_current_anchors(store.settings)
            if settings != store.settings:
                store.add(settings=settings)
            # Every suspended entry gets another chance to start.
            settings = ladder.with_entries(settings, range(len(settings.bots)), suspended=None)
            job = play(store, settings, partial(LeagueJob, store, matches=matches), watcher, workers, cluster)
        matches = matches - job.done if job and job.yielded else 0


def play(
    store: RunWriter,
    settings: Settings,
    job_for: Callable[[Settings], JobT],
    watcher: Watcher,
    workers: int | None,
    cluster: str | None = None,
) -> JobT | None:
    """Play a job, or return None if interrupted first. An accepted entry that no longer starts is suspended."""
    entries = ladder.league_of(settings).entries
    disqualified = store.discipline().disqualified
    tried = ladder.active(settings, disqualified)
    _require_table(settings, tried, store.folder)
    accepted = [bot for bot in tried if bot < len(store.settings.bots) and not entries[bot].anchor]
    with start_workers(with_optional(settings, accepted), tried, store.folder, watcher, workers, cluster) as started:
        trials = started.try_bots()
        if watcher.interrupted:
            return None
        absent = absent_in(trials)
        if (stored := _suspending(store.settings, accepted, absent)) != store.settings:
            store.add(settings=stored)
        settings = _suspending(settings, accepted, absent)
        _require_table(settings, ladder.active(settings, disqualified), store.folder)
        with closing(job_for(settings)) as job:
            for bot, error in absent.items():
                # Its stderr is for its own author, who may not be the one submitting.
                job.logs.append({bot: f"[Suspended: {error}]\n".encode(errors="replace")})
                watcher.warn(f"{error.problem}. It is suspended until it starts again; see {job.logs.paths[bot]}.")
            started.play(job, trials)
    return job


def _suspending(settings: Settings, accepted: Sequence[int], absent: Mapping[int, BotError]) -> Settings:
    """Return the settings with the `absent` bots suspended, and the rest of the `accepted` ones reinstated."""
    settings = ladder.with_entries(settings, set(accepted), suspended=None)
    for bot, error in absent.items():
        settings = ladder.with_entries(settings, [bot], suspended=error.problem)
    return settings


def _require_table(settings: Settings, active: Sequence[int], folder: Path) -> None:
    if len(active) < (size := settings.shape.table_size):
        raise InputError(f"a table takes {size} bots, and {folder} has {len(active)} in play. Submit another.")
