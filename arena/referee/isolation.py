"""In a league, no process of a submitted bot lives from one seating of some cards into the next.

Whatever channel two sandboxes find, nobody who saw the cards is then left to tell them. The bot's processes in another
worker could carry the message across, so the next seating also waits for a moment at which the machine has none.
"""

import fcntl
import hashlib
import os
import time
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager

from arena.referee.launch.cache import cache_folder
from arena.referee.pool import BotPool, Slot

POLL_SECONDS = 0.002
_COUNT_BYTES = 8


class _Gate:
    """A gate is a place in a file. Every worker on the machine holds a shared lock on it while it runs a certain bot.

    Whoever gets the lock for itself has found a lull, a moment with no process of that bot, and counts it there.
    """

    def __init__(self, descriptor: int, bot: int) -> None:
        self._descriptor = descriptor
        self._start = bot * _COUNT_BYTES
        self._lulls_at_leaving: int | None = None

    def await_lull(self) -> None:
        while self._lulls() == self._lulls_at_leaving and not self._count_lull():
            time.sleep(POLL_SECONDS)

    @contextmanager
    def held(self) -> Iterator[None]:
        self._lock(fcntl.LOCK_SH)
        try:
            yield
        finally:
            self._lulls_at_leaving = self._lulls()
            self._count_lull()

    def _count_lull(self) -> bool:
        try:
            self._lock(fcntl.LOCK_EX | fcntl.LOCK_NB)
            os.pwrite(self._descriptor, (self._lulls() + 1).to_bytes(_COUNT_BYTES), self._start)
        except (BlockingIOError, PermissionError):
            return False
        finally:
            self._lock(fcntl.LOCK_UN)
        return True

    def _lulls(self) -> int:
        return int.from_bytes(os.pread(self._descriptor, _COUNT_BYTES, self._start))

    def _lock(self, kind: int) -> None:
        fcntl.lockf(self._descriptor, kind, _COUNT_BYTES, self._start)


class Isolation:
    """An isolation keeps the processes of the `strangers` to one seating each, through one set of blocks."""

    def __init__(self, pool: BotPool, seed: int, strangers: Sequence[int]) -> None:
        name = hashlib.sha256(f"gates/{seed}".encode()).hexdigest()[:16]  # It must not give the seed away.
        self._pool = pool
        self._descriptor = os.open(cache_folder("gates") / name, os.O_RDWR | os.O_CREAT, 0o600)
        self._gates = {bot: _Gate(self._descriptor, bot) for bot in strangers}
        self.seconds = 0.0
        """This long was spent on waiting, and on starting and ending processes."""

    @contextmanager
    def seating(self, slots: Sequence[Slot]) -> Iterator[None]:
        started = time.monotonic()
        # No gate is held while waiting at another, so two workers never wait for each other.
        for gate in self._gates.values():
            gate.await_lull()
        with ExitStack() as stack:
            for gate in self._gates.values():
                stack.enter_context(gate.held())
            stack.callback(self._pool.end, self._gates)
            self._pool.start(slots)
            self.seconds += time.monotonic() - started
            yield
            started = time.monotonic()
        self.seconds += time.monotonic() - started

    def close(self) -> None:
        os.close(self._descriptor)
