"""Copy a submitted file, folder or archive to a private folder, within the league's limits."""

import os
import stat
from collections.abc import Mapping
from pathlib import Path

from msgspec.structs import replace

from arena.core.text import listed, quoted
from arena.referee.launch import archives, files
from arena.referee.launch.packages import BoundedCopy, Bounds, Package
from arena.referee.launch.scratch import PREFIX
from arena.referee.setup import Bot
from arena.tournament.config.arguments import named_bot
from arena.tournament.config.document import Warn
from arena.tournament.config.folders import is_manifest, left_out, packed_bot, program_in
from arena.tournament.config.sources import with_standard_name

MAX_FILES = 10_000
MAX_DEPTH = 32
MAX_WRAPPERS = 4
"""How many archives or folders around a bot are opened. Folders directly within each other count as one."""
_DOCUMENTS = (".pdf", ".doc", ".docx", ".odt", ".rtf", ".pptx", ".xlsx", ".md", ".html", ".png", ".jpg", ".jpeg")


def unpacked(source: str, scratch: Path, game: str, max_mb: int, warn: Warn, as_sent: bool = False) -> Bot:
    """Return the bot as a folder under `scratch`, where nothing that happens to the original can change it.

    A folder that is taken `as_sent` is read as an archive is, so it may do without a bot.yaml.
    """
    path = Path(source).expanduser()
    # The user has never seen a scratch folder, so messages give only the name of what is in one.
    shown = path.name if any(part.startswith(PREFIX) for part in path.parent.parts) else source
    copy = _new_copy(shown, scratch, max_mb)
    if is_archive(path.name) and path.is_file():
        package = _unwrapped(shown, archives.extract(path, copy), scratch, max_mb, warn)
    elif as_sent and path.is_dir():
        package = _unwrapped(shown, _duplicate(_unread(source), copy), scratch, max_mb, warn)
    else:
        # Reading the copy gives the same warnings again.
        package = _duplicate(named_bot("", source, game, lambda warning: None), copy)
    bot = packed_bot(shown, package, game, warn)
    # Every single-file bot gets the same file name, so that it is the same entry whatever it was called.
    return replace(with_standard_name(bot), by_content=True)


def copied_folder(source: str, scratch: Path, max_mb: int, warn: Warn) -> Path:
    """Copy what belongs to the bot in a folder, without reading its bot.yaml: its runtime may be only on the server."""
    package = _duplicate(_unread(source), _new_copy(source, scratch, max_mb))
    for environment in package.environments:
        warn(f"{source}: {left_out(environment)}")
    return Path(package.folder)


def gather(new_names: Mapping[str, str], copy: BoundedCopy) -> None:
    """Copy files and folders into one folder, each under a new name. The name "" stands for that folder itself."""
    try:
        for source, new_name in new_names.items():
            if os.path.isdir(source):
                _add_files(_unread(source), copy, new_name)
            else:
                _add_file(Path(source), new_name, copy)
        copy.finish(copy.folder, "")
    except OSError as error:
        raise copy.explain(error) from None


def league_bounds(max_mb: int) -> Bounds:
    return Bounds(max_mb, MAX_FILES, MAX_DEPTH, "this league's")


def is_archive(name: str) -> bool:
    return name.lower().endswith(files.ARCHIVES)


def is_document(name: str) -> bool:
    """Return whether a file is for people to read, such as a report that is handed in with a bot."""
    return name.lower().endswith(_DOCUMENTS) or name.lower().startswith("readme")


def _unwrapped(source: str, package: Package, scratch: Path, max_mb: int, warn: Warn) -> Package:
    """Open the archives and folders around a bot. Each is copied anew, so that limits and links are checked for it."""
    for layer in range(MAX_WRAPPERS):
        folder = Path(package.folder)
        inner = _wrapped_in(folder)
        if inner is None:
            break
        if beside := [quoted(path.name) for path in sorted(folder.iterdir()) if not inner.is_relative_to(path)]:
            warn(f"{source}: the bot is in {quoted(inner.relative_to(folder))}. Left out: {listed(beside, 5)}.")
        copy = BoundedCopy(source, scratch / f"inner-{layer}", league_bounds(max_mb))
        if inner.is_dir():
            # A virtual environment has been left out already, and only the outer package knows what it held.
            package = replace(package, folder=_duplicate(_unread(str(inner)), copy).folder, name=inner.name)
        else:
            package = archives.extract(inner, copy)
    return package


def _wrapped_in(folder: Path) -> Path | None:
    """Return the one archive or folder that holds the bot, or None if `folder` is the bot or there is a choice."""
    if any(is_manifest(path) for path in folder.iterdir()) or program_in(folder):
        return None
    contents = [path for path in folder.iterdir() if path.is_dir() or not is_document(path.name)]
    if len(contents) == 1 and not contents[0].is_symlink():
        (inner,) = contents
        if inner.is_dir():
            return _wrapped_in(inner) or inner
        return inner if is_archive(inner.name) else None
    homes = [Path(home) for home, _, names in os.walk(folder) if any(is_manifest(Path(name)) for name in names)]
    packed = [path for path in contents if is_archive(path.name) and path.is_file() and not path.is_symlink()]
    candidates = homes + packed
    return candidates[0] if len(candidates) == 1 and (homes or _only_text_beside(packed[0])) else None


def _only_text_beside(archive: Path) -> bool:
    """Return whether an archive's neighbours are only notes. Beside source code, it would be the bot's data."""
    others = (path for path in archive.parent.iterdir() if path != archive)
    return all(is_document(path.name) or path.suffix.lower() == ".txt" for path in others)


def _unread(source: str) -> Bot:
    """Return a folder as a bot without reading its bot.yaml. The dummy `build` makes `walk` skip old build output."""
    return Bot(source, "folder", str(Path(source).expanduser().resolve()), (), (".",), build=("perhaps",))


def _new_copy(source: str, scratch: Path, max_mb: int) -> BoundedCopy:
    return BoundedCopy(source, scratch / "bot", league_bounds(max_mb))


def _duplicate(bot: Bot, copy: BoundedCopy) -> Package:
    try:
        _add_files(bot, copy)
        return copy.finish(copy.folder, bot.name)
    except OSError as error:
        raise copy.explain(error) from None


def _add_files(bot: Bot, copy: BoundedCopy, prefix: str = "") -> None:
    (top,) = files.paths(bot)
    for name in sorted(copy.choose([os.path.relpath(path, bot.home) for path in files.walk(bot, top)])):
        path = Path(bot.home, name)
        if path.is_symlink() and path != top:
            copy.add_link(os.path.join(prefix, name), os.readlink(path))
        else:
            _add_file(path, os.path.join(prefix, name), copy)


def _add_file(path: Path, name: str, copy: BoundedCopy) -> None:
    status = path.stat()
    with path.open("rb") as content:
        copy.add_file(name, content, bool(status.st_mode & stat.S_IXUSR), status.st_mtime)
