"""Find the headers that a C or C++ source includes from its own folder, without running a compiler."""

import os
import re
from contextlib import suppress
from pathlib import Path

HEADERS = (".h", ".hh", ".hpp", ".hxx", ".inc", ".inl", ".ipp", ".tpp")
MAX_SOURCE_BYTES = 64 << 20
"""Only this much of a source is searched. A bot may hold a network's weights as text."""

_INCLUDE = re.compile(rb'#[ \t]*include[ \t]*"([^"\0\n]{1,255})"')


def read_source(path: Path) -> bytes:
    """Return the start of a source, or nothing if it cannot be read. Taking its fingerprint will say why."""
    with suppress(OSError), path.open("rb") as file:
        return file.read(MAX_SOURCE_BYTES)
    return b""


def included_by(source: Path) -> set[Path]:
    """Return the paths that a file's `#include "..."` lines name. They need not exist."""
    names = set(_INCLUDE.findall(read_source(source)))
    return {Path(os.path.normpath(source.parent / os.fsdecode(name))) for name in names}


def local_headers(source: Path) -> list[Path]:
    """Return the headers in or below a source's folder that it includes, directly or through each other.

    A stranger's source must not fetch other files into its sandbox, so links and other kinds of file are left out.
    """
    folder = source.parent
    real_folder = folder.resolve()

    def is_local_header(path: Path) -> bool:
        if path.suffix.lower() not in HEADERS or not path.is_relative_to(folder) or not os.path.isfile(path):
            return False
        return path.resolve() == real_folder / path.relative_to(folder)

    found: set[Path] = set()
    new = {source}
    while new:
        new = set(filter(is_local_header, {path for each in new for path in included_by(each)})) - found
        found |= new
    return sorted(found)
