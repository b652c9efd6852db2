"""Read text files in UTF-8, UTF-16 or UTF-32. Nothing in a file says which code page it has, so none is guessed."""

import io
import json
import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TextIO

from arena.core.errors import InputError
from arena.core.text import quoted

_UNDECODED = re.compile("[\udc80-\udcff]")


class NotUnicode(InputError):
    """A file is in a legacy code page, or is not text at all."""

    def __init__(self, message: str, is_binary: bool = False) -> None:
        super().__init__(message)
        self.is_binary = is_binary


def as_text(stream: io.BufferedReader) -> TextIO:
    """Decode a stream, with every line ending as \\n. Bytes that are not Unicode are left for `require_unicode`."""
    return io.TextIOWrapper(stream, json.detect_encoding(stream.peek(4)), "surrogateescape")


def require_unicode(text: str, name: str | Path, first_line: int = 1) -> None:
    """Raise NotUnicode if text from `as_text` holds undecodable bytes."""
    if not text.isascii() and (found := _UNDECODED.search(text)):
        if "\0" in text:
            raise NotUnicode(f"{name} holds control characters. Is this a text file?", is_binary=True)
        line = first_line + text.count("\n", 0, found.start())
        raise NotUnicode(
            f"{name}, line {line}: this is not Unicode text, and its letters depend on the code page that it was "
            "saved in. Save the file as UTF-8."
        )


def read_text(path: Path, max_bytes: int, encoding: str | None = None) -> str:
    """Return a file's text. `encoding` is the fallback for a file that is not Unicode."""
    with open_bytes(path) as stream:
        data = stream.read(max_bytes + 1)
        if len(data) > max_bytes:
            raise InputError(f"{path} is larger than the limit of {max_bytes >> 10:,} KiB")
        text = as_text(io.BufferedReader(io.BytesIO(data))).read()
    if encoding and _UNDECODED.search(text):
        try:
            return io.TextIOWrapper(io.BytesIO(data), encoding).read()
        except UnicodeError:
            raise InputError(f"{path} is not in the encoding {quoted(encoding)}") from None
    require_unicode(text, path)
    return text


@contextmanager
def open_bytes(path: Path) -> Iterator[io.BufferedReader]:
    """Open a file for reading, and turn errors in reading or decoding it into InputError."""
    try:
        with path.open("rb") as stream:
            yield stream
    except BrokenPipeError:
        raise
    except UnicodeDecodeError as error:
        raise InputError(f"{path} is not readable as {error.encoding[:6].upper()} text. Save it as UTF-8.") from None
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from None
