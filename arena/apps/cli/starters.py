"""Writing the starter files of `init` and `new`: all of them, or none."""

import os
from collections.abc import Mapping
from contextlib import ExitStack, suppress
from pathlib import Path

from arena.core.errors import ArenaError


def path_in_the_way(files: Mapping[Path, bytes]) -> Path | None:
    """Return a path that these files would overwrite. The leftovers of a killed attempt do not count."""
    whole = {path for path, content in files.items() if holds(path, content)}
    if len(whole) == len(files):
        return next(iter(files))
    return next((path for path in files if os.path.lexists(path) and not (path in whole or holds(path, b""))), None)


def holds(path: Path, content: bytes) -> bool:
    is_file = path.is_file() and not path.is_symlink()
    return is_file and path.stat().st_size == len(content) and path.read_bytes() == content


def write_starters(files: Mapping[Path, bytes]) -> None:
    """Write files that nothing is in the way of. A failure removes all that was made, so a second try starts clean."""
    with ExitStack() as undo:
        for path, content in files.items():
            try:
                for folder in reversed(path.parents):
                    if not folder.is_dir():
                        folder.mkdir()
                        undo.callback(_remove, folder)
                with path.open("wb") as file:
                    undo.callback(_remove, path)
                    file.write(content)
            except OSError as error:
                in_the_way = isinstance(error, FileExistsError) and f"{error.filename} is in the way"
                raise ArenaError(f"cannot write {path}: {in_the_way or error.strerror}") from None
        undo.pop_all()


def _remove(path: Path) -> None:
    with suppress(OSError):
        if path.is_dir():
            path.rmdir()
        else:
            path.unlink()
