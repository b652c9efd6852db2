"""Remember the stores' descriptions between calls, since making one reads the results of every match."""

import hashlib
import os
from contextlib import suppress
from pathlib import Path

import msgspec
from msgspec.structs import replace

import arena
from arena.apps.listing.model import Item
from arena.core.files import write_atomically
from arena.core.text import path_text
from arena.referee.launch.cache import cache_folder
from arena.referee.launch.files import STORE_FILE
from arena.tournament.store.database import log_of


class _Known(msgspec.Struct):
    stamp: str
    item: Item


class StoreCache:
    """The descriptions of the stores under one folder. A cache that cannot be read or written only costs time."""

    def __init__(self, root: Path) -> None:
        self._root = root
        self._earlier: dict[str, _Known] = {}
        self._present: dict[str, _Known] = {}
        with suppress(OSError, ValueError, msgspec.DecodeError):
            self._earlier = msgspec.json.decode(self._path().read_bytes(), type=dict[str, _Known])

    def describe(self, folder: Path) -> Item:
        key = ascii(str(folder.relative_to(self._root)))
        stamp = _stamp(folder / STORE_FILE)  # It is taken first, so that a write during the reading outdates it.
        known = self._earlier.get(key)
        if not known or known.stamp != stamp:
            from arena.apps.listing.stores import describe_store  # The statistics are slow to import.

            known = _Known(stamp, describe_store(folder))
        self._present[key] = known
        return replace(known.item, path=path_text(folder))

    def save(self) -> None:
        """Keep the stores that were asked for, and forget those that have gone."""
        if self._present != self._earlier:
            with suppress(OSError):
                write_atomically(self._path(), msgspec.json.encode(self._present), private=True)

    def _path(self) -> Path:
        return cache_folder("runs") / f"{hashlib.sha256(os.fsencode(self._root.resolve())).hexdigest()[:16]}.json"


def _stamp(store: Path) -> str:
    """Return a text that changes whenever a store does, or the arena that reads it."""
    parts: list[object] = [arena.__version__, Path(__file__).stat().st_mtime_ns]
    for path in (store, log_of(store)):
        with suppress(FileNotFoundError):
            status = path.stat()
            if status.st_size:  # A mere reader may leave an empty log.
                parts += [status.st_ino, status.st_size, status.st_mtime_ns]
    return repr(parts)
