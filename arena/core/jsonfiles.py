"""A streaming reader of JSON objects from JSON Lines, one indented object or an array.

The standard library decodes each object, and only the splitting is done here, because neither msgspec nor ijson reports
line numbers, rejects duplicate keys or limits the size of one object.
"""

import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any, TextIO

import msgspec

from arena.core.errors import InputError
from arena.core.progress import metered
from arena.core.text import quoted
from arena.core.textfiles import as_text, open_bytes, require_unicode

MAX_OBJECT_CHARS = 64 << 20
_READ_CHARS = 1 << 18
_BLANKS = re.compile(r"[\s\ufeff\x1a]*")
_OPEN_STRING = re.compile(r'"(?:[^"\\]++|\\.)*+\\?', re.DOTALL)
_LONGEST_TOKEN = 16  # In characters. An error this close to the end of the buffer may be just a truncated token.


def _fields(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    """Build an object with lower-case keys and without null values. Raise ValueError for a duplicate key."""
    found: dict[str, Any] = {}
    for key, value in pairs:
        name = key.strip().lower()
        if name in found:
            raise ValueError(f"the key {quoted(key)} is given twice")
        found[name] = value
    return {name: value for name, value in found.items() if value is not None}


_decoder = json.JSONDecoder(object_pairs_hook=_fields)


def read_objects(path: Path, noun: str) -> Iterator[tuple[str, dict[str, Any]]]:
    """Yield each object's location in the file, for messages, and the object with its keys in lower case.

    The path `-` is stdin, and `noun` is what messages call an object. Raise InputError if the file holds none.
    """
    name = str(path)
    if name == "-":
        name = "stdin"
        path = Path("/dev/stdin")
    found = None
    with open_bytes(path) as stream:
        objects = _objects(as_text(stream), name, noun)
        if stream.seekable():
            objects = metered(objects, lambda _: stream.tell() >> 10, path.stat().st_size >> 10, "kilobyte")
        for found in objects:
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
    while char := scanner.peek():
        if char == ",":
            scanner.skip()
        elif char == ("]" if in_array else "["):
            in_array = not in_array
            scanner.skip()
        elif char == "{":
            place = scanner.place()
            yield place, scanner.value()
        else:
            raise InputError(f"{scanner.place()}: a {noun} must be a JSON object, but here is {quoted(char)}")
    if in_array:
        raise InputError(f"{scanner.place()}: the file ends inside its list of {noun}s")


class _Scanner:
    """An incremental decoder of JSON values that reads only as needed, and counts lines for messages."""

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
        """Decode the next value, reading more of the stream until it is complete."""
        while True:
            try:
                value, end = _decoder.raw_decode(self._text, self._at)
            except json.JSONDecodeError as error:
                where = self.place(self._text[self._at : error.pos].rstrip().count("\n"))
                if not self._may_be_truncated(error.pos) or not self._read_more():
                    raise InputError(f"{where}: not valid JSON: {error.msg.lower().removesuffix(' at')}") from None
            except RecursionError:
                raise InputError(f"{self.place()}: nested deeper than the limit of about 1,000 levels") from None
            except ValueError as error:
                raise InputError(f"{self.place()}: {str(error).partition(';')[0]}") from None
            else:
                self._advance(end)
                return value

    def _may_be_truncated(self, position: int) -> bool:
        """Return whether a syntax error at this position could be due to the end of the buffer."""
        return position > len(self._text) - _LONGEST_TOKEN or bool(_OPEN_STRING.fullmatch(self._text, position))

    def _advance(self, to: int) -> None:
        self._line += self._text.count("\n", self._at, to)
        self._at = to

    def _read_more(self) -> bool:
        """Drop the consumed text and extend the buffer. Return False at the end of the file."""
        pending = self._text[self._at :]
        if len(pending) >= MAX_OBJECT_CHARS:
            raise InputError(f"{self.place()}: an object is longer than the limit of {MAX_OBJECT_CHARS >> 20} MiB")
        # An incomplete object is decoded again after each read, so the buffer grows geometrically.
        wanted = max(_READ_CHARS, 3 * len(pending))
        more = self._stream.read(min(wanted, MAX_OBJECT_CHARS - len(pending)))
        self._text = pending + more
        self._at = 0
        require_unicode(self._text, self._name, self._line)
        return bool(more)
