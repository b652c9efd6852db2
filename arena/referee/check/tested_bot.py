"""The bot under test. Each of its failures is raised with the request that caused it."""

from collections.abc import Callable, Sequence
from time import monotonic
from typing import Any

import msgspec

from arena.core import protocol
from arena.games.registry import find_game
from arena.referee import usage
from arena.referee.botlog import BotLog
from arena.referee.failures import Cause, Failure, excerpt
from arena.referee.launch.command import Launch
from arena.referee.pool import BotPool, Slot
from arena.referee.process import BotProcess
from arena.referee.replies import read_move
from arena.referee.setup import Setup

SLOT = Slot(0)
PATIENCE_MS = 3000
"""The extra wait beyond the time limit, to tell a slow bot from one that never answers."""


class Faulted(Exception):
    """The bot failed to answer this request properly."""

    def __init__(self, request: protocol.Message, failure: Failure) -> None:
        self.request = request
        self.failure = failure


class TestedBot:
    """The first bot of the setup, run in one process at a time."""

    def __init__(self, setup: Setup, launch: Launch, log: BotLog, pause: Callable[[], None]) -> None:
        self._pause = pause
        self._setup = setup
        self._game = find_game(setup.game)
        self._pool = BotPool(setup, lambda bot: launch, {0: log})
        self.charged = 0.0
        """The seconds that a clock counts for its last single reply, which leave out the waits for a core."""
        self.slowest = 0.0
        """The most seconds that were charged for one reply."""
        self.thinking = 0.0
        """The seconds that all its replies took."""

    @property
    def wants(self) -> Sequence[str]:
        return list(self._pool.wants.get(0, ()))

    def restart(self) -> None:
        self.close()
        self._process()

    def close(self) -> None:
        if self._pool.pids():
            self._pool.discard(SLOT)

    def exits(self, seconds: float) -> bool:
        """Close the bot's input, and return whether it then exits by itself within this time."""
        process = self._process()
        process.close_input()
        return process.wait_for_exit(monotonic() + seconds)

    def ask(self, requests: Sequence[protocol.Message]) -> list[int | None]:
        """Send all at once, and return the choice for each `act`. Raise Faulted for the first that goes wrong."""
        self._pause()
        process = self._process()
        limit = self._setup.limits.time_ms
        before = usage.time_used(usage.tree(process.pid))
        own_wait = usage.own_core_wait()
        answers = process.exchange(requests, limit)
        if len(requests) == 1 and not answers.failure:
            after = usage.time_used(usage.tree(process.pid))
            waits = after.waited - before.waited + usage.own_core_wait() - own_wait
            self.charged = max(after.cpu - before.cpu, answers.wall_seconds - waits, 0.0)
            self.slowest = max(self.slowest, self.charged)
        self.thinking += sum(answers.seconds)
        moves = [
            self._move(request, reply, line, process) if isinstance(request, protocol.Act) else None
            for request, reply, line in zip(requests, answers.replies, answers.lines, strict=False)
        ]
        if answers.repeats:
            repeat = answers.repeats[0]
            raise Faulted(requests[max(repeat.place, 0)], repeat.failure)
        if failure := answers.failure:
            self.close()
            request = requests[min(len(moves), len(requests) - 1)]
            if failure.kind == "timeout" and isinstance(request, protocol.Act):
                self._look_for_late_reply(request, limit)
            raise Faulted(request, failure)
        return moves

    def _process(self) -> BotProcess:
        process = self._pool.process(SLOT)
        if isinstance(process, Failure):
            raise Faulted(self._setup.hello(0), process)
        return process

    def _move(self, act: protocol.Act[Any], reply: protocol.Reply, line: bytes, process: BotProcess) -> int:
        choice = read_move(self._game, act.legal, reply.move, line)
        if isinstance(choice, Failure):
            raise Faulted(act, choice._replace(stderr=process.stderr_tail()))
        return choice

    def _look_for_late_reply(self, act: protocol.Act[Any], limit: int) -> None:
        """Ask again with more time, and raise Faulted if the bot turns out to be slow rather than silent."""
        answers = self._process().exchange([msgspec.structs.replace(act)], limit + PATIENCE_MS)
        self.close()
        if answers.replies and answers.seconds[0] * 1000 > limit / 2:
            detail = f"took {answers.seconds[0] * 1000:,.0f} ms, with a limit of {limit:,}"
            raise Faulted(act, Failure(Cause.LATE_REPLY, detail, excerpt(answers.lines[0])))
