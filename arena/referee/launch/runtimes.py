"""Runtimes: programs, each with the files that it needs in a sandbox beyond the system's own."""

import json
import os
import shutil
import site
import subprocess
import sys
from codecs import BOM_UTF8
from collections.abc import Iterable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import arena

# A whole prefix is never shown: one such as ~/.local or a project's folder holds private files too.
_PYTHON_PARTS = ("bin", "lib", "lib64", "include", "pyvenv.cfg")
_USUAL_PARTS = ("bin", "lib", "lib64", "libexec", "conf")
_PARTS_BY_MARK = {
    "pkg/tool": ("bin", "lib", "pkg", "src", "go.env", "VERSION"),  # Go compiles its standard library on demand.
    "bin/m2.conf": ("bin", "lib", "boot", "conf/logging"),  # Maven's settings.xml may hold passwords.
}
"""A toolchain that has one of these paths in its folder needs these parts of it instead."""
_MAX_LINKS = 40
_ASK_PYTHON = "import json, sys; print(json.dumps([sys.executable, sys.prefix, sys.base_prefix]))"


class Runtime(NamedTuple):
    program: str
    paths: list[Path]
    hidden: Sequence[Path] = ()
    """Folders within `paths` that a sandbox covers, except for what is `uncovered` in them."""
    uncovered: Sequence[Path] = ()


def own_python() -> Runtime:
    """Return the Python that runs the arena, with `arena.sdk` wherever that is installed."""
    paths = [*_python_paths(sys.executable, [sys.prefix, sys.base_prefix]), Path(arena.__file__).parent]
    if site.ENABLE_USER_SITE and site.getusersitepackages() in sys.path:
        paths.append(Path(site.getusersitepackages()))
    return Runtime(sys.executable, paths)


def runtime_of(program: str) -> Runtime:
    """Return a program's runtime. This may run it unconfined, so it must be one that the organiser installed."""
    if program == sys.executable:
        return own_python()
    if Path(program).name.startswith(("python", "pypy")):
        # Only the interpreter knows where it lives: this may be a virtual environment, or pyenv's shim.
        try:
            answer = subprocess.run([program, "-I", "-c", _ASK_PYTHON], capture_output=True, timeout=30, cwd="/")
            executable, *prefixes = json.loads(answer.stdout)
            return Runtime(executable, _python_paths(executable, prefixes))
        except (OSError, ValueError, subprocess.TimeoutExpired):
            pass
    if (rustup := Path(program).with_name("rustup")).exists() and rustup.samefile(program):
        # The program is rustup's proxy for whichever toolchain is in use.
        with suppress(OSError, subprocess.SubprocessError):
            question = [str(rustup), "which", Path(program).name]
            which = subprocess.run(question, capture_output=True, text=True, timeout=30, cwd="/", check=True)
            program = which.stdout.strip()
    real = Path(program).resolve()
    prefix = real.parent.parent
    if real.parent.name != "bin" or prefix in (Path.home(), Path("/")):
        return Runtime(program, _links(program))
    parts = next((parts for mark, parts in _PARTS_BY_MARK.items() if (prefix / mark).exists()), _USUAL_PARTS)
    return Runtime(program, [*_links(program), *_parts([str(prefix)], parts)])


def helpers_of(program: str) -> list[Runtime]:
    """Return the runtimes that a build tool itself runs on."""
    java = shutil.which("java") if Path(program).name == "mvn" else None
    return [runtime_of(java)] if java else []


def interpreter_of(script: Path) -> str | None:
    """Return the program that a script's #! line names."""
    try:
        with script.open("rb") as file:
            first = os.fsdecode(file.readline(256).removeprefix(BOM_UTF8))
    except OSError:
        return None
    words = [word for word in first[2:].split() if not word.startswith("-")] if first[:2] == "#!" else []
    if len(words) > 1 and Path(words[0]).name == "env":
        return shutil.which(words[1]) if "/" not in words[1] else words[1]
    return words[0] if words else None


def on_path(program: str) -> bool:
    """Return whether the organiser's PATH offers this program. Any other that a bot names is not trusted."""
    return program == sys.executable or str(Path(program).parent) in os.get_exec_path()


def package_folders(libraries: Iterable[Path]) -> list[Path]:
    """Return the folders of installed Python packages that are among these paths, or in one that is a `lib`."""
    found = {folder for path in libraries for folder in (path, *path.glob("python*/*-packages"))}
    return sorted(folder for folder in found if folder.name.endswith("-packages") and folder.is_dir())


def _python_paths(executable: str, prefixes: Sequence[str]) -> list[Path]:
    return [*_links(executable), *_parts([*prefixes, *map(os.path.realpath, prefixes)], _PYTHON_PARTS)]


def _links(program: str) -> list[Path]:
    """Return a program's path, each link that this leads through, and the real file."""
    paths = [Path(program)]
    while paths[-1].is_symlink() and len(paths) < _MAX_LINKS:
        paths.append(Path(os.path.normpath(paths[-1].parent / paths[-1].readlink())))
    return [path for path in (*paths, Path(program).resolve()) if path.exists()]


def _parts(prefixes: Iterable[str], names: Iterable[str]) -> list[Path]:
    return [path for prefix in prefixes for name in names if (path := Path(prefix, name)).exists()]
