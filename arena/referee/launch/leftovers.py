"""Clear a bot's copy of what an earlier build left in it, so that the next build starts from the sources.

Build tools skip whatever looks up to date, and a stale product can look so: a Makefile may not list a header, and a
checkout or a zip gives files misleading times. A bot may also ship libraries that no build of its own can make. So
what is surely a product is removed, and any other compiled file is only made older than every source.
"""

import os
import time
import zipfile
from collections.abc import Iterable, Sequence
from contextlib import suppress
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
"""For each pattern of a marker file, the names of the build tool's outputs in the same folder."""
_TOOL_STATE = (".ninja_log", ".ninja_deps", "*.tsbuildinfo", ".sconsign.dblite")
_OBJECTS = (".o", ".obj", ".class", ".gch", ".pch")
_LIBRARIES = (".a", ".jar", ".dll", ".wasm")
_SHARED_LIBRARIES = frozenset({".so", ".dylib", ".node"})
_SCRIPTS = (".py", ".js", ".mjs", ".cjs", ".sh")
"""A script that is run is nearly always a source, from which the build may compute data."""
_EXECUTABLE_STARTS = (b"\x7fELF", b"\xcf\xfa\xed\xfe", b"\xca\xfe\xba\xbe")
_TICK_SECONDS = 2
"""A difference in time that every file system can represent."""


def clear(folder: Path, run: Sequence[str]) -> None:
    """Remove or backdate the build products in `folder`, the copy of a bot that the command `run` starts."""
    _remove_tool_outputs(folder)
    tree = list(os.walk(folder))
    paths = [Path(parent, name) for parent, _, names in tree for name in names]
    sources = [path for path in paths if path.suffix.lower() in COMPILED_SOURCES]
    stems = set(map(_bare_name, sources))
    typescript = {_bare_name(path) for path in paths if path.suffix in (".ts", ".mts")}
    started = {Path(os.path.normpath(folder / word)) for word in run}
    products = [Path(parent) for parent, _, _ in tree]  # A folder can be a target too.
    others: list[Path] = []
    for path in paths:
        if sources and _is_built_from(path, sources, stems, path in started):
            path.unlink()
        elif not path.is_symlink():
            is_compiled = path.suffix in (*_OBJECTS, *_LIBRARIES) or _is_executable(path)
            is_script = path.suffix in _SCRIPTS and _bare_name(path) not in typescript
            is_stamp = path.stat().st_size == 0  # Makefiles use empty files to mark finished steps.
            is_product = is_compiled or is_stamp or (path in started and not is_script)
            (products if is_product else others).append(path)
    _set_times(products, others)


def _is_built_from(path: Path, sources: Sequence[Path], stems: set[str], is_started: bool) -> bool:
    """Return whether a file is surely a product of these sources.

    `is_started` means that the bot's command names it.
    """
    if path.suffix in _OBJECTS:
        return _bare_name(path) in stems
    if path.suffix == ".jar":
        with suppress(OSError, zipfile.BadZipFile), zipfile.ZipFile(path) as jar:
            classes = {_bare_name(Path(name)) for name in jar.namelist() if name.endswith(".class")}
            return bool(classes) and (classes <= stems or (is_started and not classes.isdisjoint(stems)))
    if not _is_executable(path) or not _SHARED_LIBRARIES.isdisjoint(path.suffixes):
        return False
    if is_started:
        return True
    content = path.read_bytes()  # A compiler names each source in the table of symbols.
    return any(b"\0%b\0" % os.fsencode(source.name) in content for source in sources)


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


def _set_times(products: Iterable[Path], others: Sequence[Path]) -> None:
    """Move all times into the past. The `others` keep their order, which shows when a generated source is stale."""
    times = {path: path.stat().st_mtime_ns for path in others}
    ranks = {moment: rank for rank, moment in enumerate(sorted(set(times.values())), 1)}
    start = int(time.time()) - _TICK_SECONDS * (len(ranks) + 2)
    for path in products:
        os.utime(path, (start, start))
    for path, moment in times.items():
        new = start + _TICK_SECONDS * ranks[moment]
        os.utime(path, (new, new))
