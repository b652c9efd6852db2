"""Run pip for a bot, and tell a fault of its requirements from an outage of the package index."""

import re
import subprocess
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from tempfile import NamedTemporaryFile

import msgspec
from packaging.utils import canonicalize_name

from arena.core.errors import ArenaError, Unavailable
from arena.core.text import shorten
from arena.referee.botlog import as_text
from arena.referee.launch import build
from arena.referee.launch.command import Launch
from arena.referee.setup import Bot

WHEELS_ONLY = ("--only-binary", ":all:")
LIMITS = build.BuildLimits(seconds=1800, max_bytes=16 << 30)
"""PyTorch with its CUDA libraries is a download of 3 GB, and takes about 7 GB once installed."""

_PIP = (sys.executable, "-m", "pip", "--disable-pip-version-check", "--no-input", "--quiet")
_OUTAGE = re.compile(
    r"Could not fetch URL \S+ (?!404|Not a directory)(?P<page>.*) - skipping"
    r"|(?P<file>HTTP error \d+|Max retries exceeded|Read timed out|Connection broken|"
    r"Download failed|Incomplete download)"
)
_ADDRESS = re.compile(r"\w+://\S+|\w+ConnectionPool\(.*?\):? ?|with url: \S+ ?")


def resolve(requirements: Sequence[str]) -> dict[str, str]:
    """Return the version of each wheel that these requirements would install, dependencies too, and install nothing."""
    with _logged() as pip:
        dry_run = [*pip, "install", *WHEELS_ONLY, "--dry-run", "--ignore-installed", "--report", "-"]
        try:
            answer = subprocess.run(
                [*dry_run, "--", *requirements], cwd="/", capture_output=True, timeout=LIMITS.seconds
            )
        except subprocess.TimeoutExpired:
            raise ArenaError(f"pip took more than {LIMITS.seconds // 60} minutes to find its requirements") from None
        if answer.returncode:
            raise ArenaError(
                f"pip finds no wheels for its requirements, and a league takes no other kind:\n{as_text(answer.stderr)}"
            )
    packages = (each["metadata"] for each in msgspec.json.decode(answer.stdout)["install"])
    return {canonicalize_name(package["name"]): package["version"] for package in packages}


def install(bot: Bot, options: Sequence[str], home: Path) -> None:
    """Install a bot's requirements into the virtual environment at `home`."""
    step = "pip, which installs its requirements" + (" from wheels alone," if options else ",")
    with _logged() as pip:
        command = [*pip, "--python", str(home / "bin" / "python"), "install", *options, "--", *bot.requirements]
        build.build(bot.name, Launch(command, "/", build.MIN_MEMORY_MB), home, step, LIMITS)


@contextmanager
def _logged() -> Iterator[list[str]]:
    """Yield pip's command, and raise Unavailable in place of an error that the index caused.

    pip reports an index that is down as one that lacks the package. Only its log has the real cause.
    """
    with NamedTemporaryFile(prefix="arena-pip-") as log:
        try:
            yield [*_PIP, "--log", log.name]
        except ArenaError:
            for line in log:
                if found := _OUTAGE.search(line.decode(errors="replace")):
                    cause = _ADDRESS.sub("", found["page"] or found["file"])  # It may hold a private index's name.
                    raise Unavailable(f"the package index does not answer pip: {shorten(cause, 200)}") from None
            raise
