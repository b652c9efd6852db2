"""Find what a Python bot's source imports, without running it."""

import ast
import os
import warnings
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from arena.referee.launch.includes import local_headers

MAX_SOURCE_BYTES = 1 << 20
"""A larger file is data, and slow to parse."""


def imported_modules(sources: Iterable[Path]) -> set[str]:
    """Return the top-level modules that these files name in an import. One that cannot be parsed names none."""
    found: set[str] = set()
    for source in sources:
        with suppress(OSError, SyntaxError, ValueError, RecursionError), warnings.catch_warnings(action="ignore"):
            if source.stat().st_size > MAX_SOURCE_BYTES:
                continue
            for node in ast.walk(ast.parse(source.read_bytes())):
                if isinstance(node, ast.Import):
                    found.update(alias.name for alias in node.names)
                elif isinstance(node, ast.ImportFrom) and node.module and not node.level:
                    found.add(node.module)
    return {name.partition(".")[0] for name in found}


def local_modules(script: Path) -> list[Path]:
    """Return the files of the modules and packages beside a script that it imports, directly or through each other."""
    folder = script.resolve().parent
    found: set[Path] = set()
    new = {script.resolve()}
    while new:
        found |= new
        names = imported_modules(new)
        new = {path for name in names for path in (folder / f"{name}.py", *folder.glob(f"{name}/**/*.py"))}
        new = {path for path in new if path.is_file()} - found
    return sorted(found - {script.resolve()})


def files_used(script: Path) -> list[Path]:
    """Return a script's local modules or headers, and the files beside it whose names occur in any of these."""
    modules = local_modules(script) if script.suffix == ".py" else local_headers(script.resolve())
    sources = [path.read_bytes() for path in (script, *modules) if path.stat().st_size <= MAX_SOURCE_BYTES]
    beside = sorted(path for path in script.resolve().parent.iterdir() if path.is_file() and path != script.resolve())
    return [*modules, *(path for path in beside if any(os.fsencode(path.name) in source for source in sources))]
