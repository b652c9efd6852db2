"""Play a league's matches among the entries that can start."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import partial
from pathlib import Path

from arena.core.errors import BotError, InputError
from arena.league import ladder
from arena.league.jobs import LeagueJob, PlacementJob
from arena.tournament.absences import with_optional
from arena.tournament.executors.sharing import Account
from arena.tournament.executors.tasks import absent_in
from arena.tournament.runner import start_workers
from arena.tournament.settings import Settings
from arena.tournament.store.reader import RunReader
from arena.tournament.watcher import Watcher

MAX_SHARED_WORKERS = 4
"""The workers of one job where many jobs share the machine. Each is a process, also while it waits for its turn."""


class TooFewBots(InputError):
    """The league cannot fill a table."""


@contextmanager
def updated(folder: Path, watcher: Watcher) -> Iterator[RunReader]:
    """Open a league for a job to start from, once it has the anchors that this arena bundles."""
    with ladder.read(folder) as league:
        if ladder.with_current_anchors(league.settings) == league.settings:
            yield league
            return
    with ladder.writing(folder, watcher) as store:
        store.add(settings=ladder.with_current_anchors(store.settings))
    with ladder.read(folder) as league:
        yield league


def run(
    folder: Path,
    matches: int,
    watcher: Watcher,
    workers: int | None,
    cluster: str | None = None,
    account: Account | None = None,
    is_wanted: Callable[[], bool] = lambda: True,
) -> None:
    """Play `matches` matches. A bot that joins meanwhile takes part in the rest of them."""
    while matches > 0 and not watcher.interrupted:
        with updated(folder, watcher) as league:
            # Every suspended entry gets another chance to start.
            settings = ladder.with_entries(league.settings, range(len(league.settings.bots)), suspended=None)
            job = LeagueJob(league, settings, matches, watcher, account)
        job.is_wanted = is_wanted
        play(job, watcher, workers, cluster)
        matches = matches - job.done if job.is_outdated else 0


def continue_placement(
    folder: Path, bot: int, watcher: Watcher, account: Account, is_wanted: Callable[[], bool]
) -> None:
    """Play more of a provisional entry's placement."""
    with updated(folder, watcher) as league:
        if not ladder.league_of(league.settings).entries[bot].is_provisional:
            return
        job = PlacementJob(league, league.settings, bot, watcher, account)
    job.is_wanted = is_wanted
    play(job, watcher)


def play(job: LeagueJob, watcher: Watcher, workers: int | None = None, cluster: str | None = None) -> None:
    """Play a job, and save it however it ends. An accepted entry that no longer starts is suspended."""
    settings = job.settings
    entries = ladder.league_of(settings).entries
    _require_table(settings, job.roster, job.folder)
    accepted = [bot for bot in job.roster if bot < len(job.recorder.settings.bots) and not entries[bot].anchor]
    if job.account:
        workers = min(job.account.share.cores, MAX_SHARED_WORKERS)
    tolerant = with_optional(settings, set(accepted))
    with start_workers(tolerant, job.roster, job.folder, watcher, workers, cluster, job.account) as started:
        trials = started.try_bots()
        if watcher.interrupted:
            return
        absent = absent_in(trials)
        job.recorder.change(partial(_suspending, accepted=accepted, absent=absent))
        for bot, error in absent.items():
            # Its stderr is for its own author, who may not be the one submitting.
            job.logs.append({bot: f"[Suspended: {error}]\n".encode(errors="replace")})
            watcher.warn(f"{error.problem}. It is suspended until it starts again; see {job.logs.paths[bot]}.")
        _require_table(settings, [bot for bot in job.roster if bot not in absent], job.folder)
        try:
            started.play(job, trials)
        finally:
            job.save(is_last=True)


def _suspending(settings: Settings, accepted: Sequence[int], absent: Mapping[int, BotError]) -> Settings:
    """Return the settings with the `absent` bots suspended, and the rest of the `accepted` ones reinstated."""
    settings = ladder.with_entries(settings, set(accepted), suspended=None)
    for bot, error in absent.items():
        settings = ladder.with_entries(settings, [bot], suspended=error.problem)
    return settings


def _require_table(settings: Settings, active: Sequence[int], folder: Path) -> None:
    if len(active) < (size := settings.shape.table_size):
        raise TooFewBots(f"a table takes {size} bots, and {folder} has {len(active)} in play. Submit another.")
