"""JSON objects are read from a file one at a time, whether it holds JSON Lines, one indented object or an array."""

import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any, TextIO

import msgspec

from arena.core.errors import InputError
from arena.core.text import quoted
from arena.core.textfiles import as_text, open_bytes, require_unicode

MAX_OBJECT_CHARS = 64 << 20
_READ_CHARS = 1 << 18
_BLANKS = re.compile(r"[\s\ufeff\x1a]*")
_OPEN_STRING = re.compile(r'"(?:[^"\\]++|\\.)*+\\?', re.DOTALL)
_LONGEST_TOKEN = 16  # A failure this close to the end of what is read may only mean that there is more.


def _fields(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    found: dict[str, Any] = {}
    for key, value in pairs:
        name = key.strip().lower()
        if name in found:
            raise ValueError(f"the key {quoted(key)} is given twice")
        found[name] = value
    return {name: value for name, value in found.items() if value is not None}


_decoder = json.JSONDecoder(object_pairs_hook=_fields)


def read_objects(path: Path, noun: str) -> Iterator[tuple[str, dict[str, Any]]]:
    """Yield each object's place in the file, for messages, and the object with its keys in lower case.

    The path `-` is stdin, and `noun` is what messages call an object. Raise InputError if the file holds none.
    """
    name, path = ("stdin", Path("/dev/stdin")) if str(path) == "-" else (str(path), path)
    found = None
    with open_bytes(path) as stream:
        for found in _objects(as_text(stream), name, noun):
            yield found
    if found is None:
        raise InputError(f"{name} holds no {noun}s")


def stated_format(fields: dict[str, Any]) -> int:
    """Return an object's `format`, however the number is written, or 0 if it has none that can be read."""
    try:
        return msgspec.convert(fields.get("format"), int, strict=False)
    except (msgspec.ValidationError, UnicodeError):
        return 0


def _objects(stream: TextIO, name: str, noun: str) -> Iterator[tuple[str, dict[str, Any]]]:
    scanner = _Scanner(stream, name)
    in_array = False
    while mark := scanner.peek():
        if mark in ("]," if in_array else "[,"):
            in_array ^= mark != ","
            scanner.skip()
        elif mark == "{":
            place = scanner.place()
            yield place, scanner.value()
        else:
            raise InputError(f"{scanner.place()}: a {noun} must be a JSON object, but here is {quoted(mark)}")
    if in_array:
        raise InputError(f"{scanner.place()}: the file ends inside its list of {noun}s")


class _Scanner:
    """A scanner decodes JSON values from a stream. It reads more only as needed, and counts lines for messages."""

    def __init__(self, stream: TextIO, name: str) -> None:
        self._stream = stream
        self._name = name
        self._text = ""
        self._at = 0
        self._line = 1

    def place(self, further_lines: int = 0) -> str:
        return f"{self._name}, line {self._line + further_lines}"

    def peek(self) -> str:
        """Return the next character that is not blank, or "" at the end of the file."""
        while True:
            blank = _BLANKS.match(self._text, self._at)
            self._advance(blank.end() if blank else self._at)
            if self._at < len(self._text) or not self._read_more():
                return self._text[self._at : self._at + 1]

    def skip(self) -> None:
        self._at += 1

    def value(self) -> Any:
        while True:
            try:
                value, end = _decoder.raw_decode(self._text, self._at)
            except json.JSONDecodeError as error:
                where = self.place(self._text[self._at : error.pos].rstrip().count("\n"))
                cut_short = error.pos > len(self._text) - _LONGEST_TOKEN or _OPEN_STRING.fullmatch(
                    self._text, error.pos
                )
                if not cut_short or not self._read_more():
                    raise InputError(f"{where}: not valid JSON: {error.msg.lower().removesuffix(' at')}") from None
            except RecursionError:
                raise InputError(f"{self.place()}: nested deeper than the limit of about 1,000 levels") from None
            except ValueError as error:
                raise InputError(f"{self.place()}: {str(error).partition(';')[0]}") from None
            else:
                self._advance(end)
                return value

    def _advance(self, to: int) -> None:
        self._line += self._text.count("\n", self._at, to)
        self._at = to

    def _read_more(self) -> bool:
        held = self._text[self._at :]
        if len(held) >= MAX_OBJECT_CHARS:
            raise InputError(f"{self.place()}: an object is longer than the limit of {MAX_OBJECT_CHARS >> 20} MiB")
        more = self._stream.read(min(max(_READ_CHARS, 3 * len(held)), MAX_OBJECT_CHARS - len(held)))
        self._text = held + more
        self._at = 0
        require_unicode(self._text, self._name, self._line)
        return bool(more)
