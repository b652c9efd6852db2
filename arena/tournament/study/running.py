"""Play a study's runs one after another, as one job."""

from pathlib import Path
from typing import NamedTuple

import msgspec
from msgspec.structs import replace

from arena.core.files import write_atomically
from arena.referee.launch.files import STUDY_FILE
from arena.tournament import absences, runner
from arena.tournament.executors.tasks import absent_in
from arena.tournament.settings import Settings
from arena.tournament.store import folders
from arena.tournament.store.database import explaining_errors
from arena.tournament.store.locks import take_lock
from arena.tournament.store.reader import RunReader
from arena.tournament.store.writer import RunWriter
from arena.tournament.study.plan import Plan
from arena.tournament.watcher import LikelihoodRatio, Watcher


class _Progress(NamedTuple):
    """The matches that a run has, those that it is to have, and whether anything is left to do."""

    done: int
    total: int
    is_due: bool


class _RunWatcher(Watcher):
    """A watcher of one run, which reports its progress as part of the study's."""

    def __init__(self, whole: Watcher, folder: Path, done_elsewhere: int, total_elsewhere: int) -> None:
        super().__init__()
        self._whole = whole
        self._study = folder
        self._done_elsewhere = done_elsewhere
        self._total_elsewhere = total_elsewhere

    @property
    def interrupted(self) -> bool:
        return self._whole.interrupted

    def tell(self, message: str) -> None:
        self._whole.tell(message)

    def warn(self, message: str) -> None:
        if message not in self._whole.warnings:
            self._whole.warn(message)

    def begin(self, folder: Path | None, workers: int) -> None:
        if self._whole.folder != self._study:
            self._whole.begin(self._study, workers)

    def progress(self, done: int, total: int, test: LikelihoodRatio | None = None) -> None:
        self._whole.progress(self._done_elsewhere + done, self._total_elsewhere + total)


def run(plan: Plan, runs: list[Settings], out: Path | None, watcher: Watcher, cluster: str | None) -> Path | None:
    """Play a study and return its folder, or None if it was interrupted before any match began.

    Each of the `runs` has the number of matches for one cell.
    """
    if out:
        folders.require_free(out)
    # A bot that refuses the last set of rules must say so before the others are played.
    runs = [_tried(replace(each, matches=each.matches * plan.cells_a_run), out, watcher, cluster) for each in runs]
    if watcher.interrupted:
        return None
    with explaining_errors(out or folders.RESULTS, writing=True):
        folder = out or folders.new_folder(plan.name)
        folder.mkdir(parents=True, exist_ok=True)
    with take_lock(folder), explaining_errors(folder, writing=True):
        for each, settings in zip(plan.runs, runs, strict=True):
            RunWriter.create(folder / each.folder, settings).close()
        write_atomically(folder / STUDY_FILE, msgspec.json.format(msgspec.json.encode(plan)) + b"\n")
    resume(folder, watcher, cluster=cluster)
    return folder


def _tried(settings: Settings, out: Path | None, watcher: Watcher, cluster: str | None) -> Settings:
    """Start every bot once. Return the settings without those that cannot start and may be left out."""
    if watcher.interrupted:
        return settings
    with (
        absences.tolerating(settings) as tolerant,
        runner.start_workers(tolerant, range(len(settings.bots)), out, watcher, cluster=cluster) as workers,
    ):
        absent = absent_in(workers.try_bots())
    absences.announce(settings, absent, watcher)
    return absences.without(settings, absent)


def resume(
    folder: Path,
    watcher: Watcher,
    workers: int | None = None,
    cluster: str | None = None,
    skip_broken: bool = False,
    matches: int | None = None,
) -> None:
    """Play the rest of a study. If `matches` is given, it is extended to that many for each cell."""
    plan = Plan.read(folder)
    size = matches and matches * plan.cells_a_run
    paths = [folder / each.folder for each in plan.runs]
    with take_lock(folder):
        progress = {path: _progress(path, size) for path in paths}
        due = [path for path in paths if progress[path].is_due]
        if not due:
            watcher.warn(f"{folder} is already finished.")
        for path in due:
            del progress[path]
            done = sum(other.done for other in progress.values())
            total = sum(other.total for other in progress.values())
            runner.resume(path, _RunWatcher(watcher, folder, done, total), workers, cluster, skip_broken, size)
            if watcher.interrupted:
                return
            progress[path] = _progress(path, None)


def _progress(folder: Path, size: int | None) -> _Progress:
    with RunReader(folders.find_run(folder)) as run:
        blocks = run.shape.blocks_for(size) if size else run.settings.blocks
        done = run.stored_matches()
        if run.finished() and blocks == run.settings.blocks:
            return _Progress(done, done, is_due=False)
        return _Progress(done, blocks * run.shape.block_matches, is_due=True)
