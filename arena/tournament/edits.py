"""Notice when a bot's files are edited during its run, and keep that with the run for its report."""

from collections.abc import Callable
from time import monotonic

from arena.core.errors import ArenaError
from arena.core.text import quoted
from arena.referee.launch import files
from arena.referee.setup import Bot
from arena.tournament.config.identity import changed_imports
from arena.tournament.settings import Settings
from arena.tournament.watcher import Watcher

IDLE_RATIO = 50
"""The ratio of the pause between two checks of the files to the time that the last check took."""


class EditWatch:
    """A watch on the bots that start from their own files. Any other plays from a copy, which no edit reaches."""

    def __init__(self, settings: Settings, watcher: Watcher, on_edit: Callable[[int], None]) -> None:
        self._bots = settings.bots
        self._watcher = watcher
        self._on_edit = on_edit
        self._stamps: dict[int, object] = {
            place: None
            for place, bot in enumerate(settings.bots)
            if not (bot.kind in ("bundled", "archive") or bot.build or bot.by_content or settings.limits.confine(bot))
        }
        self._due = 0.0

    def look_if_due(self) -> None:
        if monotonic() >= self._due:
            self.look()

    def look(self) -> None:
        started = monotonic()
        for place in list(self._stamps):
            bot = self._bots[place]
            if self._has_changed(place, bot):
                del self._stamps[place]
                self._on_edit(place)
                self._watcher.warn(f"the files of bot {quoted(bot.name)} changed during the run.")
        now = monotonic()
        self._due = now + IDLE_RATIO * (now - started)

    def _has_changed(self, place: int, bot: Bot) -> bool:
        if changed_imports(bot):
            return True
        try:
            stamp = files.stamp(bot)
            if stamp == self._stamps[place]:
                return False
            self._stamps[place] = stamp
            return files.fingerprint(bot) != bot.fingerprint
        except (ArenaError, OSError):
            return True
