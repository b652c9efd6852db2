"""Atomic writes, folder locks and private permissions."""

import fcntl
import hashlib
import os
import shutil
import stat
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from arena.core.errors import ArenaError


def write_atomically(path: Path, content: bytes, private: bool = False) -> None:
    """Write a file atomically, by renaming a temporary one. A `private` file is readable by its owner only."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f"{path.name}.{os.getpid()}.new")
    mode = 0o600 if private else 0o666
    try:
        with open(draft, "wb", opener=lambda name, flags: os.open(name, flags, mode)) as file:
            file.write(content)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def sync(*paths: Path) -> None:
    """Flush these files and folders to the disk, so that they survive a loss of power."""
    for path in paths:
        descriptor = os.open(path, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)


def sync_tree(folder: Path) -> None:
    sync(folder, *(path for path in folder.rglob("*") if not path.is_symlink()))


@contextmanager
def held(folder: Path) -> Iterator[None]:
    """Lock a folder, or raise BlockingIOError. The lock is released even if this process is killed."""
    descriptor = os.open(folder, os.O_RDONLY | os.O_DIRECTORY)
    try:
        fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
        yield
    finally:
        os.close(descriptor)


@contextmanager
def draft_folder(parent: Path, name: str) -> Iterator[Path]:
    """Yield an empty private folder within `parent`, and remove it afterwards.

    A draft that a killed process left behind is cleared first.
    """
    holder = draft_path(parent, name)
    holder.mkdir(0o700, parents=True, exist_ok=True)
    with ExitStack() as stack:
        try:
            stack.enter_context(held(holder))
        except BlockingIOError:
            raise ArenaError(f"another arena is writing {holder}. Wait for it or stop it.") from None
        stack.callback(shutil.rmtree, holder, ignore_errors=True)
        shutil.rmtree(holder / name, ignore_errors=True)
        (holder / name).mkdir(0o700)
        yield holder / name


def draft_path(parent: Path, name: str) -> Path:
    return parent / f".{name}.partial"


def make_private(folder: Path) -> None:
    """Remove other users' access to a folder. A group with write access was given it on purpose, and keeps it."""
    mode = stat.S_IMODE(folder.stat().st_mode)
    revoked = stat.S_IRWXO if mode & stat.S_IWGRP else stat.S_IRWXO | stat.S_IRWXG
    if mode & revoked and not is_shared(folder):
        with suppress(OSError):  # It may be another user's, or on a file system without permissions.
            folder.chmod(mode & ~revoked)


def is_shared(folder: Path) -> bool:
    """Return whether a folder is meant for all users, as /tmp is: it has the sticky bit."""
    return bool(folder.stat().st_mode & stat.S_ISVTX)


def digest(path: Path) -> str:
    """Return the SHA-256 of a file, or "" if it cannot be read."""
    with suppress(OSError), path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
    return ""
