"""A fair-share scheduler, with which several jobs of one process share the machine's cores.

Were they left to the system, a bot that thinks until its time is up would get less done whenever the machine is busy.
So only as many workers play as there are cores. They take turns, and change over only between two moves.

The next turn goes to the user who has had the least time lately. Short jobs therefore hardly wait for long ones.
"""

import threading
from collections.abc import Callable
from time import monotonic
from typing import NamedTuple

from arena.tournament.executors.cores import cores_for
from arena.tournament.executors.tasks import Turn

TURN_SECONDS = 0.25
HALF_LIFE_SECONDS = 300
"""The time in which a user's past usage loses half of its weight."""

Grant = Callable[[Turn], None]
"""The function that gives a worker its turn. It also identifies that worker."""


class _Holding(NamedTuple):
    account: "Account"
    core: int | None
    since: float


class CoreShare:
    """The cores, and the workers that hold or await them. Any thread may call it."""

    def __init__(self, cores: int) -> None:
        self.cores = cores
        self._free = cores_for(cores)
        self._lock = threading.Lock()
        self._waiting: dict[Grant, Account] = {}
        self._holding: dict[Grant, _Holding] = {}
        self._usage: dict[str, tuple[float, float]] = {}
        """For each user, the seconds used, and the time to which they have been decayed."""

    def usage(self, user: str) -> float:
        """Return the seconds that a user has lately had."""
        seconds, since = self._usage.get(user, (0.0, 0.0))
        return float(seconds * 0.5 ** ((monotonic() - since) / HALF_LIFE_SECONDS))

    def request(self, account: "Account", grant: Grant) -> None:
        """End a worker's turn, if it has one, and queue it for another."""
        with self._lock:
            self._release(grant)
            self._waiting[grant] = account
            self._hand_out()

    def leave(self, grant: Grant) -> None:
        """End a worker's turn or its wait. From now on `grant` is not called."""
        with self._lock:
            self._release(grant)
            self._waiting.pop(grant, None)
            self._hand_out()

    def bots_in_play(self, except_for: "Account") -> set[int]:
        """Return the bots that are in the middle of another account's matches."""
        with self._lock:
            accounts = {*self._waiting.values(), *(holding.account for holding in self._holding.values())}
        return {bot for account in accounts - {except_for} for bot in account.bots}

    def _release(self, grant: Grant) -> None:
        if holding := self._holding.pop(grant, None):
            now = monotonic()
            account = holding.account
            account.seconds += now - holding.since
            self._usage[account.user] = self.usage(account.user) + now - holding.since, now
            self._free.append(holding.core)

    def _hand_out(self) -> None:
        while self._free and self._waiting:
            grant, account = min(self._waiting.items(), key=lambda item: (self.usage(item[1].user), item[1].seconds))
            del self._waiting[grant]
            core = self._free.pop()  # This was freed last, so a worker that goes on keeps its core.
            self._holding[grant] = _Holding(account, core, monotonic())
            grant(Turn(core, TURN_SECONDS))


class Account:
    """One job's use of a share. All the accounts of a `user` are charged together."""

    def __init__(self, share: CoreShare, user: str) -> None:
        self.share = share
        self.user = user
        self.seconds = 0.0
        """The length of all its turns so far."""
        self.bots: frozenset[int] = frozenset()
        """The bots that it is playing, which other jobs had better not wait for."""
