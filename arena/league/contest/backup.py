"""Back up a league while it is playing and taking submissions."""

import os
import shutil
import sqlite3
from contextlib import closing, suppress
from pathlib import Path

from arena.core.errors import InputError
from arena.core.files import draft_folder, sync_tree
from arena.league import ladder
from arena.league.contest.final import all_finals
from arena.league.contest.intake import UPLOADS
from arena.league.registry import REGISTRY_FILE, Registry
from arena.referee.launch.files import LOCK_FILE, STORE_FILE
from arena.tournament.store.database import connect, explaining_errors
from arena.tournament.store.reader import entry_folder
from arena.tournament.store.writer import RunWriter


def back_up(folder: Path, copy: Path) -> None:
    """Make a copy that is itself a league. It appears under its name only once it is complete."""
    ladder.read(folder).close()
    if copy.resolve().is_relative_to(folder.resolve()):
        raise InputError(f"{copy} lies within the league. Give a folder outside it.")
    if os.path.lexists(copy):
        raise InputError(f"{copy} is there already. Give a new folder.")
    with explaining_errors(copy, writing=True), draft_folder(copy.parent, copy.name) as draft:
        _fill(folder, draft)
        sync_tree(draft)
        draft.rename(copy)


def _fill(folder: Path, copy: Path) -> None:
    # The queue is copied before the ladder. A submission that ends in between is then in both, rather than in neither.
    registry = Registry(folder)
    with registry.locked():
        for ticket in registry.unfinished():
            shutil.copytree(folder / UPLOADS / ticket.upload, copy / UPLOADS / ticket.upload)
        with closing(sqlite3.connect(registry.path)) as source:
            _copy_database(source, copy / REGISTRY_FILE)
    for run in (folder, *all_finals(folder)):
        run_copy = copy / run.relative_to(folder)
        run_copy.mkdir(parents=True, exist_ok=True)
        with closing(connect(run / STORE_FILE, writing=False)) as source:
            _copy_database(source, run_copy / STORE_FILE)
        (run_copy / LOCK_FILE).touch()
        with suppress(FileNotFoundError, shutil.Error):  # Logs may be created or removed during the copy.
            shutil.copytree(run / "logs", run_copy / "logs")
    (copy / ladder.QUEUE_FILE).touch()
    with RunWriter(copy) as store:
        store.check_pages()
        for bot in store.settings.bots:
            if bot.kind != "bundled":
                shutil.copytree(entry_folder(folder, bot), bot.home, symlinks=True, dirs_exist_ok=True)


def _copy_database(source: sqlite3.Connection, path: Path) -> None:
    with closing(sqlite3.connect(path)) as target:
        source.backup(target)
        target.execute("PRAGMA journal_mode = DELETE")
