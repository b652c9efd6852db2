"""The user's cache of what is made once for a bot: copies, builds, unpacked archives and Python environments.

An entry is one version within a group. It counts only once it is marked ready, and is never removed while in use.
"""

import fcntl
import hashlib
import os
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO

from arena.referee.launch.scratch import remove_tree

VERSIONS_KEPT = 3
DAYS_KEPT = 30

_in_use: dict[Path, IO[bytes]] = {}  # Shared locks keep these entries from being pruned until this process ends.


def cache_folder(name: str) -> Path:
    """Return a private folder in the user's cache, or among the temporary files for a user who has no home."""
    from platformdirs import user_cache_path  # Most workers copy no bot, and should not wait for this import.

    folder = user_cache_path("arena") / name
    with suppress(OSError):
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        if os.access(folder, os.W_OK):
            return folder
    folder = Path(tempfile.gettempdir(), f"arena-{os.getuid()}")
    folder.mkdir(mode=0o700, exist_ok=True)
    if folder.lstat().st_uid != os.getuid():
        raise PermissionError(f"{folder} belongs to another user; set XDG_CACHE_HOME")
    (folder / name).mkdir(exist_ok=True)
    return folder / name


def group(*key: object) -> Path:
    """Return the folder that holds all versions of the thing with this key."""
    return cache_folder("bots") / hashlib.sha256(ascii(key).encode()).hexdigest()[:16]


def entry(versions: Path, version: str, make: Callable[[Path], None]) -> Path:
    """Return the folder of an entry in a group. Whichever process comes first has `make` fill it."""
    folder = versions / version
    ready = folder / "ready"
    try:
        with _locked(versions, fcntl.LOCK_EX):
            is_new = not ready.exists()
            if is_new:
                remove_tree(folder)
                folder.mkdir()
                make(folder)
            ready.touch()
            ready_file = ready.open("rb")
            fcntl.flock(ready_file, fcntl.LOCK_SH)
            if folder in _in_use:
                _in_use[folder].close()
            _in_use[folder] = ready_file
    except BaseException:
        prune(versions)
        raise
    if is_new:
        for other in list(versions.parent.iterdir()):
            prune(other)
    return folder


def prune(versions: Path, kept: int = VERSIONS_KEPT) -> None:
    """Remove a group's unfinished entries, those long unused, and all but the newest `kept`. Skip a locked group."""
    with suppress(OSError), _locked(versions, fcntl.LOCK_EX | fcntl.LOCK_NB):
        markers = sorted(versions.glob("*/ready"), key=lambda marker: -marker.stat().st_mtime)
        for place, marker in enumerate(markers):
            if place >= kept or time.time() - marker.stat().st_mtime > DAYS_KEPT * 86_400:
                with marker.open("r+b") as ready_file, suppress(BlockingIOError):
                    fcntl.flock(ready_file, fcntl.LOCK_EX | fcntl.LOCK_NB)
                    marker.unlink()
        for folder in versions.iterdir():
            if folder.is_dir() and not (folder / "ready").exists():
                remove_tree(folder)
        if os.listdir(versions) == ["lock"]:
            (versions / "lock").unlink()
            versions.rmdir()


@contextmanager
def _locked(versions: Path, how: int) -> Iterator[None]:
    """Hold a group's lock. Another process may remove the group while this one waits, and then it is made anew."""
    while True:
        versions.mkdir(parents=True, exist_ok=True)
        try:
            lock = (versions / "lock").open("ab")
        except FileNotFoundError:
            continue
        with lock:
            fcntl.flock(lock, how)
            if os.fstat(lock.fileno()).st_nlink:
                yield
                return
