"""A package is a bot as somebody sent it. Its files are copied out within limits, and never outside their folder."""

import os
import re
from collections.abc import Sequence
from pathlib import Path, PurePosixPath
from typing import IO, NamedTuple

import msgspec

from arena.core.errors import InputError
from arena.core.text import quoted
from arena.referee.launch import files

_LITTER = files.IGNORED | {"__MACOSX", "Thumbs.db", "desktop.ini"}
_ASKED_FOR = re.compile(r"site-packages/(\w[\w.]*)-(\d[\w.!+]*)\.dist-info/REQUESTED$")
_LATEST_TIME = 1 << 32
_IN_EVERY_ENVIRONMENT = ("pip", "setuptools", "wheel")


class Bounds(NamedTuple):
    mb: int = files.MAX_BYTES >> 20
    entries: int = files.MAX_FILES
    depth: int = files.MAX_DEPTH
    whose: str = "the"


class Package(msgspec.Struct, frozen=True):
    """A package has been copied to this folder."""

    folder: str
    name: str
    environments: tuple[str, ...] = ()
    """These Python virtual environments were left out."""
    installed: tuple[str, ...] = ()
    """Somebody had asked pip for these packages in them."""


class BoundedCopy:
    """A copy keeps to its bounds. Its links are made last, so nothing is ever written through one."""

    def __init__(self, source: str, folder: Path, bounds: Bounds) -> None:
        self.source = source
        self.folder = folder
        self.bounds = bounds
        self._room = bounds.mb << 20
        self._files = 0
        self._links: dict[Path, str] = {}
        self._environments: tuple[str, ...] = ()
        self._installed: tuple[str, ...] = ()
        folder.mkdir()

    def refusal(self, reason: str) -> InputError:
        return InputError(f"{self.source} is refused: {reason}")

    def choose(self, names: Sequence[str]) -> set[str]:
        """Return the names that belong to the bot. A virtual environment works only where it was made."""
        prefixes = tuple(name.removesuffix("pyvenv.cfg") for name in names if name.endswith("/pyvenv.cfg"))
        found = filter(None, (_ASKED_FOR.search(name) for name in names if name.startswith(prefixes)))
        self._environments = tuple(PurePosixPath(prefix).name for prefix in prefixes)
        self._installed = tuple(f"{each[1]}=={each[2]}" for each in found if each[1] not in _IN_EVERY_ENVIRONMENT)
        return {name for name in names if not name.startswith(prefixes) and not _is_litter(name.split("/"))}

    def check_size(self, size: int, count: int) -> None:
        if size > self._room:
            raise self.refusal(f"it holds more than {self.bounds.whose} limit of {self.bounds.mb:,} MB")
        if count > self.bounds.entries:
            raise self.refusal(f"it holds more than the limit of {self.bounds.entries:,} files")

    def add_file(self, name: str, content: IO[bytes], runnable: bool, modified: float) -> Path:
        path = self._place(name)
        with path.open("xb") as file:
            while chunk := content.read(1 << 20):
                self.check_size(len(chunk), 0)
                self._room -= file.write(chunk)
        path.chmod(0o755 if runnable else 0o644)
        moment = min(max(modified, 0), _LATEST_TIME)
        os.utime(path, (moment, moment))  # Build tools go by the times of files.
        return path

    def add_link(self, name: str, target: str) -> None:
        self._links[self._place(name)] = target

    def finish(self, root: Path, name: str) -> Package:
        """Make the links, and refuse any that leads out of `root`, the bot's own folder within the copy."""
        for path, target in self._links.items():
            path.symlink_to(target)
        for path, target in self._links.items():
            # The target's text is checked too: a link that leaves the folder and comes back would point elsewhere once
            # the copy is moved.
            climbs = os.path.normpath(path.parent.relative_to(root) / target).split("/")[0] in ("..", "")
            if climbs or not Path(os.path.realpath(path)).is_relative_to(os.path.realpath(root)):
                raise self.refusal(f"{quoted(path.relative_to(self.folder))} links outside its folder")
        return Package(str(root), name, self._environments, self._installed)

    def explain(self, error: Exception) -> InputError:
        if isinstance(error, FileExistsError | NotADirectoryError):
            return self.refusal(f"it holds {quoted(os.path.basename(error.filename2 or error.filename))} twice")
        return self.refusal(f"it cannot be unpacked: {getattr(error, 'strerror', None) or error}")

    def _place(self, name: str) -> Path:
        parts = PurePosixPath(name).parts
        if not parts or parts[0].startswith("/") or parts[0].endswith(":") or ".." in parts:
            raise self.refusal(f"{quoted(name)} would lie outside its folder")
        if len(parts) > self.bounds.depth:
            raise self.refusal(f"{quoted(name)} is nested deeper than the limit of {self.bounds.depth} folders")
        self._files += 1
        self.check_size(0, self._files)
        path = self.folder.joinpath(*parts)
        path.parent.mkdir(parents=True, exist_ok=True)
        return path


def _is_litter(parts: Sequence[str]) -> bool:
    return not _LITTER.isdisjoint(parts) or parts[-1].startswith("._")  # macOS adds one of these for every file.
