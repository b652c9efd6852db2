"""Prepare a bot's start: unpack, repair and build it if need be, and confine it if the limits ask."""

import os
from collections.abc import Sequence
from pathlib import Path

from msgspec.structs import replace

from arena.core.errors import ArenaError, BotError
from arena.core.text import quoted
from arena.referee.launch import build, files, leftovers, repair, sandbox
from arena.referee.launch.command import (
    PYTHON,
    RUNTIMES,
    Launch,
    names_python,
    with_hash_seed,
    with_heap_limits,
    with_one_thread,
    with_runtime,
)
from arena.referee.launch.runtimes import Runtime, own_python
from arena.referee.launch.snapshots import snapshot
from arena.referee.setup import Bot, Limits, Setup


def prepare(bot: Bot, setup: Setup, secrets: Sequence[str] = ()) -> Launch:
    """Return how to start a bot. If confined, it cannot see the paths in `secrets`, the config or the other bots."""
    hidden = [*secrets, *filter(None, [bot.config])]
    if setup.limits.confine(bot):
        all_paths = {path for other in setup.bots for path in files.paths(other)}
        hidden += [str(path) for path in sorted(all_paths - set(files.paths(bot)))]
    try:
        return _Preparation(_unpacked(bot) if bot.kind == "archive" else bot, setup.limits, hidden).launch()
    except OSError as error:
        raise ArenaError(f"cannot copy bot {quoted(bot.name)} to the cache: {error}") from None


def _unpacked(bot: Bot) -> Bot:
    from arena.referee.launch import archives  # Few runs need this, and it is slow to import.

    folder = archives.cached(files.paths(bot)[0]).folder
    bot = replace(bot, kind="folder", home=folder, files=(".",), by_content=True)
    return replace(bot, fingerprint=files.fingerprint(bot))


class _Preparation:
    def __init__(self, bot: Bot, limits: Limits, hidden: Sequence[str]) -> None:
        self._bot = bot
        self._limits = limits
        self._hidden = hidden
        self._confined = limits.confine(bot)
        self._python = self._find_python()

    def launch(self) -> Launch:
        bot = self._bot
        damaged = {word for word in bot.run if self._needs_repair(word)}
        if self._confined or bot.build or bot.by_content or (damaged and bot.kind == "folder"):
            if bot.kind == "bundled":
                # It is known by its declared version, but its copy must follow its files.
                bot = replace(bot, fingerprint=files.fingerprint(bot))
            return self._in_copies(bot.run, snapshot(bot, self._confined, self._build), building=False)
        words = [str(repair.repaired_copy(Path(bot.home, word))) if word in damaged else word for word in bot.run]
        return self._plain(words, bot.home, self._limits.memory_mb)

    def _find_python(self) -> Runtime:
        if not self._bot.has_own_python:
            return own_python()
        from arena.referee.launch.environments import python_for  # Few runs need this, and it is slow to import.

        return python_for(self._bot, self._confined)

    def _needs_repair(self, word: str) -> bool:
        """Return whether a word of the command names a damaged program.

        A file that is only given to a runtime needs no run bit, and Python, node and Java take any line ending.
        """
        is_path = "/" in word if word == self._bot.run[0] else word.endswith(".sh")
        if not is_path or Path(word).suffix.lower() in RUNTIMES:
            return False
        return repair.needs_repair(Path(self._bot.home, word))

    def _build(self, copies: list[Path]) -> None:
        if self._bot.build:
            for name, needed in self._bot.renames.items():
                (copies[0] / name).rename(copies[0] / needed)
            leftovers.clear(copies[0], self._bot.run)
            if self._confined:
                sandbox.hand_over(copies)
            build.build(self._bot.name, self._in_copies(self._bot.build, copies, building=True), copies[0])
            self._require_program(copies[0])

    def _require_program(self, copy: Path) -> None:
        program = self._bot.run[0]
        if "/" in program and not os.path.isabs(program) and not os.path.lexists(copy / program):
            raise BotError(
                f"bot {quoted(self._bot.name)} cannot be built: its build did not make {quoted(program)}",
                "A build starts from the sources, without the program that an earlier build left beside them.",
            )

    def _in_copies(self, words: Sequence[str], copies: list[Path], building: bool) -> Launch:
        """Return the launch of a command that works on the snapshot of the bot's files."""
        memory_mb = max(self._limits.memory_mb, build.MIN_MEMORY_MB if building else 0)
        if not self._confined:
            return self._plain(words, str(copies[0]), memory_mb)  # Its copy is one folder.
        bot = self._bot
        if bot.is_source_file:
            # Its own folder may hold anything, even the compiler, so the copy is not shown in that place.
            bot = replace(bot, kind="folder", home=str(copies[0]), files=(".",))
        launch = self._plain(words, bot.home, memory_mb)
        return sandbox.confined(bot, launch, copies, self._hidden, self._python, building)

    def _plain(self, words: Sequence[str], folder: str, memory_mb: int) -> Launch:
        """Return the launch of a command without a sandbox."""
        environment = {}
        if self._bot.has_own_python:
            # Whichever Python the bot names, itself or in a script, it gets the one with its packages.
            words = [PYTHON if names_python(words[0]) else words[0], *words[1:]]
            environment["PATH"] = os.pathsep.join([str(Path(self._python.program).parent), *os.get_exec_path()])
        command = with_runtime(words, self._python.program)
        launch = Launch(command, folder, memory_mb, environment, python=self._python.program)
        return with_one_thread(with_hash_seed(with_heap_limits(launch)))
