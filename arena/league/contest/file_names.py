"""Read a student's name and number from the name that a school's system gives to a file or folder."""

import re
import unicodedata
from pathlib import PurePath
from typing import Literal, NamedTuple

from arena.core.errors import InputError
from arena.core.text import quoted
from arena.league.unpack import is_archive

_MOODLE = re.compile(r"(?P<name>.+?)_(?P<id>\d+)_assignsubmission_(?P<kind>[a-z]+)(?:_(?P<file>.*))?")
# Three digits are required so that a name with a date, such as bot_2027_01_04.py, is not taken for Canvas's.
_CANVAS = re.compile(
    r"(?P<name>[^\W_A-Z][^\sA-Z]*?)(?P<late>_LATE|_late)?_(?P<id>[1-9]\d{2,})_(?P<version>[1-9]\d{2,})_(?P<file>.+)"
)
_FIELDS = {
    "{name}": r"(?P<name>.+?)",
    "{id}": r"(?P<id>.+?)",
    "{version}": r"(?P<version>\d+(?:[-.:T ]\d+)*)",
    "*": ".*?",
}
_MAX_WILDCARDS = 6


class Label(NamedTuple):
    """What the name of a file or folder says."""

    system: Literal["Moodle", "Canvas", "pattern"]
    name: str
    id: str = ""
    version: tuple[int, ...] = ()
    """Numbers that are greater for a later upload, or () if the name has none."""
    file: str = ""
    """The name that the student gave the file, if that is known."""
    is_late: bool = False
    is_upload: bool = True
    """False for a text that the student typed into Moodle."""


class FileNames:
    """The organiser's pattern of file names, or else those of Moodle and Canvas."""

    def __init__(self, pattern: str | None = None) -> None:
        self.pattern = pattern
        self._regex = None if pattern is None else _compiled(unicodedata.normalize("NFC", pattern))

    def read(self, file: str, is_folder: bool = False) -> Label | None:
        file = unicodedata.normalize("NFC", file)
        if self._regex:
            names_extension = is_folder or "file" in self._regex.groupindex
            found = None if names_extension else self._regex.fullmatch(stem(file))
            found = found or self._regex.fullmatch(file)
            return _label("pattern", found) if found else None
        if found := _MOODLE.fullmatch(file):
            return _label("Moodle", found)._replace(is_upload=found["kind"] == "file")
        if not is_folder and (found := _CANVAS.fullmatch(file)):
            return _label("Canvas", found)._replace(is_late=bool(found["late"]))
        return None


def stem(file: str) -> str:
    """Return a file's name without its extension, which may be a double one such as `.tar.gz`."""
    name = PurePath(file).stem
    return name.removesuffix(".tar") if is_archive(file) else name


def _label(system: Literal["Moodle", "Canvas", "pattern"], found: re.Match[str]) -> Label:
    fields = found.groupdict("")
    version = tuple(map(int, re.findall(r"\d+", fields.get("version", ""))))
    return Label(system, " ".join(fields["name"].split()), fields.get("id", ""), version, fields.get("file", ""))


def _compiled(pattern: str) -> re.Pattern[str]:
    def refusal(reason: str) -> InputError:
        return InputError(f"--pattern {quoted(pattern)} {reason}. An example is '{{name}}_{{id}}_*'.")

    parts = [part for part in re.split(r"(\{[^{}]*\}|\*)", re.sub(r"\*+", "*", pattern)) if part]
    wildcards = [part for part in parts if part in _FIELDS]
    if unknown := [part for part in parts if part not in _FIELDS and re.search("[{}]", part)]:
        raise refusal(f"has {quoted(unknown[0])}, but the fields are {{name}}, {{id}} and {{version}}")
    if "{name}" not in parts:
        raise refusal("needs {name}")
    if twice := [part for part in wildcards if part != "*" and parts.count(part) > 1]:
        raise refusal(f"has {twice[0]} twice")
    if len(wildcards) > _MAX_WILDCARDS:
        raise refusal(f"has more than {_MAX_WILDCARDS} fields and stars")
    if "/" in pattern:
        raise refusal("has a /, but describes the name of one file or folder")
    pieces = [_FIELDS.get(part) or re.escape(part) for part in parts]
    if parts[-1] == "*":
        # After a word, an underscore still belongs to the system's part of the name.
        pieces[-1] = ("_?" if parts[-2][-1].isalnum() else "") + "(?P<file>.*)"
    return re.compile("".join(pieces))
