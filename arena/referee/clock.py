"""The clock for one request. A bot is charged for its own time, never for the machine's or the arena's."""

from time import monotonic

from arena.referee import usage

MAX_GRACE_SECONDS = 0.010
MAX_SLICE_SECONDS = 0.025
WALL_FACTOR = 10
WALL_EXTRA_SECONDS = 10.0
"""Whatever it is charged, a bot is over time after WALL_FACTOR times its limit, plus this, of wall time."""
_NOTHING = usage.Usage()


class Clock:
    """A clock that begins with a short grace period, within which most replies come and so need no measuring.

    After that, time is cut into slices, each ended by `tick`. A slice counts for no more than its planned length, so a
    stalled or suspended arena costs the bot at most one slice.
    """

    def __init__(self) -> None:
        self._used = _NOTHING
        self._ticked = 0.0
        self._own_wait = 0.0

    def start(self, limit_ms: float, bank_ms: float, now: float) -> None:
        self._limit = (limit_ms + bank_ms) / 1000
        self._grace = min(limit_ms / 1000 / 16, MAX_GRACE_SECONDS)
        self.restart(now)

    def restart(self, now: float) -> None:
        self.due = now + self._grace
        """The monotonic time at which `tick` must next be called."""
        self.measuring = False
        self.held_up = False
        """Whether the bot may have been blocked on a pipe that the arena was slow to serve."""

    def tick(self, pids: list[int]) -> bool:
        """End a slice, and return whether the bot is over time."""
        used = usage.time_used(pids)
        own_wait = usage.own_core_wait()
        now = monotonic()
        if not self.measuring:
            self.measuring = True
            self._cpu = 0.0
            self._wall = 0.0
            self._wall_less_waits = 0.0
            self._charged = 0.0
        else:
            planned = self.due - self._ticked + own_wait - self._own_wait
            self._charge(used, min(now - self._ticked, planned))
        self._used = used
        self._own_wait = own_wait
        self._ticked = now
        self.held_up = False
        left = self._limit - max(self._cpu, self._charged)
        self.due = now + max(min(left, self._limit / 8, MAX_SLICE_SECONDS), 0.001)
        return left < 0 or self._wall > WALL_FACTOR * self._limit + WALL_EXTRA_SECONDS

    def stop(self, pids: list[int], wall: float) -> float:
        """Return the seconds to record for a reply that came after this `wall` time, while the clock was measuring."""
        self.tick(pids)
        return min(self._grace + max(self._cpu, self._charged), max(wall, self._cpu), self._limit)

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
