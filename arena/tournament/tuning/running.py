"""Run a tuning's two stages: the search, and then an ordinary comparison of the best values with the start."""

from pathlib import Path

from msgspec.structs import replace

from arena.core.text import assigned, listed
from arena.games.dealer import derived_seed
from arena.games.registry import find_game
from arena.tournament import runner
from arena.tournament.choosing import probe
from arena.tournament.config.parameters import described
from arena.tournament.executors.tasks import Outcome, Probe
from arena.tournament.settings import Settings
from arena.tournament.store import folders
from arena.tournament.store.logs import RUN_LOG
from arena.tournament.store.reader import RunReader
from arena.tournament.store.writer import RunWriter
from arena.tournament.tuning.cast import CENTRE, Cast
from arena.tournament.watcher import Watcher


def tune(settings: Settings, out: Path | None, watcher: Watcher, cluster: str | None = None) -> Path | None:
    """Play a tuning and return its folder, or None if it was interrupted before any match began."""
    if out:
        folders.require_free(out)
    cast = Cast(settings)
    assert settings.tuning
    parameters = settings.tuning.parameters
    watcher.tell(f"Tuning {listed((f'{each.name} ({described(each)})' for each in parameters), len(parameters))}.")
    if any(each.kind == "integer" for each in parameters):
        watcher.tell("A range with a point, such as 1.0:8.0, has all numbers and not only whole ones.")
    with runner.start_workers(cast.settings, range(len(cast.bots)), out, watcher, cluster=cluster) as workers:
        trials = workers.try_bots()
        settings = _with_method(settings, cast, workers)
        if watcher.interrupted:
            return None
        with runner.new_store(settings, out) as store:
            _search(store, workers, trials)
    _test(store.folder, watcher, None, cluster)
    return store.folder


def is_searching(folder: Path) -> bool:
    with RunReader(folder) as run:
        return run.settings.tuning is not None and run.settings.tuning.best is None


def resume_search(folder: Path, watcher: Watcher, count: int | None = None, cluster: str | None = None) -> None:
    with RunWriter(folder) as store:
        cast = Cast(store.settings)
        for bot in cast.bots[: cast.candidates.start]:
            runner.require_unchanged(bot, store.started)
        with runner.start_workers(cast.settings, range(len(cast.bots)), folder, watcher, count, cluster) as workers:
            _search(store, workers, workers.try_bots())
    _test(folder, watcher, count, cluster)


def _with_method(settings: Settings, cast: Cast, workers: runner.Workers) -> Settings:
    """Let the candidates branch if the game and all the bots allow it. As they share one match, that always pays."""
    assert settings.tuning and settings.stop
    can_branch = find_game(settings.game).scoring(settings.rules).branches_below is not None
    if settings.stop.branch == "never" or not can_branch or cast.settings.has_bank:
        return settings
    tables = [cast.table(CENTRE, opponent) for opponent in cast.opponents]
    found = probe(workers.executor, Probe(tables, derived_seed(settings.seed, "search probe"), None), workers.watcher)
    if found is None:
        return settings
    return replace(settings, tuning=replace(settings.tuning, by_branches=not found.obstacles, probed=found.decisions))


def _search(store: RunWriter, workers: runner.Workers, trials: list[Outcome]) -> None:
    # This import brings in numpy, which can load while the workers start.
    from arena.tournament.tuning.search import ParameterSearch

    workers.log.open(store.folder / RUN_LOG)
    ParameterSearch(store, workers.executor, workers.watcher).run(trials)


def _test(folder: Path, watcher: Watcher, count: int | None, cluster: str | None) -> None:
    with RunReader(folder) as run:
        best = run.settings.tuning and run.settings.tuning.best
    if best and not watcher.interrupted:
        watcher.close()
        watcher.tell(f"Testing {assigned(best)} against the start, on fresh decks.")
        runner.resume(folder, watcher, count, cluster)
