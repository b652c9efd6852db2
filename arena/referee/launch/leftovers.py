"""Clear a bot's copy of what an earlier build left in it, so that the next build starts from the sources.

Build tools skip whatever looks up to date, and a stale product can look so: a Makefile may not list a header, and a
checkout or a zip gives files misleading times. A bot may also ship libraries that no build of its own can make. So
what is surely a product is removed, and any other compiled file is only made older than every source.
"""

import os
import time
from collections.abc import Iterable, Sequence
from fnmatch import filter as matching
from pathlib import Path

from arena.referee.launch.files import COMPILED_SOURCES
from arena.referee.launch.scratch import remove_tree

_TOOL_OUTPUTS = {
    "CMakeCache.txt": ("CMakeCache.txt", "CMakeFiles", "Makefile", "build.ninja"),
    "Cargo.toml": ("target",),
    "pom.xml": ("target",),
    "build.sbt": ("target",),
    "build.gradle*": ("build", ".gradle"),
    "*.[cf]sproj": ("bin", "obj"),
    "Package.swift": (".build",),
    "dune-project": ("_build",),
}
"""A folder with a file that matches the key holds a build tool's output under these names."""
_TOOL_STATE = (".ninja_log", ".ninja_deps", "*.tsbuildinfo", ".sconsign.dblite")
_OBJECTS = (".o", ".obj", ".class", ".gch", ".pch")
_LIBRARIES = (".a", ".jar", ".dll", ".wasm")
_EXECUTABLE_STARTS = (b"\x7fELF", b"\xcf\xfa\xed\xfe", b"\xca\xfe\xba\xbe")
_TICK_SECONDS = 2
"""Every file system can tell apart two times that lie this far apart."""


def clear(folder: Path, run: Sequence[str]) -> None:
    """Clear the copy in `folder` of a bot that the command `run` starts."""
    _remove_tool_outputs(folder)
    paths = [Path(parent, name) for parent, _, names in os.walk(folder) for name in names]
    sources = {_bare_name(path) for path in paths if path.suffix.lower() in COMPILED_SOURCES}
    started = {Path(os.path.normpath(folder / word)) for word in run}
    products: list[Path] = []
    others: list[Path] = []
    for path in paths:
        is_compiled = path.suffix in (*_OBJECTS, *_LIBRARIES) or _is_executable(path)
        is_own_object = path.suffix in _OBJECTS and _bare_name(path) in sources
        is_own_program = bool(sources) and path in started and _is_executable(path)
        if is_own_object or is_own_program:
            path.unlink()
        elif not path.is_symlink():
            # A Python script that is run is nearly always a source, from which the build may compute data.
            is_product = is_compiled or (path in started and path.suffix != ".py")
            (products if is_product else others).append(path)
    _set_times(products, others)


def _remove_tool_outputs(folder: Path) -> None:
    for parent, subfolders, names in os.walk(folder):
        # These tools record the absolute paths of the sources, so they would build the original and not the copy.
        is_cmake_output = "CMakeCache.txt" in names and "CMakeLists.txt" not in names
        if parent != str(folder) and (is_cmake_output or "meson-private" in subfolders):
            remove_tree(Path(parent))
            continue
        outputs = {output for marker, each in _TOOL_OUTPUTS.items() if matching(names, marker) for output in each}
        outputs.update(name for pattern in _TOOL_STATE for name in matching(names, pattern))
        for name in outputs:
            path = Path(parent, name)
            if path.is_dir() and not path.is_symlink():
                remove_tree(path)
            else:
                path.unlink(missing_ok=True)


def _bare_name(path: Path) -> str:
    """Return what `bot.c`, `bot.c.o` and `bot$Inner.class` have in common."""
    return path.name.partition(".")[0].partition("$")[0]


def _is_executable(path: Path) -> bool:
    if not path.is_file():
        return False
    with path.open("rb") as file:
        return file.read(4) in _EXECUTABLE_STARTS


def _set_times(oldest: Iterable[Path], others: Sequence[Path]) -> None:
    """Move all times into the past. The `others` keep their order, which shows when a generated source is stale."""
    times = {path: path.stat().st_mtime_ns for path in others}
    ranks = {moment: rank for rank, moment in enumerate(sorted(set(times.values())), 1)}
    start = int(time.time()) - _TICK_SECONDS * (len(ranks) + 2)
    for path in oldest:
        os.utime(path, (start, start))
    for path, moment in times.items():
        new = start + _TICK_SECONDS * ranks[moment]
        os.utime(path, (new, new))
