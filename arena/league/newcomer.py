"""The placement of a bot that has not joined its league yet. Nothing is stored unless it joins."""

from contextlib import suppress
from math import inf
from pathlib import Path
from time import monotonic

from arena.league import ladder
from arena.league.jobs import PlacementJob
from arena.referee.setup import Bot
from arena.tournament.executors.sharing import Account
from arena.tournament.store.logs import BotLogs
from arena.tournament.store.reader import RunReader
from arena.tournament.store.writer import RunWriter
from arena.tournament.watcher import Watcher

SLOW_FRACTION = 0.1
"""The part of its patience after which a placement is cut short, if it would take far longer than all of it."""
SLOW_MULTIPLE = 5


class NewcomerJob(PlacementJob):
    """A placement that ends after `patience` seconds at the latest, for another job to continue.

    Until the bot joins, its output goes to `log`, since a refused bot's name passes to the next submission.
    """

    def __init__(
        self, league: RunReader, bot: Bot, log: Path, watcher: Watcher, account: Account | None, patience: float = inf
    ) -> None:
        settings = ladder.with_bot(league.settings, bot)
        super().__init__(league, settings, len(settings.bots) - 1, watcher, account)
        self._bot = bot
        self.logs.paths[self.newcomer] = log
        self._patience = patience
        self._began = monotonic()
        self._used_before = account.seconds if account else 0.0
        self._is_slow: bool | None = None

    def is_abandoned(self) -> bool:
        used = self.account.seconds - self._used_before if self.account else 0.0
        if self._is_slow is None and used > SLOW_FRACTION * self._patience:
            self._is_slow = (self.seconds_left() or 0) > SLOW_MULTIPLE * self._patience
        return self._is_slow or monotonic() > self._began + self._patience

    def save(self, is_last: bool = False) -> None:
        """Store nothing. Only `join` does."""

    def join(self, store: RunWriter, upload: str) -> int:
        """Add the bot to the league with all its matches, in one transaction. Return its place."""
        settings = ladder.with_bot(store.settings, self._bot)
        place = len(settings.bots) - 1
        settings = ladder.with_entries(self._with_progress_at(settings, place), [place], upload=upload)
        settings = ladder.with_surplus_versions_retired(settings, store.discipline().disqualified)
        self.recorder.renumber(self.newcomer, place)
        self.recorder.save(store, settings, is_last=True)
        own_log = BotLogs(self.folder, settings.names, settings.limits.log_mb).paths[place]
        with suppress(OSError):
            self.logs.paths[self.newcomer].rename(own_log)
        return place
