"""Group the students' files into bots, in the order in which each student handed them in."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise
from pathlib import Path, PurePath
from typing import NamedTuple

from arena.core.errors import InputError
from arena.core.text import listed, quoted
from arena.league.contest.downloads import Item, exists, list_items, require_one_bot
from arena.league.contest.file_names import FileNames, Label, stem
from arena.league.registry import folded
from arena.league.unpack import gather, is_archive, is_document, league_bounds
from arena.referee.launch import archives, files
from arena.referee.launch.command import RUNTIMES
from arena.referee.launch.packages import BoundedCopy

_CODE = (*RUNTIMES, *files.COMPILED_SOURCES, *files.ARCHIVES, ".yaml", ".yml")
_COPY_NUMBER = re.compile(r"-\d{1,2}(?=(\.tar)?(\.\w+)?$)")
"""Canvas renames a student's second bot.py to bot-1.py."""


class Student(NamedTuple):
    """A student as the names of files identify them."""

    name: str
    id: str = ""

    @property
    def key(self) -> tuple[str, str]:
        return folded(self.name), self.id


class CollectedBot(NamedTuple):
    student: Student
    parts: list[tuple[Item, str]]
    """Its files and folders, each with its name within the bot. A folder that is the whole bot has the name ""."""

    @property
    def file(self) -> str:
        """The name under which its ticket is kept, which identifies the student and the version in a later run."""
        return self.parts[0][0].name

    @property
    def label(self) -> Label | None:
        return self.parts[0][0].label

    @property
    def files(self) -> list[str]:
        return [str(PurePath(item.name, item.within)) for item, _ in self.parts]

    @property
    def is_ordinary(self) -> bool:
        """Whether it is a path that the organiser could submit as it is."""
        return not self.label and not self.parts[0][0].archive


class Collection(NamedTuple):
    bots: list[CollectedBot]
    """Each student's bots are in order, oldest first."""
    skipped: dict[str, str]
    """The reason why each of the other files is left out."""
    doubts: list[str]


def collect(sources: Sequence[str], names: FileNames, is_named: bool = False) -> Collection:
    """Find the bots in the organiser's paths, without unpacking. With `is_named`, all belong to one entrant."""
    if missing := [source for source in sources if not exists(source)]:
        raise InputError(f"there is no file or folder {listed(missing, 5)}. Nothing was entered.")
    items, skipped = list_items(sources, names)
    has_labels = any(item.label for item in items)
    if names.pattern is not None and not has_labels:
        raise InputError(
            f"--pattern {quoted(names.pattern)} fits no file or folder in {listed(sources, 3)}. "
            "It must describe a whole name, with * for the parts that do not matter."
        )
    if len(sources) == 1 and not (has_labels or is_named):
        require_one_bot(items[0])
    by_student = defaultdict[tuple[str, str], list[Item]](list)
    for item in items:
        if reason := _why_skipped(item, names, has_labels):
            skipped[item.name] = reason
        else:
            by_student[_student(item).key].append(item)
    bots = [bot for own in by_student.values() for bot in _bots_of(own)]
    if not bots:
        raise InputError(f"there is no bot to enter. {listed((f'{file}: {why}' for file, why in skipped.items()), 3)}.")
    return Collection(bots, skipped, list(filter(None, map(_doubt, bots))))


def staged(bot: CollectedBot, scratch: Path, max_mb: int) -> str:
    """Return a path that can be submitted: the bot's own, or that of a copy in the empty folder `scratch`."""
    first, _ = bot.parts[0]
    if bot.is_ordinary:
        return first.path
    copy = BoundedCopy(bot.file, scratch / "files", league_bounds(max_mb))
    if first.archive:
        new_names = {
            member: (name + member.removeprefix(item.path)).removeprefix("/")
            for item, name in bot.parts
            for member in item.members or {}
        }
        archives.extract_some(first.archive, new_names, copy)
    else:
        gather({item.path: name for item, name in bot.parts}, copy)
    contents = list(copy.folder.iterdir())
    if len(contents) == 1 and contents[0].is_file() and not is_document(contents[0].name):
        return str(contents[0])
    # Messages name the folder, so it gets a name that the organiser knows.
    (named := scratch / "named").mkdir()
    return str(copy.folder.rename(named / bot.file.encode(errors="replace")[:200].decode(errors="ignore")))


def _student(item: Item) -> Student:
    if item.label:
        return Student(item.label.name, item.label.id)
    return Student(item.name if item.is_folder else stem(item.name))


def _why_skipped(item: Item, names: FileNames, has_labels: bool) -> str:
    if item.label:
        return "" if item.label.is_upload else "it is a text typed into Moodle, not an upload"
    if names.pattern is not None:
        return "its name does not fit the pattern"
    is_paperwork = is_document(item.name) or item.name.lower().endswith((".csv", ".txt"))
    return "it is neither a student's file nor a bot" if has_labels and is_paperwork and not item.is_folder else ""


def _version(item: Item) -> tuple[int, ...]:
    return item.label.version if item.label else ()


def _bots_of(items: list[Item]) -> list[CollectedBot]:
    """Return one student's bots, oldest first. Files from different downloads are never part of one bot."""
    student = _student(items[0])
    downloads = defaultdict[object, list[Item]](list)
    for item in items:
        downloads[(item.archive, item.labelled_path.parent) if item.label else item.path].append(item)
    bots = [CollectedBot(student, parts) for download in downloads.values() for parts in _submissions(download)]
    if len(bots) > 1 and all(bot.label for bot in bots):
        bots.sort(key=lambda bot: (_version(bot.parts[0][0]), max(item.modified() for item, _ in bot.parts)))
    return bots


def _submissions(items: list[Item]) -> Iterator[list[tuple[Item, str]]]:
    """Yield the parts of each submission among one student's files in one download."""
    items = sorted(items, key=lambda item: (_version(item), item.path))
    if all(item.label and item.label.system == "Canvas" for item in items):
        yield from map(_with_original_names, _canvas_submissions(items))
        return
    for _, group in groupby(items, _version):
        parts = [(item, _own_name(item)) for item in group]
        for name, count in Counter(name for _, name in parts).items():
            if count > 1:
                clashing = listed(item.name for item, each in parts if each == name)
                raise InputError(
                    f"{clashing} belong to one entrant, and cannot be parts of one bot. "
                    "Remove the older, or use --pattern with {id} or {version} to tell them apart."
                )
        yield parts


def _own_name(item: Item) -> str:
    """Return an item's name within its bot."""
    if item.within or item.is_folder:
        return item.within
    file = item.label.file if item.label else ""
    return file if file and not file.startswith(".") else item.name


def _canvas_submissions(items: list[Item]) -> list[list[Item]]:
    """Split files into submissions. Canvas numbers each upload, and does not say which were handed in together."""
    submissions: list[list[Item]] = []
    current: list[Item] = []
    for item in items:
        replaced = [at for at, earlier in enumerate(current) if _replaces(item, earlier)]
        current.append(item)
        if replaced:
            # The new submission began somewhere between the two files, most likely after the longest pause.
            cuts = range(replaced[-1] + 1, len(current))
            gaps = {at: _version(current[at])[0] - _version(current[at - 1])[0] for at in cuts}
            cut = max(gaps, key=gaps.__getitem__)
            submissions.append(current[:cut])
            current = current[cut:]
    return [*submissions, current]


def _replaces(later: Item, earlier: Item) -> bool:
    """Return whether two of Canvas's files cannot be from one submission."""
    assert later.label and earlier.label
    first = _original_name(earlier)
    second = _original_name(later)
    if later.label.is_late != earlier.label.is_late or first == second:
        return True
    if not (_is_code(first) and _is_code(second)):
        return False
    packed = sum(map(is_archive, (first, second)))
    return packed == 2 or (packed == 1 and stem(first) == stem(second))


def _is_code(name: str) -> bool:
    return name.lower().endswith(_CODE)


def _original_name(item: Item) -> str:
    """Return a file's name without Canvas's number. A data file keeps it, as in weights-1.bin and weights-2.bin."""
    name = _own_name(item)
    return _COPY_NUMBER.sub("", name, count=1) if _is_code(name) else name


def _with_original_names(items: list[Item]) -> list[tuple[Item, str]]:
    """Name a submission's files. If Canvas has numbered its code, it has numbered its data too."""
    is_repeat = any(_original_name(item) != _own_name(item) for item in items)
    bare = [_COPY_NUMBER.sub("", _own_name(item), count=1) for item in items]
    return [
        (item, name if is_repeat and bare.count(name) == 1 else _original_name(item))
        for item, name in zip(items, bare, strict=True)
    ]


def _doubt(bot: CollectedBot) -> str:
    """Return a warning if Canvas's files are taken for one bot, though they may be versions under different names."""
    if not bot.label or bot.label.system != "Canvas":
        return ""
    numbers = [_version(item)[0] for item, _ in bot.parts]
    programs = [item.name for item, name in bot.parts if _is_code(name)]
    if len(programs) < 2 or all(later == earlier + 1 for earlier, later in pairwise(numbers)):
        return ""
    return f"{listed(programs, 5)} are taken for one bot. If they are versions of it, leave out the older."
