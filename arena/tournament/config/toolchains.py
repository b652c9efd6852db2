"""Find out which languages this machine can build and run in the sandbox, by trying them there."""

import re
import subprocess
import tempfile
from pathlib import Path
from typing import NamedTuple

from arena.core.errors import ArenaError
from arena.referee import usage
from arena.referee.launch import build, probe, runtimes, sandbox
from arena.referee.launch.command import PYTHON, Launch, with_heap_limits, with_runtime
from arena.referee.setup import Bot
from arena.tournament.config.languages import Language
from arena.tournament.config.recipes import recipe_for


class _Toolchain(NamedTuple):
    name: str
    version_command: tuple[str, ...]
    oldest: tuple[int, ...] = ()
    """The oldest version that the starter works with."""
    sample: str = ""
    """A program to build and run. A compiler tells its version even if it has no linker or standard library."""
    starter_command: tuple[str, ...] = ()
    """A command that tries a tool which only the starter needs."""


_TOOLCHAINS = {
    "python": _Toolchain("Python", (PYTHON, "--version")),
    "js": _Toolchain("Node.js", ("node", "--version"), (18,)),
    "c": _Toolchain("GCC", ("cc", "--version"), (), "#include <stdio.h>\nint main(void) {}"),
    "cpp": _Toolchain("GCC", ("c++", "--version"), (), "#include <cstdio>\nint main() {}"),
    "java": _Toolchain("JDK", ("java", "-version"), (17,), "class Bot { public static void main(String[] a) {} }"),
    "rust": _Toolchain("rustc", ("rustc", "--version"), (), "fn main() {}", ("cargo", "--version")),
    "go": _Toolchain("Go", ("go", "version"), (1, 18), "package main\nfunc main() {}"),
}


def sandboxed_version(language: Language) -> str | None:
    """Return a language's toolchain and version, such as "rustc 1.95.0", or None if it does not work in the sandbox.

    Any thread may call this. It waits for its own processes, and touches no others.
    """
    if not usage.LINUX:
        return None
    toolchain = _TOOLCHAINS[language.key]
    try:
        with tempfile.TemporaryDirectory(prefix="arena-toolchain-") as name:
            folder = Path(name).resolve()
            folder.chmod(0o755)  # A sandbox that root starts runs as another user.
            banner = _confined_output(toolchain.version_command, folder)
            for command in _trials(language, toolchain, folder):
                _confined_output(command, folder)
    except (ArenaError, OSError, subprocess.SubprocessError):
        return None
    return _version_in(banner, toolchain)


def _trials(language: Language, toolchain: _Toolchain, folder: Path) -> list[tuple[str, ...]]:
    """Write the toolchain's sample in a folder, and return the commands that must succeed there."""
    if not toolchain.sample:
        return []
    source = folder / Path(language.main_file).name
    source.write_text(toolchain.sample)
    recipe = recipe_for(language, folder, [source])
    return [command for command in (recipe.build, recipe.run, toolchain.starter_command) if command]


def _confined_output(words: tuple[str, ...], folder: Path) -> str:
    """Run a command in a folder as a bot's build is run, and return its output."""
    bot = Bot("probe", "folder", str(folder), words, (".",))
    launch = with_heap_limits(Launch(with_runtime(words), bot.home, build.MIN_MEMORY_MB))
    sandbox.hand_over([folder])
    return probe.output_of(sandbox.confined(bot, launch, [folder], (), runtimes.own_python(), building=True))


def _version_in(banner: str, toolchain: _Toolchain) -> str | None:
    # Java announces its options first, and a distribution puts its package's version in brackets.
    found = re.search(r"\d+(\.\d+)*", re.sub(r"Picked up .*|\(.*?\)", "", banner))
    if found is None or tuple(map(int, found[0].split("."))) < toolchain.oldest:
        return None
    return f"{'Clang' if 'clang' in banner else toolchain.name} {found[0]}"
