"""Copy a submitted file, folder or archive to a private folder, within the league's limits."""

import os
import stat
from pathlib import Path

from msgspec.structs import replace

from arena.referee.launch import archives, files
from arena.referee.launch.packages import BoundedCopy, Bounds, Package
from arena.referee.setup import Bot
from arena.tournament.config.arguments import named_bot
from arena.tournament.config.document import Warn
from arena.tournament.config.folders import left_out, packed_bot
from arena.tournament.config.sources import with_standard_name

MAX_FILES = 10_000
MAX_DEPTH = 32


def unpacked(source: str, scratch: Path, game: str, max_mb: int, warn: Warn, as_sent: bool = False) -> Bot:
    """Return the bot as a folder under `scratch`, where nothing that happens to the original can change it.

    A folder that is taken `as_sent` is read as an archive is, so it may do without a bot.yaml.
    """
    path = Path(source).expanduser()
    copy = _new_copy(source, scratch, max_mb)
    if path.suffix.lower() in files.ARCHIVES and path.is_file():
        package = archives.extract(path, copy)
    elif as_sent and path.is_dir():
        package = _duplicate(_unread(source), copy)
    else:
        # Reading the copy gives the same warnings again.
        package = _duplicate(named_bot("BOT", source, game, lambda warning: None), copy)
    bot = packed_bot(source, package, game, warn)
    # Every single-file bot gets the same file name, so that it is the same entry whatever it was called.
    return replace(with_standard_name(bot), by_content=True)


def copied_folder(source: str, scratch: Path, max_mb: int, warn: Warn) -> Path:
    """Copy what belongs to the bot in a folder, without reading its bot.yaml: its runtime may be only on the server."""
    package = _duplicate(_unread(source), _new_copy(source, scratch, max_mb))
    for environment in package.environments:
        warn(f"{source}: {left_out(environment)}")
    return Path(package.folder)


def _unread(source: str) -> Bot:
    """Return a folder as a bot without reading its bot.yaml. The dummy `build` makes `walk` skip old build output."""
    return Bot(source, "folder", str(Path(source).expanduser().resolve()), (), (".",), build=("perhaps",))


def _new_copy(source: str, scratch: Path, max_mb: int) -> BoundedCopy:
    return BoundedCopy(source, scratch / "bot", Bounds(max_mb, MAX_FILES, MAX_DEPTH, "this league's"))


def _duplicate(bot: Bot, copy: BoundedCopy) -> Package:
    (top,) = files.paths(bot)
    try:
        for name in sorted(copy.choose([os.path.relpath(path, bot.home) for path in files.walk(bot, top)])):
            path = Path(bot.home, name)
            if path.is_symlink() and path != top:
                copy.add_link(name, os.readlink(path))
            else:
                status = path.stat()
                with path.open("rb") as content:
                    copy.add_file(name, content, bool(status.st_mode & stat.S_IXUSR), status.st_mtime)
        return copy.finish(copy.folder, bot.name)
    except OSError as error:
        raise copy.explain(error) from None
