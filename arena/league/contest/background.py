"""The matches that a contest's server plays by itself: unfinished placements, and the league's rounds."""

import threading
import time
from collections import Counter
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import partial
from pathlib import Path

from arena.league import ladder, play
from arena.league.contest.final import is_being_played
from arena.tournament.executors.sharing import Account, CoreShare
from arena.tournament.settings import League
from arena.tournament.watcher import Watcher

MAX_PLACEMENTS = 8
"""The number of placements that go on at once, each with its processes. Any others take turns with them."""
STINT_SECONDS = 300
"""The CPU time after which a placement makes way for one that waits."""
ROUND_SECONDS = 60
"""The league is played in rounds of this length, each with the matches that are due in it."""
POLL_SECONDS = 5
RETRY_SECONDS = 60
ROUNDS_USER = "@league"


def placement_wait(league: League, bot: int, placing: Iterable[int], cores: int) -> float:
    """Estimate the seconds until a bot's placement ends, given all the bots whose placements go on."""
    family = league.entries[bot].family
    by_entrant = Counter[str]()
    for other in placing:
        entry = league.entries[other]
        if entry.family != family or other >= bot:  # An entrant's later versions come first.
            by_entrant[entry.family] += entry.placement_seconds or 0
    own = by_entrant[family]
    # Until it ends, every other entrant gets as much time, or all that they need.
    total = sum(min(seconds, own) for seconds in by_entrant.values())
    return max(total / cores, own / play.MAX_SHARED_WORKERS)


class Background:
    """Threads that play the league until `stop` is set. They pause while a final is played, which needs the cores.

    Whatever goes wrong becomes a warning and is tried again later, as the server must outlast it.
    """

    def __init__(self, folder: Path, share: CoreShare, per_hour: int, new_watcher: Callable[[], Watcher]) -> None:
        self._folder = folder
        self._share = share
        self._per_hour = per_hour
        self._new_watcher = new_watcher
        self._watcher = new_watcher()
        self.changed = threading.Event()
        """Set this when a bot has joined, or when the server stops."""
        self._placing: dict[int, threading.Thread] = {}
        self._accounts: dict[int, Account] = {}
        self._retries_at: dict[int, float] = {}
        self._wanted: set[int] = set()
        self._rounds: threading.Thread | None = None
        self._next_round = 0.0
        self._is_paused = False

    def threads(self) -> list[threading.Thread]:
        return [*self._placing.copy().values(), *filter(None, [self._rounds])]

    def run(self) -> None:
        while not self._watcher.interrupted:
            self.changed.clear()
            try:
                self._is_paused = is_being_played(self._folder)
                self._start_placements()
                self._start_round()
            except Exception as error:
                self._watcher.warn(f"the league cannot be played now: {error}")
            if not self._watcher.interrupted:
                self.changed.wait(POLL_SECONDS)

    def _start_placements(self) -> None:
        with ladder.read(self._folder) as league:
            entries = ladder.league_of(league.settings).entries
            placing = ladder.provisional(league.settings, league.discipline().disqualified)
        latest = {entries[bot].family: bot for bot in placing}
        self._placing = {bot: thread for bot, thread in self._placing.items() if thread.is_alive()}
        self._accounts = {bot: self._accounts.get(bot) or Account(self._share, name) for name, bot in latest.items()}
        due = [bot for bot in latest.values() if time.monotonic() >= self._retries_at.get(bot, 0)]
        due.sort(key=lambda bot: (self._accounts[bot].seconds // STINT_SECONDS, bot not in self._placing))
        self._wanted = set() if self._is_paused else set(due[:MAX_PLACEMENTS])
        for bot in self._wanted - set(self._placing):
            if len(self._placing) < 2 * MAX_PLACEMENTS:  # Those that make way first finish their blocks.
                self._placing[bot] = _started(partial(self._place, bot, self._accounts[bot]))

    def _place(self, bot: int, account: Account) -> None:
        try:
            play.continue_placement(self._folder, bot, self._new_watcher(), account, lambda: bot in self._wanted)
        except Exception as error:
            self._retries_at[bot] = time.monotonic() + RETRY_SECONDS
            self._watcher.warn(f"a placement of {account.user} cannot go on now: {error}")

    def _start_round(self) -> None:
        is_free = not (self._rounds and self._rounds.is_alive()) and not self._is_paused
        if self._per_hour and is_free and time.monotonic() >= self._next_round:
            matches = max(self._per_hour * ROUND_SECONDS // 3600, 1)
            self._next_round = time.monotonic() + 3600 * matches / self._per_hour
            self._rounds = _started(partial(self._play_round, matches))

    def _play_round(self, matches: int) -> None:
        account = Account(self._share, ROUNDS_USER)
        try:
            with suppress(play.TooFewBots):
                play.run(self._folder, matches, self._new_watcher(), None, None, account, lambda: not self._is_paused)
        except Exception as error:
            self._watcher.warn(f"the league cannot be played now: {error}")


def _started(job: Callable[[], None]) -> threading.Thread:
    def run() -> None:
        with suppress(KeyboardInterrupt):
            job()

    thread = threading.Thread(target=run, daemon=True)
    thread.start()
    return thread
