"""The pool of a worker's bot processes. They outlast blocks, and their number is bounded."""

import errno
import logging
import resource
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from time import monotonic
from typing import Any, NamedTuple

from msgspec.structs import replace

from arena.core.errors import ArenaError
from arena.core.text import quoted, shorten
from arena.referee import orphans
from arena.referee.batching import Batching
from arena.referee.botlog import BotLog
from arena.referee.failures import Cause, Failure, excerpt
from arena.referee.launch.command import Launch, spawn
from arena.referee.launch.forks import Forks
from arena.referee.match import NOTICES
from arena.referee.process import BotProcess
from arena.referee.replies import clean_note
from arena.referee.setup import Setup

MAX_PROCESSES = 48
MAX_SMALL_PROCESSES = 192
SMALL_KB = 2 << 20
"""While its processes together hold less memory than this, a pool keeps more of them, to start fewer in a crowd."""
FILES_PER_PROCESS = 3
OTHER_FILES = 128
GRACE_SECONDS = 1.0

_log = logging.getLogger(__name__)


class Slot(NamedTuple):
    """One of a bot's seats in a block. Each has its own process, so that none sees the same cards twice."""

    bot: int
    seat: int = 0
    """The bot's seats are numbered through all the matches of a block."""


class BotPool:
    """A least-recently-used cache of bot processes. With `forks`, Python bots are forked from a template."""

    def __init__(
        self, setup: Setup, launch_of: Callable[[int], Launch], logs: Mapping[int, BotLog] = {}, forks: bool = False
    ) -> None:
        self._setup = setup
        self._forks = Forks()
        self._may_fork = forks
        self._launch_of = launch_of
        self.live: dict[Slot, BotProcess] = {}
        """The running processes, by their owners. The least recently used comes first."""
        self._logs: defaultdict[int, BotLog] = defaultdict(lambda: BotLog(setup.limits.log_mb), logs)
        self.batching = Batching(setup.time_ms_of)
        self.wants: dict[int, Collection[str]] = {}
        """The notices that each bot asked for when it last started."""

    def owner(self, slot: Slot) -> Slot:
        """Return the slot whose process serves this one. A bundled bot has no memory, so it needs just one."""
        return Slot(slot.bot) if self._setup.bots[slot.bot].kind == "bundled" else slot

    def start(self, wanted: Iterable[Slot]) -> dict[Slot, Failure]:
        """Have a process ready for each slot, starting the missing ones side by side. Return the owners that failed."""
        slots = dict.fromkeys(map(self.owner, wanted))
        kept = {slot: self.live.pop(slot) for slot in slots if slot in self.live}
        idle = list(self.live)
        self.live |= kept
        surplus = len(idle) + len(slots) - self._capacity()
        self._stop(idle[: max(surplus, 0)])
        failures: dict[Slot, Failure] = {}
        missing = [slot for slot in slots if slot not in kept]
        launches = {slot: self._launch_of(slot.bot) for slot in missing}
        for slot, launch in launches.items():
            if failure := self._spawn(slot, launch):
                failures[slot] = failure
        for slot in missing:
            if slot not in failures and (failure := self._say_hello(slot)):
                failures[slot] = failure
                self.discard(slot)
        return failures

    def process(self, slot: Slot) -> BotProcess | Failure:
        """Return a slot's process, starting it if need be."""
        slot = self.owner(slot)
        if slot not in self.live and (failures := self.start([slot])):
            return failures[slot]
        return self.live[slot]

    def discard(self, slot: Slot) -> None:
        self.live.pop(self.owner(slot)).kill()
        self._kill_strays()

    def end(self, bots: Collection[int]) -> None:
        """Stop all processes of these bots."""
        self._stop([slot for slot in self.live if slot.bot in bots])

    def give_options(self, bot: int, options: dict[str, Any]) -> None:
        """Have a bot play with these options from now on. They come with `hello`, so new ones need new processes."""
        bots = list(self._setup.bots)
        if bots[bot].options != options:
            self.end([bot])
            bots[bot] = replace(bots[bot], options=options)
            self._setup = self._setup._replace(bots=tuple(bots))

    def listening(self, bots: Iterable[int]) -> frozenset[int]:
        """Return those of these bots that have asked for notices, which only a bot with memory has a use for."""
        return frozenset(bot for bot in bots if self.wants.get(bot))

    def running(self) -> tuple[int, ...]:
        """Return the bots that have processes."""
        return tuple({slot.bot for slot in self.live})

    def pids_of(self, bots: Collection[int]) -> list[int]:
        return [process.pid for slot, process in self.live.items() if slot.bot in bots]

    def pids(self) -> set[int]:
        return {process.pid for process in self.live.values()} | self._forks.pids()

    def collect_logs(self) -> dict[int, bytes]:
        return {bot: output for bot, log in self._logs.items() if (output := log.collect())}

    def close(self) -> None:
        self._stop(list(self.live))
        self._forks.close()

    def _capacity(self) -> int:
        """Return the number of processes that the pool may keep."""
        total_kb = sum(process.memory_kb for process in self.live.values())
        by_memory = SMALL_KB * len(self.live) // (total_kb + 1)
        by_files = (resource.getrlimit(resource.RLIMIT_NOFILE)[0] - OTHER_FILES) // FILES_PER_PROCESS
        return max(MAX_PROCESSES, min(by_memory, by_files, MAX_SMALL_PROCESSES))

    def _spawn(self, slot: Slot, launch: Launch) -> Failure | None:
        name = self._setup.bots[slot.bot].name
        start = self._forks.start if self._may_fork else spawn
        try:
            process = BotProcess(start(launch), launch.memory_mb, self._logs[slot.bot])
        except OSError as error:
            if error.errno in (errno.EMFILE, errno.ENFILE, errno.EAGAIN, errno.ENOMEM):
                raise ArenaError(
                    f"the machine cannot start another process for bot {quoted(name)}: {error.strerror}. "
                    "Use fewer workers."
                ) from None
            hints = {errno.ENOEXEC: "; a script needs a #! line", errno.ENOENT: "; check its #! line too"}
            hint = hints.get(error.errno or 0, "")
            return Failure(Cause.DIED, f"cannot run {error.filename}: {error.strerror}{hint}")
        _log.debug("started %s as process %d", name, process.pid)
        self.live[slot] = process
        return None

    def _say_hello(self, slot: Slot) -> Failure | None:
        process = self.live[slot]
        answers = process.exchange([self._setup.hello(slot.bot)], self._setup.limits.start_ms)
        if answers.failure:
            return answers.failure._replace(detail=f"at hello: {answers.failure.detail}")
        reply = answers.replies[0]
        if reply.error:
            detail = f"refused to play: {shorten(clean_note(reply.error) or 'no reason given', 200)}"
            return Failure(Cause.REFUSED, detail, excerpt(answers.lines[0]), None, process.stderr_tail())
        wants = reply.wants if isinstance(reply.wants, list) else [reply.wants]
        self.wants[slot.bot] = [notice for notice in NOTICES if notice in wants]
        return None

    def _stop(self, slots: Sequence[Slot]) -> None:
        """Close these processes' input, which asks them to exit, and kill those that have not after a moment."""
        if not slots:
            return
        leaving = [self.live.pop(slot) for slot in slots]
        for process in leaving:
            process.close_input()
        deadline = monotonic() + GRACE_SECONDS
        for process in leaving:
            process.wait_for_exit(deadline)
            process.kill()
        self._kill_strays()

    def _kill_strays(self) -> None:
        orphans.kill_children(spare=self.pids().__contains__)
