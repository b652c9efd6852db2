"""Naming and finding the folders of runs, which by default lie under results/."""

import itertools
import re
import sys
import time
from collections.abc import Iterable, Iterator
from contextlib import closing, suppress
from pathlib import Path

import msgspec

from arena.core.errors import ArenaError, InputError
from arena.core.text import NEAREST, listed
from arena.referee.launch.files import STORE_FILE, STUDY_FILE
from arena.tournament.store import format1
from arena.tournament.store.database import connect, explaining_errors, stored_format
from arena.tournament.store.drafts import folders_with_stores, holds_store
from arena.tournament.store.header import read_run
from arena.tournament.store.rows import RunRow

RESULTS = Path("results")
FINALS = "finals"
"""The name of the subfolder in which a league keeps its finals."""


def safe_name(name: str) -> str:
    """Return a name in a form that can be part of a file's name, in this locale too."""
    encoding = sys.getfilesystemencoding()
    words = re.sub(r"[^\w.-]+", "-", name).encode(encoding, NEAREST).decode(encoding)
    return words.replace("\\", "").strip(".-")[:48] or "unnamed"


def safe_names(names: Iterable[str]) -> Iterator[str]:
    """Yield safe names that differ, even on a disk that ignores case. None depends on those after it."""
    taken = set()
    for number, name in enumerate(map(safe_name, names), 1):
        yield f"{name}~{number}" if name.casefold() in taken else name
        taken.add(name.casefold())


def holds_study(folder: Path) -> bool:
    return (folder / STUDY_FILE).is_file()


def require_free(folder: Path) -> None:
    if holds_study(folder):
        raise InputError(f"{folder} already holds a study. Choose another folder, or finish it with `arena resume`.")
    if holds_store(folder):
        if _holds_league(folder):
            raise InputError(f"{folder} already holds a league. Choose another folder.")
        raise InputError(f"{folder} already holds a run. Choose another folder, or finish it with `arena resume`.")
    if folder.exists() and not folder.is_dir():
        raise InputError(f"{folder} is a file, not a folder")


def new_folder(name: str) -> Path:
    """Create and return a new folder under results/. Two runs that begin in the same second get one each."""
    RESULTS.mkdir(exist_ok=True)
    stem = f"{safe_name(name)}-{time.strftime('%Y%m%d-%H%M%S')}"
    for attempt in itertools.count(1):
        folder = RESULTS / (stem if attempt == 1 else f"{stem}-{attempt}")
        try:
            folder.mkdir()
        except FileExistsError:
            continue
        break
    return folder


def find_run(given: Path | None) -> Path:
    """Return a run's folder as `find_stored` does. A study stands for its run if it has only one."""
    folder = find_stored(given)
    runs = folders_with_stores(folder) if holds_study(folder) else [folder]
    if len(runs) != 1:
        raise InputError(f"{folder} is a study. Name one of its runs: {listed(map(str, runs), 10)}.")
    return runs[0]


def find_stored(given: Path | None) -> Path:
    """Return the folder of a run or study from its path, its store's path or its name under results/.

    None means the latest.
    """
    if given is not None:
        for folder in (given, RESULTS / given, *([given.parent] if given.name == STORE_FILE else [])):
            if holds_store(folder) or holds_study(folder):
                return folder
    studies = [path.parent for path in RESULTS.glob(f"*/{STUDY_FILE}")]
    runs = sorted([*folders_with_stores(RESULTS), *studies], key=_started, reverse=True)
    if given is None and runs:
        return runs[0]
    if given is None:
        raise InputError(f"there is no run under {RESULTS}/. Name a run's folder, or start one with `arena run`.")
    known = f" The runs here are {listed(map(str, runs), 10)}." if runs else ""
    raise InputError(f"{given} {'holds no run' if given.exists() else 'does not exist'}.{known}")


def _started(folder: Path) -> float:
    if holds_study(folder):
        return (folder / STUDY_FILE).stat().st_mtime
    store = folder / STORE_FILE
    run = _run_row(store)
    # A damaged run keeps its place in the order, so that opening it says what is wrong.
    return run.started if run else store.stat().st_mtime


def _holds_league(folder: Path) -> bool:
    run = _run_row(folder / STORE_FILE)
    return bool(run and msgspec.json.decode(run.settings).get("league"))


def _run_row(store: Path) -> RunRow | None:
    """Return a store's row in `run`, or None if it cannot be read."""
    with suppress(ArenaError), explaining_errors(store), closing(connect(store, writing=False)) as connection:
        return format1.read_run(connection) if stored_format(connection) == 1 else read_run(connection)
    return None
