"""Isolation in a league: no process of a submitted bot lives from one seating of some cards into the next.

Whatever covert channel two sandboxes find, no process that saw the cards is then left to pass them on. The bot's
processes in another worker could relay them, so the next seating also waits for a quiescent state: a moment at which
the bot has no process on the whole machine.
"""

import fcntl
import os
import time
import zlib
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager

from arena.referee.launch.cache import cache_folder
from arena.referee.pool import BotPool, Slot

POLL_SECONDS = 0.002
POLLS_PER_PAUSE = 25
_COUNT_BYTES = 8
_GATES = 1 << 20


class _Gate:
    """A counter in a shared file, on which every worker holds a shared lock while it runs a certain bot.

    Whoever gets the exclusive lock has found a quiescent state, and increments the counter, called the epoch.
    """

    def __init__(self, descriptor: int, fingerprint: str) -> None:
        self._descriptor = descriptor
        # A bot has no number of its own until it has joined. Two that happen to share a gate only wait longer.
        self._start = zlib.crc32(fingerprint.encode()) % _GATES * _COUNT_BYTES
        self._epoch_at_exit: int | None = None

    def await_quiescence(self, pause: Callable[[bool], None]) -> None:
        """Wait until there has been a quiescent state since this worker last ran the bot."""
        polls = 0
        while self._epoch() == self._epoch_at_exit and not self._advance_epoch():
            time.sleep(POLL_SECONDS)
            polls += 1
            if polls % POLLS_PER_PAUSE == 0:
                pause(True)  # The worker that runs the bot may be waiting for this one's core.

    @contextmanager
    def held(self) -> Iterator[None]:
        self._lock(fcntl.LOCK_SH)
        try:
            yield
        finally:
            self._epoch_at_exit = self._epoch()
            self._advance_epoch()

    def _advance_epoch(self) -> bool:
        """Increment the epoch if no worker is running the bot, and return whether that was so."""
        try:
            self._lock(fcntl.LOCK_EX | fcntl.LOCK_NB)
            os.pwrite(self._descriptor, (self._epoch() + 1).to_bytes(_COUNT_BYTES), self._start)
        except (BlockingIOError, PermissionError):
            return False
        finally:
            self._lock(fcntl.LOCK_UN)
        return True

    def _epoch(self) -> int:
        return int.from_bytes(os.pread(self._descriptor, _COUNT_BYTES, self._start))

    def _lock(self, kind: int) -> None:
        fcntl.lockf(self._descriptor, kind, _COUNT_BYTES, self._start)


def _open_gates() -> int:
    return os.open(cache_folder("gates") / "epochs", os.O_RDWR | os.O_CREAT, 0o600)


@contextmanager
def running(fingerprints: Collection[str]) -> Iterator[None]:
    """Hold these bots' gates while they run outside any seating, as they could then relay another worker's cards."""
    with ExitStack() as stack:
        for fingerprint in fingerprints:
            stack.callback(os.close, descriptor := _open_gates())
            stack.enter_context(_Gate(descriptor, fingerprint).held())
        yield


class Isolation:
    """The gates that confine each process of the `untrusted` bots to one seating, through one set of blocks.

    Those bots are given with their fingerprints. `pause` offers the core to other workers, at once if it is told so,
    and `clock` leaves such pauses out.
    """

    def __init__(
        self,
        pool: BotPool,
        untrusted: Mapping[int, str],
        pause: Callable[[bool], None],
        clock: Callable[[], float],
    ) -> None:
        self.pause = pause
        self._clock = clock
        self._pool = pool
        self._descriptor = _open_gates()
        self._gates = {bot: _Gate(self._descriptor, fingerprint) for bot, fingerprint in untrusted.items()}
        self.seconds = 0.0
        """The time spent on waiting, and on starting and ending processes."""

    @contextmanager
    def seating(self, slots: Sequence[Slot]) -> Iterator[None]:
        """Start the processes of one seating, and end those of the untrusted bots afterwards."""
        started = self._clock()
        # No gate is held while waiting at another, so two workers never wait for each other.
        for gate in self._gates.values():
            gate.await_quiescence(self.pause)
        with ExitStack() as stack:
            for gate in self._gates.values():
                stack.enter_context(gate.held())
            stack.callback(self._pool.end, self._gates)
            self._pool.start(slots)
            self.seconds += self._clock() - started
            yield
            started = self._clock()
        self.seconds += self._clock() - started

    def close(self) -> None:
        os.close(self._descriptor)
