"""Run a bot's `build` command within limits on its time, its memory and the size of what it writes."""

import logging
import os
import select
import subprocess
from contextlib import suppress
from pathlib import Path
from time import monotonic
from typing import NamedTuple

from arena.core.errors import BotError
from arena.core.text import quoted
from arena.referee import orphans, usage
from arena.referee.botlog import as_text
from arena.referee.failures import describe_exit
from arena.referee.launch import files
from arena.referee.launch.command import Launch, spawn

MAX_SECONDS = 600
MAX_FILES = 500_000
MIN_MEMORY_MB = 4096
KEPT_BYTES = 4000
"""The output kept from each end: compilers put the first error at the top, and build tools at the bottom."""

_log = logging.getLogger(__name__)


class BuildLimits(NamedTuple):
    seconds: int
    max_bytes: int


def build(name: str, launch: Launch, folder: Path, step: str = "its build", limits: BuildLimits | None = None) -> None:
    """Run a `step` that writes in `folder`. Raise BotError, with its own output, unless it succeeds."""
    _log.info("building %s", name)
    limits = limits or BuildLimits(MAX_SECONDS, files.MAX_BYTES)
    earlier = set(usage.children(os.getpid()))
    try:
        child = spawn(launch, stdin=subprocess.DEVNULL, stderr=subprocess.STDOUT)
    except OSError as error:
        problem = f"cannot run {error.filename}: {error.strerror}"
        raise BotError(f"bot {quoted(name)} cannot be built: {problem}") from None
    output = bytearray()
    try:
        overrun = _watch(child, launch.memory_mb, limits, folder, output)
    finally:
        # However the watch ended, no process of the build may keep running unwatched.
        with child:
            orphans.kill_tree(child.pid)
        orphans.kill_children(spare=earlier.__contains__)
    overrun = overrun or _excess_in(folder, limits.max_bytes)
    if overrun or child.returncode:
        problem = overrun or describe_exit(child.returncode)
        raise BotError(f"bot {quoted(name)} cannot be built: {step} {problem}", as_text(bytes(output)))


def _watch(
    child: subprocess.Popen[bytes], memory_mb: int, limits: BuildLimits, folder: Path, output: bytearray
) -> str | None:
    """Gather the output until the build ends. If it passes a limit first, return a phrase that says which."""
    assert child.stdout
    started = monotonic()
    checked = started
    pipes = [child.stdout]
    while True:
        ended = os.waitid(os.P_PID, child.pid, os.WEXITED | os.WNOHANG | os.WNOWAIT) if usage.LINUX else child.poll()
        if select.select(pipes, [], [], 0 if ended is not None else 0.02)[0]:
            data = os.read(child.stdout.fileno(), 1 << 16)
            if not data:
                pipes = []
            output += data
            if len(output) > 2 * KEPT_BYTES:
                output[KEPT_BYTES:-KEPT_BYTES] = b"\n...\n"
        if ended is not None:
            return None
        if monotonic() - checked > 0.5:
            if monotonic() - started > limits.seconds:
                return f"took more than {limits.seconds // 60} minutes"
            if usage.memory_kb(usage.tree(child.pid), memory_mb) > memory_mb << 10:
                return f"used more than {memory_mb:,} MB of memory"
            if excess := _excess_in(folder, limits.max_bytes):
                return excess
            checked = monotonic()


def _excess_in(folder: Path, max_bytes: int) -> str | None:
    """Return a phrase for the limit that a folder's contents exceed, if any.

    An unreadable folder counts as an excess.
    """
    size = 0
    count = 0
    unread = [(str(folder), 0)]
    while unread:
        path, depth = unread.pop()
        if depth > files.MAX_DEPTH:
            return f"nested folders deeper than the limit of {files.MAX_DEPTH}"
        try:
            with suppress(FileNotFoundError, NotADirectoryError), os.scandir(path) as entries:
                for entry in entries:
                    with suppress(FileNotFoundError):
                        size += entry.stat(follow_symlinks=False).st_size
                    if entry.is_dir(follow_symlinks=False):
                        unread.append((entry.path, depth + 1))
                    count += 1
                    if count > MAX_FILES:
                        return f"wrote more than {MAX_FILES:,} files"
        except OSError as error:
            return f"made a folder that cannot be measured: {error.strerror}"
        if size > max_bytes:
            return f"wrote more than {max_bytes >> 30} GiB"
    return None
