"""Copy a package, which is a bot as somebody sent it, within limits and never to outside its folder."""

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
_REQUESTED_PACKAGE = re.compile(r"site-packages/(\w[\w.]*)-(\d[\w.!+]*)\.dist-info/REQUESTED$")
_LATEST_TIME = 1 << 32
_IN_EVERY_ENVIRONMENT = ("pip", "setuptools", "wheel")


class Bounds(NamedTuple):
    mb: int = files.MAX_BYTES >> 20
    entries: int = files.MAX_FILES
    depth: int = files.MAX_DEPTH
    whose: str = "the"
    """The words before "limit" in a refusal, such as "this league's"."""


class Package(msgspec.Struct, frozen=True):
    """A package that has been copied to `folder`."""

    folder: str
    name: str
    environments: tuple[str, ...] = ()
    """The Python virtual environments that were left out."""
    installed: tuple[str, ...] = ()
    """The packages that had been explicitly installed in those environments."""


class BoundedCopy:
    """A folder that is filled within bounds. Its links are made last, so nothing is ever written through one."""

    def __init__(self, source: str, folder: Path, bounds: Bounds) -> None:
        self.source = source
        self.folder = folder
        self.bounds = bounds
        self._bytes_left = bounds.mb << 20
        self._files = 0
        self._links: dict[Path, str] = {}
        self._environments: tuple[str, ...] = ()
        self._installed: tuple[str, ...] = ()
        folder.mkdir()

    def refusal(self, reason: str) -> InputError:
        return InputError(f"{self.source} is refused: {reason}")

    def choose(self, names: Sequence[str]) -> set[str]:
        """Return the names that belong to the bot: no litter, and no virtual environment, which cannot be moved."""
        prefixes = tuple(name.removesuffix("pyvenv.cfg") for name in names if name.endswith("/pyvenv.cfg"))
        found = filter(None, (_REQUESTED_PACKAGE.search(name) for name in names if name.startswith(prefixes)))
        self._environments = tuple(PurePosixPath(prefix).name for prefix in prefixes)
        self._installed = tuple(f"{each[1]}=={each[2]}" for each in found if each[1] not in _IN_EVERY_ENVIRONMENT)
        return {name for name in names if not name.startswith(prefixes) and not _is_litter(name.split("/"))}

    def check_size(self, size: int, count: int) -> None:
        """Raise InputError unless `size` more bytes fit, and a total of `count` files is allowed."""
        if size > self._bytes_left:
            raise self.refusal(f"it holds more than {self.bounds.whose} limit of {self.bounds.mb:,} MB")
        if count > self.bounds.entries:
            raise self.refusal(f"it holds more than the limit of {self.bounds.entries:,} files")

    def add_file(self, name: str, content: IO[bytes], runnable: bool, modified: float) -> Path:
        path = self._place(name)
        with path.open("xb") as file:
            while chunk := content.read(1 << 20):
                self.check_size(len(chunk), 0)
                self._bytes_left -= file.write(chunk)
        path.chmod(0o755 if runnable else 0o644)
        moment = min(max(modified, 0), _LATEST_TIME)
        os.utime(path, (moment, moment))  # Build tools go by the times of files.
        return path

    def add_link(self, name: str, target: str) -> None:
        self._links[self._place(name)] = target

    def add_folder(self, name: str) -> None:
        if name != ".":
            self._path_of(name).mkdir(parents=True, exist_ok=True)

    def finish(self, root: Path, name: str) -> Package:
        """Make the links, and refuse any that leads out of `root`, the bot's own folder within the copy."""
        for path, target in self._links.items():
            path.symlink_to(target)
        for path, target in self._links.items():
            # The target's text is checked too: a link that leaves the folder and comes back would point elsewhere once
            # the copy is moved.
            first_part = os.path.normpath(path.parent.relative_to(root) / target).split("/")[0]
            leaves_root = first_part in ("..", "")  # It is empty if the target is absolute.
            if leaves_root or not Path(os.path.realpath(path)).is_relative_to(os.path.realpath(root)):
                raise self.refusal(f"{quoted(path.relative_to(self.folder))} links outside its folder")
        return Package(str(root), name, self._environments, self._installed)

    def explain(self, error: Exception) -> InputError:
        """Turn an error in unpacking into a refusal."""
        if isinstance(error, FileExistsError | NotADirectoryError):
            return self.refusal(f"it holds {quoted(os.path.basename(error.filename2 or error.filename))} twice")
        return self.refusal(f"it cannot be unpacked: {getattr(error, 'strerror', None) or error}")

    def _place(self, name: str) -> Path:
        """Count a new file or link, make its folder, and return its path."""
        path = self._path_of(name)
        self._files += 1
        self.check_size(0, self._files)
        path.parent.mkdir(parents=True, exist_ok=True)
        return path

    def _path_of(self, name: str) -> Path:
        parts = PurePosixPath(name).parts
        if not parts or parts[0].startswith("/") or parts[0].endswith(":") or ".." in parts:
            raise self.refusal(f"{quoted(name)} would lie outside its folder")
        if len(parts) > self.bounds.depth:
            raise self.refusal(f"{quoted(name)} is nested deeper than the limit of {self.bounds.depth} folders")
        return self.folder.joinpath(*parts)


def _is_litter(parts: Sequence[str]) -> bool:
    return not _LITTER.isdisjoint(parts) or parts[-1].startswith("._")  # macOS adds one of these for every file.
