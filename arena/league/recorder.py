"""Store a job's results in a league that other jobs and commands write too. Nobody holds its lock for long."""

from collections.abc import Callable, Iterable, Mapping
from contextlib import AbstractContextManager
from time import monotonic

from arena.league import ladder
from arena.referee.conduct import FaultCount
from arena.tournament.settings import Settings
from arena.tournament.store.reader import RunReader
from arena.tournament.store.rows import BlockRows, renumbered
from arena.tournament.store.writer import RunWriter
from arena.tournament.watcher import Watcher

SAVE_SECONDS = 2.0
"""The least time between two saves, which is also about the most play that a kill loses."""
RESERVED_BLOCKS = 10_000
"""The most blocks that are marked as dealt ahead of play, so that no bot meets a match's key twice."""


class Recorder:
    def __init__(self, league: RunReader, watcher: Watcher) -> None:
        self._folder = league.folder
        self._watcher = watcher
        self.settings = league.settings
        """The league's settings when this recorder last looked."""
        self.disqualified = league.discipline().disqualified
        self.blocks: list[BlockRows] = []
        """The blocks that are not stored yet."""
        self._conduct: dict[int, FaultCount] = {}
        self._newly_disqualified: set[int] = set()
        self._reserved = range(0)
        self._saved_at = monotonic()

    @property
    def is_due(self) -> bool:
        return bool(self.blocks) and monotonic() > self._saved_at + SAVE_SECONDS

    def writing(self) -> AbstractContextManager[RunWriter]:
        # An interrupted job still waits for its turn, to store what it has played.
        return ladder.writing(self._folder, self._watcher, interruptible=False)

    def deal(self, most: int, expected: int) -> list[int]:
        """Return up to `most` block numbers that nobody has had, of the `expected` many that the job may still need."""
        if not self._reserved:
            with self.writing() as store:
                first = max(store.next_block(), ladder.league_of(store.settings).dealt or 0)
                self._reserved = range(first, first + min(expected, RESERVED_BLOCKS))
                self._store_settings(store, ladder.with_mark(store.settings, first, self._reserved.stop))
        numbers = self._reserved[:most]
        self._reserved = self._reserved[most:]
        return list(numbers)

    def add(self, blocks: Iterable[BlockRows], conduct: Mapping[int, FaultCount], disqualified: Iterable[int]) -> None:
        """Keep a batch's blocks for the next save, with the counts of its faults and matches."""
        self.blocks += blocks
        for bot, more in conduct.items():
            self._conduct[bot] = self._conduct.get(bot, FaultCount()).plus(more)
        self._newly_disqualified.update(disqualified)

    def renumber(self, old: int, new: int) -> None:
        """Give a newcomer its place, which others may have taken since it began to play."""
        sides = self.settings.shape.sides
        self.blocks = [renumbered(rows, sides, old, new) for rows in self.blocks]
        self._conduct = {new if bot == old else bot: own for bot, own in self._conduct.items()}

    def change(self, change: Callable[[Settings], Settings]) -> None:
        """Change the settings as they are now, and store no block."""
        with self.writing() as store:
            self._store_settings(store, change(store.settings))

    def save(self, store: RunWriter, settings: Settings, is_last: bool = False) -> None:
        """Store the blocks with these settings, in one transaction. The last save gives back the unused numbers."""
        if is_last and ladder.league_of(settings).dealt == self._reserved.stop > 0:
            settings = ladder.with_mark(settings, self._reserved.start, self._reserved.start)
        discipline = store.discipline().after(self._conduct, self._newly_disqualified)
        store.add(self.blocks, discipline, None if settings == store.settings else settings)
        self.settings = store.settings
        self.disqualified = discipline.disqualified
        self.blocks = []
        self._conduct = {}
        self._saved_at = monotonic()

    def _store_settings(self, store: RunWriter, settings: Settings) -> None:
        if settings != store.settings:
            store.add(settings=settings)
        self.settings = store.settings
