"""Ship a bot's files to a worker's machine, once for each fingerprint."""

import os
import shutil
import sys
import tarfile
import tempfile
import time
from contextlib import suppress
from pathlib import Path

from msgspec.structs import replace

from arena.core.errors import ArenaError
from arena.core.resources import bundled
from arena.core.text import quoted
from arena.referee.launch import archives, files
from arena.referee.launch.cache import cache_folder
from arena.referee.launch.packages import BoundedCopy, Bounds
from arena.referee.setup import Bot

KEPT_SECONDS = 30 * 86_400
"""How long a shipped bot is kept after its last use."""
_BOUNDS = Bounds(depth=sys.maxsize)
"""The runner has checked the depth below each of a bot's paths, and those may lie at any depth in the archive."""


def _top(bot: Bot) -> str:
    """Return the folder that holds all of a bot. A `run` bot's files may lie above or beside its own folder."""
    folders = [path if entry == "." else path.parent for entry, path in zip(bot.files, files.paths(bot), strict=True)]
    return os.path.commonpath([bot.home, *folders])


def pack(bot: Bot, archive: Path) -> None:
    """Write the archive, or raise ArenaError and leave none."""
    try:
        with tarfile.open(archive, "w") as tar:
            _add(bot, tar)
        if files.fingerprint(bot) != bot.fingerprint:
            raise ArenaError("it changed while the run was starting")
    except (ArenaError, OSError) as error:
        archive.unlink(missing_ok=True)
        raise ArenaError(f"bot {quoted(bot.name)} cannot be shipped: {error}") from None


def _add(bot: Bot, tar: tarfile.TarFile) -> None:
    """Add the bot's files. A path that the bot lists is followed if it is a link, and the links below it are kept."""
    own = [os.path.realpath(root) for root in files.paths(bot)]
    tar.add(bot.home, os.path.relpath(bot.home, _top(bot)), recursive=False)
    for root in files.paths(bot):
        if root.is_dir():
            tar.add(root.resolve(), os.path.relpath(root, _top(bot)), recursive=False)
        for path in files.walk(bot, root):
            if path.is_symlink() and not any(map(Path(os.path.realpath(path)).is_relative_to, own)):
                raise ArenaError(f"the link {path} leads out of the bot's files")
            tar.add(path.resolve() if path == root else path, os.path.relpath(path, _top(bot)), recursive=False)


def _at(bot: Bot, top: Path) -> Bot:
    """Return the bot as it would be if its top folder were `top`."""
    return replace(bot, home=os.path.normpath(top / os.path.relpath(bot.home, _top(bot))), config="", outputs=())


def _place(bot: Bot) -> Path:
    return cache_folder("shipped") / bot.fingerprint[:32]


def is_here(bot: Bot) -> bool:
    """Return whether this machine has the bot. A copy appears atomically and is never replaced, as it may be in use."""
    return bot.kind == "bundled" or _place(bot).is_dir()


def unpack(archive: Path, top: Path) -> None:
    """Unpack into the new folder `top`. Raise InputError for a special file, or for anything that leads out of it."""
    archives.extract_verbatim(archive, BoundedCopy("its archive", top, _BOUNDS))


def receive(bot: Bot, upload_name: str, offset: int, chunk: bytes, is_last: bool) -> None:
    """Write a chunk of a bot's archive, and unpack it after the last. No other sender may use `upload_name`."""
    folder = cache_folder("shipped")
    upload = folder / upload_name
    try:
        with upload.open("r+b" if offset else "wb") as archive:
            archive.seek(offset)  # Dask may repeat a call.
            archive.write(chunk)
        if not is_last:
            return
        with tempfile.TemporaryDirectory(dir=folder) as scratch:
            top = Path(scratch, "bot")
            unpack(upload, top)
            with suppress(OSError):  # Another worker of this machine may have been quicker.
                top.rename(_place(bot))
    except (ArenaError, OSError) as error:
        upload.unlink(missing_ok=True)
        raise ArenaError(f"bot {quoted(bot.name)} cannot be shipped: {error}") from None
    upload.unlink()
    for old in folder.iterdir():
        with suppress(OSError):
            if time.time() - old.stat().st_mtime > KEPT_SECONDS and old != _place(bot):
                if old.is_dir():
                    shutil.rmtree(old)
                else:
                    old.unlink()


def localised(bot: Bot) -> Bot:
    """Return the bot with the paths and the fingerprint that it has on this machine."""
    if bot.kind == "bundled":
        here = replace(bot, home=str(bundled("bots") / Path(bot.home).name), config="", outputs=())
    else:
        os.utime(_place(bot))
        top = _top(bot)
        own = files.paths(bot)

        def moved(word: str) -> str:
            inside = os.path.isabs(word) and any(Path(word).is_relative_to(path) for path in own)
            return str(_place(bot) / os.path.relpath(word, top)) if inside else word

        here = replace(_at(bot, _place(bot)), run=tuple(map(moved, bot.run)), build=tuple(map(moved, bot.build)))
        # A folder bot runs in a second copy, so that what it writes does not change what was shipped.
        here = replace(here, by_content=bot.kind == "folder")
    return replace(here, fingerprint=files.fingerprint(here))
