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


class _Toolchain(NamedTuple):
    name: str
    version_command: tuple[str, ...]
    oldest: tuple[int, ...] = ()
    """The oldest version that the starter works with."""


_TOOLCHAINS = {
    "python": _Toolchain("Python", (PYTHON, "--version")),
    "js": _Toolchain("Node.js", ("node", "--version"), (18,)),
    "c": _Toolchain("GCC", ("cc", "--version")),
    "cpp": _Toolchain("GCC", ("c++", "--version")),
    "java": _Toolchain("JDK", ("javac", "-version"), (17,)),
    "rust": _Toolchain("rustc", ("rustc", "--version")),
    "go": _Toolchain("Go", ("go", "version"), (1, 18)),
}


def sandboxed_version(language: Language) -> str | None:
    """Return a language's toolchain and version, such as "rustc 1.95.0", or None if it does not work in the sandbox.

    Any thread may call this. It waits for its own processes, and touches no others.
    """
    if not usage.LINUX:
        return None
    toolchain = _TOOLCHAINS[language.key]
    try:
        with tempfile.TemporaryDirectory(prefix="arena-toolchain-") as folder:
            banner = _confined_output(toolchain.version_command, Path(folder).resolve())
    except (ArenaError, OSError, subprocess.SubprocessError):
        return None
    return _version_in(banner, toolchain)


def _confined_output(words: tuple[str, ...], folder: Path) -> str:
    """Run a command in a folder as a bot's build is run, and return its output."""
    bot = Bot("probe", "folder", str(folder), words, (".",))
    launch = with_heap_limits(Launch(with_runtime(words), bot.home, build.MIN_MEMORY_MB))
    folder.chmod(0o755)  # A sandbox that root starts runs as another user.
    sandbox.hand_over([folder])
    return probe.output_of(sandbox.confined(bot, launch, [folder], (), runtimes.own_python(), building=True))


def _version_in(banner: str, toolchain: _Toolchain) -> str | None:
    # Java announces its options first, and a distribution puts its package's version in brackets.
    found = re.search(r"\d+(\.\d+)*", re.sub(r"Picked up .*|\(.*?\)", "", banner))
    if found is None or tuple(map(int, found[0].split("."))) < toolchain.oldest:
        return None
    return f"{'Clang' if 'clang' in banner else toolchain.name} {found[0]}"
