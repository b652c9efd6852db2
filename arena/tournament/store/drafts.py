"""Atomic replacement of a store: the new one is written as a draft, and renamed once it is complete."""

from contextlib import suppress
from pathlib import Path

from arena.core.files import sync
from arena.referee.launch.files import STORE_FILE
from arena.tournament.store.database import explaining_errors
from arena.tournament.store.locks import FolderLocked, take_lock

SIDE_FILES = ("-wal", "-shm", "-journal")
"""The endings of the files that SQLite keeps beside a database. Paired with another database, they corrupt it."""


def draft_of(path: Path) -> Path:
    return path.with_suffix(".new")


def replace_damaged(path: Path) -> Path:
    """Put the finished draft in place of a damaged store, and return the new path of the damaged one.

    The first rename is the commit point. If the process dies after it, `holds_store` does the rest.
    """
    sync(draft_of(path))
    original = _damaged_copy(path, _count_damaged(path) + 1)
    path.rename(original)
    _finish_replacing(path)
    return original


def holds_store(folder: Path) -> bool:
    """Return whether a folder holds a store. If a repair was killed while it put one in place, finish that first."""
    path = folder / STORE_FILE
    if _is_half_replaced(path):
        with suppress(FolderLocked), take_lock(folder), explaining_errors(path, writing=True):
            if _is_half_replaced(path):
                _finish_replacing(path)
    return path.is_file()


def folders_with_stores(parent: Path) -> list[Path]:
    return [folder for folder in sorted(parent.glob("*/")) if holds_store(folder)]


def _is_half_replaced(path: Path) -> bool:
    return not path.exists() and draft_of(path).exists() and _count_damaged(path) > 0


def _finish_replacing(path: Path) -> None:
    original = _damaged_copy(path, _count_damaged(path))
    for ending in SIDE_FILES:
        with suppress(FileNotFoundError):
            Path(f"{path}{ending}").rename(f"{original}{ending}")
    draft_of(path).rename(path)
    sync(path.parent)


def _damaged_copy(path: Path, number: int) -> Path:
    return path.with_name(f"{path.name}.damaged-{number}")


def _count_damaged(path: Path) -> int:
    """Return the highest number among the damaged stores that are kept beside this one."""
    endings = (kept.name.rpartition("-")[2] for kept in path.parent.glob(f"{path.name}.damaged-*"))
    return max((int(ending) for ending in endings if ending.isdecimal()), default=0)
