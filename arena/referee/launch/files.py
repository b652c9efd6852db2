"""The files that make up a bot, and its fingerprint: a hash that changes when they do."""

import hashlib
import os
import stat
from collections.abc import Iterator
from pathlib import Path

from arena.core.errors import InputError
from arena.core.text import quoted
from arena.referee.launch.includes import local_headers
from arena.referee.setup import Bot

MAX_FILES = 100_000
MAX_BYTES = 4 << 30
MAX_DEPTH = 100
STORE_FILE = "run.db"
STUDY_FILE = "study.json"
LOCK_FILE = "run.lock"
ARCHIVES = (".zip", ".tar", ".gz", ".tgz", ".bz2", ".tbz2", ".xz", ".txz", ".zst", ".7z", ".rar")
"""The extensions of files that are not programs. Those that cannot be unpacked are refused with advice."""
COMPILED_SOURCES = (
    *(".c", ".cc", ".cpp", ".cxx", ".h", ".hpp", ".rs", ".go", ".java", ".kt", ".scala"),
    *(".cs", ".swift", ".hs", ".ml", ".zig", ".nim", ".pas", ".f90"),
)

# Tools rewrite these even when the bot has not changed.
IGNORED = frozenset({".git", ".hg", ".DS_Store", "__pycache__", ".mypy_cache", ".pytest_cache", ".ruff_cache", ".idea"})


def paths(bot: Bot) -> list[Path]:
    """Return the absolute path of each entry in `bot.files`."""
    return [Path(os.path.normpath(Path(bot.home, entry))) for entry in bot.files]


def walk(bot: Bot, root: Path) -> Iterator[Path]:
    """Yield the files and links at or below one of a bot's paths, in a fixed order. Folders of runs are left out."""
    if not root.is_dir():
        yield root
        if bot.is_source_file:
            yield from local_headers(root)
        return

    def refuse(error: OSError) -> None:
        raise error

    for folder, subfolders, names in os.walk(root, onerror=refuse):
        if folder.count("/") - str(root).count("/") > MAX_DEPTH:
            raise InputError(f"bot {quoted(bot.name)}: {root} nests folders deeper than the limit of {MAX_DEPTH}")
        built_here = bot.build and "CACHEDIR.TAG" in names  # Cargo marks its `target` with this file.
        if built_here or (LOCK_FILE in names and (STORE_FILE in names or STUDY_FILE in names)):
            subfolders.clear()
            continue
        links = [name for name in subfolders if Path(folder, name).is_symlink()]
        subfolders[:] = sorted(set(subfolders) - IGNORED)
        for name in sorted({*names, *links} - IGNORED):
            path = Path(folder, name)
            if str(path) not in (bot.config, *bot.outputs) and (path.is_symlink() or path.is_file()):
                yield path


def fingerprint(bot: Bot) -> str:
    """Return a hash of the bot's commands and of its files' names, run bits and contents."""
    digest = hashlib.sha256(repr((bot.run, bot.build)).encode())
    try:
        for path in _within_limits(bot):
            fields = [os.path.relpath(path, bot.home), str(path.readlink()) if path.is_symlink() else ""]
            if path.is_file():
                with path.open("rb") as file:
                    fields.append(hashlib.file_digest(file, "sha256").hexdigest())
                fields.append(str(path.stat().st_mode & stat.S_IXUSR))
            digest.update(ascii(fields).encode())
    except OSError as error:
        raise InputError(f"bot {quoted(bot.name)}: cannot read {error.filename}: {error.strerror}") from None
    return digest.hexdigest()


def stamp(bot: Bot) -> list[tuple[Path, int, int]]:
    """Return each file's change time and size: a cheap value that changes whenever the fingerprint may."""
    stats = ((path, _stat(path)) for path in _within_limits(bot))
    return [(path, status.st_ctime_ns, status.st_size) for path, status in stats]


def _stat(path: Path) -> os.stat_result:
    return path.stat() if path.exists() else path.lstat()


def changed_since(bot: Bot, moment: float) -> list[str]:
    """Return the files touched after a time, to say why a fingerprint differs."""
    touched = (path for path in _within_limits(bot) if path.lstat().st_ctime > moment)
    return [os.path.relpath(path, bot.home) for path in touched]


def _within_limits(bot: Bot) -> list[Path]:
    """Return all the bot's files, or raise InputError if they are too many or too large."""
    found: list[Path] = []
    size = 0
    for root in paths(bot):
        root.stat()  # This raises OSError if the path is missing.
        for path in walk(bot, root):
            found.append(path)
            size += path.stat().st_size if path.is_file() else 0
            if len(found) > MAX_FILES or size > MAX_BYTES:
                raise InputError(
                    f"bot {quoted(bot.name)}: {root} holds more than a bot may, "
                    f"{MAX_FILES:,} files or {MAX_BYTES >> 30} GiB"
                )
    return found
