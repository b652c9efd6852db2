"""Confine a bot with bubblewrap. docs/sandbox.md says what that does and does not protect against."""

import os
from collections.abc import Iterable, Sequence
from pathlib import Path

from arena.referee.launch import files, runtimes
from arena.referee.launch.command import Launch, find_program
from arena.referee.launch.mounts import NOBODY, Mounts
from arena.referee.setup import Bot

SCRATCH_MB = 64
BUILD_SCRATCH_MB = 1024


def confined(
    bot: Bot,
    launch: Launch,
    copies: Sequence[Path],
    secrets: Sequence[str],
    python: runtimes.Runtime,
    building: bool = False,
) -> Launch:
    """Return the launch wrapped in a sandbox, in which each of `copies` appears where the bot's original is."""
    own = files.paths(bot)
    program, needed = _runtimes(bot, launch.command[0], own, python)
    mounts = Mounts(BUILD_SCRATCH_MB if building else SCRATCH_MB)
    home = Path(bot.home)
    lone_files = home not in own and home.is_relative_to("/tmp") and home != Path("/tmp")
    if lone_files:
        mounts.add("--tmpfs", home)  # Otherwise its folder would be a writable part of the scratch folder.
    for path in sorted({path for runtime in needed for path in runtime.paths}):
        if not any(path.is_relative_to(root) for root in own):
            mounts.show(path)
    if bot.visible_packages is not None:
        # Some build tools are written in the system's Python, and need its packages.
        mounts.hide_packages(python.hidden if building else mounts.package_folders(), python.uncovered)
    for secret in map(Path, secrets):
        mounts.hide(secret)
    mounts.add("--dir", home)
    for path, copy in sorted(zip(own, copies, strict=True)):
        mounts.add("--bind" if building else "--ro-bind", path, source=copy)
        for secret in map(Path, secrets):
            if secret != path and secret.is_relative_to(path) and (inner := copy / secret.relative_to(path)).exists():
                mounts.cover(secret, inner.is_dir())
    if lone_files:
        mounts.words += ["--remount-ro", bot.home]
    folders = [str(Path(runtime.program).parent) for runtime in needed]
    if bot.has_own_python:
        folders.insert(0, str(Path(python.program).parent))
    return mounts.confine(launch._replace(command=[program, *launch.command[1:]], folder=bot.home), folders)


def hand_over(copies: Iterable[Path]) -> None:
    """Let a confined build write in its copy, which matters only when the sandbox drops from root."""
    if os.geteuid() == 0:
        for copy in copies:
            for path in (copy, *copy.rglob("*")):
                os.lchown(path, NOBODY, NOBODY)


def _runtimes(bot: Bot, word: str, own: Sequence[Path], python: runtimes.Runtime) -> tuple[str, list[runtimes.Runtime]]:
    """Return the program to start, and the runtimes to show: the command's own, then the bot's `python`."""
    if word == python.program:
        return word, [python]
    program = find_program(word, bot.home)
    is_own = program is not None and any(Path(program).is_relative_to(root) for root in own)
    needed = runtimes.interpreter_of(Path(program)) if program and is_own else program
    # A config is the organiser's, but a bot.yaml or a #! line may be a stranger's.
    named_by_config = bot.kind == "run" and not is_own
    if needed is None or not (runtimes.on_path(needed) or named_by_config):
        return word, [python]
    runtime = runtimes.runtime_of(needed)
    return (word if is_own else runtime.program), [runtime, *runtimes.helpers_of(needed), python]
