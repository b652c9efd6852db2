"""List the students' files among the paths that an organiser gives, looking into a whole download of a class."""

import os
from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path, PurePath
from typing import NamedTuple

from arena.core.errors import InputError
from arena.core.text import listed, quoted
from arena.league.contest.file_names import FileNames, Label
from arena.league.unpack import MAX_DEPTH, is_archive
from arena.referee.launch import archives
from arena.referee.launch.command import RUNTIMES
from arena.referee.launch.files import COMPILED_SOURCES
from arena.referee.launch.packages import BoundedCopy, Bounds
from arena.referee.launch.scratch import scratch_folder
from arena.tournament.config.bots import BUNDLED, bundled_bots
from arena.tournament.config.folders import is_manifest

_LITTER = ("__MACOSX", "__pycache__", "Thumbs.db", "desktop.ini")
_PACKED_BOTS = (".zip", ".tar", ".tar.gz", ".tgz", ".7z", ".rar")
"""The archives that people hand in. A plain .gz or .xz is more likely a bot's data."""


class Item(NamedTuple):
    """A file or folder, on the disk or in a zip."""

    path: str
    is_folder: bool
    archive: Path | None = None
    members: dict[str, float] | None = None
    """In a zip, the files at or below `path`, each with its modification time."""
    label: Label | None = None
    within: str = ""
    """Its path within the student's folder, if it is that folder's name that has the label."""

    @property
    def labelled_path(self) -> PurePath:
        """The path whose last part has the label."""
        path = PurePath(self.path if self.archive else os.path.abspath(self.path))
        return path.parents[len(PurePath(self.within).parts) - 1] if self.within else path

    @property
    def name(self) -> str:
        return self.labelled_path.name

    def modified(self) -> float:
        """Return the time of its newest file."""
        if self.members is not None:
            return max(self.members.values())
        paths = [os.path.join(home, name) for home, _, names in os.walk(self.path) for name in names]
        return max(os.lstat(path).st_mtime for path in paths or [self.path])


class Listing(NamedTuple):
    items: list[Item]
    skipped: dict[str, str]
    """The reason why each of the other paths is left out."""


def exists(source: str) -> bool:
    """Return whether a source names a path or a bundled bot."""
    return os.path.exists(os.path.expanduser(source)) or source.lower().removeprefix(BUNDLED).strip() in bundled_bots()


def list_items(sources: Sequence[str], names: FileNames) -> Listing:
    """Return the given paths with their labels. If all of them are downloads, return what those hold."""
    given = [_given(source, names) for source in dict.fromkeys(sources)]
    downloads = [_contents(item, names, is_alone=len(given) == 1) for item in given]
    if all(downloads):
        return Listing([item for download in downloads for item in download], {})
    # Among students' files, such a zip may be a student's, who must not be able to enter bots in others' names.
    reason = "it looks like a whole download, which must be given by itself"
    skipped = {item.path: reason for item, download in zip(given, downloads, strict=True) if download}
    return Listing([item for item in given if item.path not in skipped], skipped)


def require_one_bot(item: Item) -> None:
    """Refuse a folder or zip that seems to hold a class's bots, so that it does not become an entrant itself."""
    with suppress(_Unreadable):
        contents = _children(item)
        while len(contents) == 1 and contents[0].is_folder and not os.path.islink(contents[0].path):
            contents = _children(contents[0])
        files = [PurePath(child.name) for child in contents if not child.is_folder]
        programs = [file.name for file in files if _is_program(file.name)]
        packed = [file.name for file in files if file.name.lower().endswith(_PACKED_BOTS)]
        folders = [child.name for child in contents if child.is_folder and _has_manifest(_children(child))]
        has_one_script = sum(file.suffix.lower() in RUNTIMES for file in files) == 1
        if any(map(_may_start_a_bot, files)) or (has_one_script and len(packed + folders) < 2):
            return
        if len(bots := sorted(programs + packed + folders)) > 1:
            raise InputError(
                f"{item.path} holds {listed(map(quoted, bots), 3)}. If it is one bot, it needs a bot.yaml at its top, "
                "to say which program to run. If these are several entrants' bots, say how they are named, as in "
                "--pattern '{name}' or --pattern '{name}_{id}_*', and try that with --dry-run."
            )


def _may_start_a_bot(file: PurePath) -> bool:
    return is_manifest(Path(file)) or file.stem.lower() in ("run", "bot", "main") or not file.suffix


class _Unreadable(InputError):
    """A folder or zip cannot be listed. If it is a bot, entering it reports that."""


def _given(source: str, names: FileNames) -> Item:
    path = os.path.expanduser(source)
    item = Item(path, os.path.isdir(path))
    if not os.path.exists(path):
        return item
    label = names.read(item.name, item.is_folder)
    absolute = item.labelled_path
    if names.pattern is not None and label:
        return item._replace(label=label)
    # The student's folder decides, since what is in it was named by the student. A pattern could fit any ancestor.
    for parent in reversed(absolute.parents[: None if names.pattern is None else 1]):
        if outer := names.read(parent.name, is_folder=True):
            return item._replace(label=outer, within=str(absolute.relative_to(parent)))
    return item._replace(label=label)


def _contents(item: Item, names: FileNames, is_alone: bool) -> list[Item]:
    """Return the labelled contents of a download, or [] if this is not one."""
    # A pattern as wide as `{name}` also fits the download's own name.
    if item.label and (names.pattern is None or not is_alone):
        return []
    found: list[Item] = []
    for _ in range(MAX_DEPTH):
        try:
            children = _children(item)
        except _Unreadable:
            if is_alone and names.pattern is not None:
                raise
            break
        labelled = [child._replace(label=names.read(child.name, child.is_folder)) for child in children]
        count = sum(child.label is not None for child in labelled)
        is_wrapper = len(labelled) == 1 and labelled[0].is_folder
        if _has_manifest(children):
            break
        if _are_students(labelled) and (count > 1 or not item.label):
            found = labelled
        if not is_wrapper or (found and names.pattern is None):
            break
        item = labelled[0]
    return found


def _are_students(items: list[Item]) -> bool:
    """Return whether these are students' files. One of a bot's own files may have a name like Canvas's by chance."""
    labels = [item.label for item in items if item.label]
    if any(label.system != "Canvas" for label in labels):
        return True
    bots = sum(_is_program(label.file) or is_archive(label.file) for label in labels)
    return bots > sum(_is_program(item.name) for item in items if not item.label)


def _is_program(name: str) -> bool:
    return name.lower().endswith((*RUNTIMES, *COMPILED_SOURCES))


def _has_manifest(items: list[Item]) -> bool:
    return any(is_manifest(Path(item.name)) for item in items)


def _children(item: Item) -> list[Item]:
    """Return what is directly within a folder, or within a zip on the disk."""
    if item.is_folder and item.archive:
        children = _in_zip(item.archive, item.members or {}, f"{item.path}/")
    elif item.is_folder:
        try:
            paths = sorted(Path(item.path).iterdir())
        except OSError as error:
            raise _Unreadable(f"cannot read {item.path}: {error.strerror}") from None
        children = [Item(str(path), os.path.isdir(path)) for path in paths if _is_file_or_folder(path)]
    elif not item.archive and item.path.lower().endswith(".zip") and os.path.isfile(item.path):
        with scratch_folder() as scratch:
            try:
                members = archives.list_zip(Path(item.path), BoundedCopy(item.path, scratch / "none", Bounds()))
            except InputError as error:
                raise _Unreadable(str(error)) from None
        children = _in_zip(Path(item.path), members, "")
    else:
        children = []
    return [child for child in children if not child.name.startswith(".") and child.name not in _LITTER]


def _is_file_or_folder(path: Path) -> bool:
    return os.path.isfile(path) or os.path.isdir(path)


def _in_zip(archive: Path, members: dict[str, float], prefix: str) -> list[Item]:
    groups = defaultdict[str, dict[str, float]](dict)
    for member, modified in members.items():
        groups[prefix + member.removeprefix(prefix).partition("/")[0]][member] = modified
    return [Item(path, path not in group, archive, group) for path, group in groups.items()]
