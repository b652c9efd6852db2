"""Repair programs that have been through Windows, which drops the run bit and may add CRLF and a BOM to a script.

The arena repairs only its own copies, and never touches the original.
"""

import hashlib
import os
import shutil
from codecs import BOM_UTF8
from pathlib import Path

from arena.referee.launch import cache

_MACH_O = b"\xcf\xfa\xed\xfe"
_PROGRAM_STARTS = (b"#!", BOM_UTF8 + b"#!", b"\x7fELF", _MACH_O)
_LINE_BYTES = 4096


def is_program(path: Path) -> bool:
    """Return whether a file is a script or an executable of Linux or macOS, whatever its run bit says."""
    line = _first_line(path)
    is_rust_attribute = line.removeprefix(BOM_UTF8).startswith(b"#![")
    return line.startswith(_PROGRAM_STARTS) and not is_rust_attribute


def is_for_macos(path: Path) -> bool:
    return _first_line(path).startswith(_MACH_O)


def needs_repair(path: Path) -> bool:
    return _has_windows_text(path) or (is_program(path) and not os.access(path, os.X_OK))


def repair_file(path: Path) -> None:
    if _has_windows_text(path):
        path.write_bytes(path.read_bytes().removeprefix(BOM_UTF8).replace(b"\r\n", b"\n"))
    if is_program(path):
        path.chmod(0o755)


def repaired_copy(program: Path) -> Path:
    """Return a repaired copy of a program, among links to its neighbours, which it may look for beside itself."""
    neighbours = sorted(set(program.parent.iterdir()) - {program})

    def make(folder: Path) -> None:
        (folder / "copy").mkdir()
        for neighbour in neighbours:
            (folder / "copy" / neighbour.name).symlink_to(neighbour)
        repair_file(shutil.copyfile(program, folder / "copy" / program.name))

    version = hashlib.sha256(program.read_bytes() + ascii(neighbours).encode()).hexdigest()[:32]
    return cache.entry(cache.group("stand-in", str(program)), version, make) / "copy" / program.name


def _has_windows_text(path: Path) -> bool:
    line = _first_line(path)
    if path.suffix.lower() == ".java":
        return line.startswith(BOM_UTF8)  # javac takes any line ending, but not this.
    is_script = line.removeprefix(BOM_UTF8).startswith(b"#!") or path.suffix == ".sh" or path.name.lower() == "makefile"
    return is_script and (line.endswith(b"\r\n") or line.startswith(BOM_UTF8))


def _first_line(path: Path) -> bytes:
    if not os.path.isfile(path) or not os.access(path, os.R_OK):
        return b""
    with path.open("rb") as file:
        return file.readline(_LINE_BYTES)
