"""Snapshots: copies of a bot, kept by content in the user's cache, on which builds and sandboxes work.

So a build never litters a bot's own folder or changes its fingerprint, and a sandbox shows the bot
exactly the files that were fingerprinted.
"""

import os
import shutil
import stat
from collections.abc import Callable
from pathlib import Path

from arena.core.errors import ArenaError
from arena.core.text import quoted
from arena.referee.launch import cache, files
from arena.referee.launch.repair import repair_file
from arena.referee.setup import Bot

SNAPSHOT_VERSION = 2
"""The version of how snapshots are made. Raise it after a correction, so that cached ones are not reused."""


def snapshot(bot: Bot, confined: bool, finish: Callable[[list[Path]], None]) -> list[Path]:
    """Return a copy of each of the bot's paths. `finish` is run on the copies once, by whichever worker comes first."""

    def copies_in(folder: Path) -> list[Path]:
        return [folder / str(place) for place in range(len(bot.files))]

    def make(folder: Path) -> None:
        _copy(bot, copies_in(folder))
        finish(copies_in(folder))

    return copies_in(cache.entry(_group(bot, confined), bot.fingerprint[:32], make))


def discard(bot: Bot, confined: bool) -> None:
    """Remove the snapshots of a bot that will not play again."""
    cache.prune(_group(bot, confined), kept=0)


def _group(bot: Bot, confined: bool) -> Path:
    return cache.group(SNAPSHOT_VERSION, bot.fingerprint if bot.by_content else bot.home, bot.files, confined)


def _copy(bot: Bot, copies: list[Path]) -> None:
    mask = os.umask(0o022)  # A sandbox that root starts runs as another user.
    try:
        for root, copy in zip(files.paths(bot), copies, strict=True):
            top = root.parent if bot.is_source_file else root  # A build needs a folder to work in.
            if top.is_dir():
                copy.mkdir()
            for path in files.walk(bot, root):
                target = copy / path.relative_to(top)
                target.parent.mkdir(parents=True, exist_ok=True)
                # A link inside a folder stays a link, or it could fetch any file into the sandbox.
                shutil.copyfile(path, target, follow_symlinks=path == root)
                if not target.is_symlink():
                    target.chmod(0o755 if path.stat().st_mode & stat.S_IXUSR else 0o644)
                    repair_file(target)
                    modified = path.stat().st_mtime_ns
                    os.utime(target, ns=(modified, modified))  # Build tools go by the times of files.
    finally:
        os.umask(mask)
    if files.fingerprint(bot) != bot.fingerprint:
        raise ArenaError(f"bot {quoted(bot.name)} changed while the run was starting")
