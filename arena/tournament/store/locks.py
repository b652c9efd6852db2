"""The lock that gives a folder one writer at a time."""

import fcntl
import os
from contextlib import suppress
from pathlib import Path
from typing import IO

from arena.core.errors import ArenaError
from arena.referee.launch.files import LOCK_FILE
from arena.tournament.store.database import explaining_errors


class FolderLocked(ArenaError):
    """Another process holds the lock on the folder."""


def take_lock(folder: Path) -> IO[bytes]:
    """Lock a folder, or raise FolderLocked. The system releases the lock however this process ends."""
    with explaining_errors(folder / LOCK_FILE, writing=True):
        lock = (folder / LOCK_FILE).open("a+b", buffering=0)
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            lock.seek(0)
            owner = lock.read(20).strip()
            lock.close()
            process = f" (process {owner.decode()})" if owner.isdigit() else ""
            raise FolderLocked(
                f"{folder} is being written by another arena{process}. Wait for it or stop it."
            ) from None
    with suppress(OSError):
        lock.truncate(0)
        lock.write(b"%d\n" % os.getpid())
    return lock


def is_locked(folder: Path) -> bool:
    """Return whether a process is writing a folder."""
    try:
        with (folder / LOCK_FILE).open("rb") as lock:
            fcntl.flock(lock, fcntl.LOCK_SH | fcntl.LOCK_NB)
    except OSError as error:
        return isinstance(error, BlockingIOError)
    return False
