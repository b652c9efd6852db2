"""The clock times one request. A bot is charged for its own time, never for the machine's or the arena's."""

from time import monotonic

from arena.referee import usage

LONGEST_FREE_WAIT = 0.010
LONGEST_SLICE = 0.025
WALL_FACTOR = 10
WALL_EXTRA = 10.0
_NOTHING = usage.Usage()


class Clock:
    """A clock begins with a short free wait, within which most replies come, so that they need no measuring.

    After it the time is cut into slices, each ended by `tick`. A slice counts for no more than it was meant to last, so
    a stalled or suspended arena costs the bot at most one slice.
    """

    def __init__(self, limit_ms: int) -> None:
        self._limit = limit_ms / 1000
        self._free_wait = min(self._limit / 16, LONGEST_FREE_WAIT)
        self._used = _NOTHING
        self._ticked = self._own_wait = 0.0
        self.restart(monotonic())

    def restart(self, now: float) -> None:
        self.due = now + self._free_wait
        """The next call of `tick` is due at this monotonic time."""
        self.measuring = False
        self.held_up = False
        """The bot is held up if it may have been blocked on a pipe that the arena was slow to serve."""

    def tick(self, pids: list[int]) -> bool:
        """End a slice, and return whether the bot is over time."""
        used = usage.time_used(pids)
        own_wait = usage.own_core_wait()
        now = monotonic()
        if not self.measuring:
            self.measuring = True
            self._cpu = self._wall = self._wall_less_waits = self._charged = 0.0
        else:
            meant = self.due - self._ticked + own_wait - self._own_wait
            self._charge(used, min(now - self._ticked, meant))
        self._used = used
        self._own_wait = own_wait
        self._ticked = now
        self.held_up = False
        left = self._limit - max(self._cpu, self._charged)
        self.due = now + max(min(left, self._limit / 8, LONGEST_SLICE), 0.001)
        return left < 0 or self._wall > WALL_FACTOR * self._limit + WALL_EXTRA

    def _charge(self, used: usage.Usage, wall: float) -> None:
        # Totals fall when a thread or a child ends, which must not give the bot time back.
        cpu = max(used.cpu - self._used.cpu, 0)
        waited = max(used.waited - self._used.waited, 0)
        self._cpu += cpu
        self._wall += wall
        self._wall_less_waits += min(cpu, wall) if self.held_up else wall - waited
        if used.runnable:
            # The bot may be in a wait for a core that the kernel has not counted yet.
            self._charged += min(cpu, wall)
        else:
            self._charged = self._wall_less_waits
