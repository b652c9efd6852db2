"""Walk a folder, and describe each thing in it that the arena has stored."""

import os
import re
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

from arena.apps.listing import files
from arena.apps.listing.cache import StoreCache
from arena.apps.listing.model import Item, saved_at
from arena.apps.play.local import SAVED_SUFFIX
from arena.apps.train.folder import CHECKPOINT
from arena.core.errors import ArenaError, InputError
from arena.core.text import path_text, shorten
from arena.referee.launch.files import LOCK_FILE, STORE_FILE
from arena.tournament.store.drafts import holds_store
from arena.tournament.store.folders import FINALS, holds_study
from arena.tournament.store.logs import RUN_LOG

MAX_DEPTH = 4
"""The number of levels that are searched, so that a large tree of other files does not hold up the list."""
_RECORD_NAME = re.compile(r".+-\d{8}-\d{6}-[0-9a-f]{4}\.jsonl")
_ROOM_NAME = re.compile(r"[0-9a-f]{32}\.json")


def stored_items(root: Path) -> list[Item]:
    """Return all that is stored in a folder or below it, the newest first."""
    cache = StoreCache(root)
    items = list(_Walk(root, cache).items(root, MAX_DEPTH))
    cache.save()
    return sorted(items, key=lambda item: (item.time, item.path), reverse=True)


class _Walk:
    def __init__(self, root: Path, cache: StoreCache) -> None:
        self._cache = cache
        self._seen = {os.path.realpath(root)}

    def items(self, path: Path, depth: int) -> Iterator[Item]:
        try:
            describe = self._describer(path)
            if describe:
                yield describe(path)
            inner = sorted(path.iterdir()) if not describe and depth and path.is_dir() else []
        except Exception as error:  # A foreign file can fail in any way, and must not hide the others.
            yield _unreadable(path, error)
            inner = []
        if not inner and os.path.isdir(path / FINALS):
            inner = [path / FINALS]  # The rest of a league's folder is its entrants' files.
            depth = max(depth, 2)
        # A link comes last, so that what it leads to is listed under its own name.
        for each in sorted(inner, key=os.path.islink):
            if not each.name.startswith(".") and self._is_new(each):
                yield from self.items(each, depth - 1)

    def _is_new(self, path: Path) -> bool:
        real = os.path.realpath(path)
        is_new = real not in self._seen
        self._seen.add(real)
        return is_new

    def _describer(self, path: Path) -> Callable[[Path], Item] | None:
        if path.is_file():
            if path.name.endswith(SAVED_SUFFIX):
                return files.describe_saved_game
            return files.describe_record if _RECORD_NAME.fullmatch(path.name) else None
        if not path.is_dir():
            return None
        if holds_store(path):
            return self._cache.describe
        if holds_study(path):
            return partial(files.describe_study, describe_run=self._cache.describe)
        if (path / CHECKPOINT).is_file():
            return files.describe_training
        if (path / LOCK_FILE).exists() and (path / RUN_LOG).exists():
            raise InputError(f"{path / STORE_FILE} is missing")
        if path.name == "rooms" and any(_ROOM_NAME.fullmatch(each.name) for each in path.iterdir()):
            return files.describe_rooms
        return None


def _unreadable(path: Path, error: Exception) -> Item:
    if isinstance(error, ArenaError):
        problem = str(error)
    elif isinstance(error, OSError):
        problem = f"cannot read {error.filename or path}: {error.strerror or error}"
    else:
        problem = f"cannot read {path}: {shorten(str(error) or type(error).__name__, 200)}"
    return Item(
        path=path_text(path),
        kind="unreadable",
        time=saved_at(path),
        result="cannot be read",
        summary=problem.encode(errors="replace").decode(),
    )
