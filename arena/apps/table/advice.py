"""A game's adviser gives hints during a match, and reviews a person's decisions after it."""

import asyncio
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from pathlib import Path
from random import Random

from arena.analysis.review.findings import ReviewPosition, review
from arena.analysis.review.panel import Panel
from arena.analysis.sources import Matches
from arena.apps.play.match import InteractiveMatch
from arena.apps.table.options import OfferedGame
from arena.apps.table.workers import ADVICE_TIME_MS, WorkerPool
from arena.core.errors import ArenaError, InputError
from arena.core.records import Record
from arena.referee.replies import Chosen
from arena.referee.setup import Bot
from arena.tournament.watcher import LikelihoodRatio, Watcher

JUDGED = 300
SHOWN = 5
"""A review judges at most so many of a person's decisions, and shows so many of the costliest."""
LEAST_LOSS = 0.05
"""A smaller loss would be shown as none."""


@dataclass
class Hint:
    pending: bool = True
    answer: Chosen | None = None
    """A hint that is no longer pending and has no answer has failed."""


@dataclass
class TableReview:
    pending: bool = True
    progress: float = 0.0
    positions: list[ReviewPosition] | None = None
    stop: threading.Event = field(default_factory=threading.Event)


class _OneMatch(Matches):
    def __init__(self, record: Record) -> None:
        self._record = record
        self.path = Path("the match")

    def record(self, number: int) -> Record:
        return self._record

    def played_by(self, name: str, chance: Random) -> Iterator[Record]:
        yield self._record


class _Progress(Watcher):
    def __init__(self, wanted: TableReview, changed: Callable[[], object]) -> None:
        super().__init__()
        self._wanted = wanted
        self._changed = changed
        self.stop = wanted.stop

    def progress(self, done: int, total: int, test: LikelihoodRatio | None = None) -> None:
        self._wanted.progress = round(done / max(total, 1), 2)
        self._changed()


class Reviewer:
    """The reviews of all rooms take turns on one core, so that play elsewhere stays quick."""

    def __init__(self, tell: Callable[[str], None]) -> None:
        self._thread = ThreadPoolExecutor(1)
        self._tell = tell

    def submit(self, wanted: TableReview, record: Record, seat: int, judge: Bot, changed: Callable[[], object]) -> None:
        self._thread.submit(self._review, wanted, record, seat, judge, changed)

    def close(self) -> None:
        self._thread.shutdown(cancel_futures=True)

    def _review(
        self, wanted: TableReview, record: Record, seat: int, judge: Bot, changed: Callable[[], object]
    ) -> None:
        if wanted.stop.is_set():
            return
        name = (record.seats or [])[seat]
        watcher = _Progress(wanted, changed)
        try:
            found = review(_OneMatch(record), name, JUDGED, 0, 1, lambda game: Panel(judge), watcher).positions
            # A person's move has a note only where a computer stood in.
            own = [each for each in found if str(each.move) not in record.deals[each.deal].notes]
            wanted.positions = [each for each in own if each.loss >= LEAST_LOSS][:SHOWN]
        except InputError:  # Every move was forced.
            wanted.positions = []
        except ArenaError as error:
            self._tell(f"Warning: a review failed: {error}")
        finally:
            wanted.pending = False
            changed()


class Advice:
    """A room's advice is kept for as long as it applies, in each language in which it was asked for."""

    def __init__(
        self, offer: OfferedGame, workers: WorkerPool, reviewer: Reviewer, changed: Callable[[], None]
    ) -> None:
        self._offer = offer
        self._workers = workers
        self._reviewer = reviewer
        self._changed = changed
        self._asking: set[asyncio.Task[None]] = set()
        self.hints: dict[tuple[int, bool], Hint] = {}
        """The hints are keyed by the match's count of moves, and by whether they are translated."""
        self.reviews: dict[tuple[int, bool], TableReview] = {}
        """The reviews are keyed by the seat, and by whether they are translated."""

    def start_hint(self, match: InteractiveMatch, translated: bool) -> None:
        known = self.hints.get(key := (match.moves, translated))
        if not known or not (known.pending or known.answer):
            self.hints = {other: hint for other, hint in self.hints.items() if other[0] == match.moves} | {key: Hint()}
            self._asking.add(task := asyncio.create_task(self._ask(self.hints[key], match, match.moves, translated)))
            task.add_done_callback(self._asking.discard)

    def start_review(self, match: InteractiveMatch, seat: int, translated: bool) -> None:
        known = self.reviews.get((seat, translated))
        loop = asyncio.get_running_loop()
        if not known or not (known.pending or known.positions is not None):
            wanted = self.reviews[seat, translated] = TableReview()
            judge = self._offer.advisers[translated]
            self._reviewer.submit(wanted, match.record(), seat, judge, lambda: loop.call_soon_threadsafe(self._changed))

    def translate(self, match: InteractiveMatch, seat: int, translated: bool) -> None:
        """Ask again, in a person's new language, for the advice that their seat has in the other."""
        if (seat, not translated) in self.reviews:
            self.start_review(match, seat, translated)
        if seat == match.state.turn and (match.moves, not translated) in self.hints:
            self.start_hint(match, translated)

    def review_for(self, seat: int, translated: bool) -> TableReview | None:
        """Return a seat's review. The one in the other language serves while this one is being made."""
        own = self.reviews.get((seat, translated))
        other = self.reviews.get((seat, not translated))
        return other if own and own.pending and other and other.positions else own

    def forget(self) -> None:
        for task in self._asking:
            task.cancel()
        for wanted in self.reviews.values():
            wanted.stop.set()
        self.hints = {}
        self.reviews = {}

    async def _ask(self, hint: Hint, match: InteractiveMatch, turn: int, translated: bool) -> None:
        # The person may move before the adviser is asked, or before it answers.
        if turn == match.moves:
            request = match.request(ADVICE_TIME_MS)
            answers = await self._workers.advise(self._offer, match.state.rules, translated, request)
            if turn == match.moves and isinstance(answer := match.read(answers), Chosen):
                hint.answer = answer
        hint.pending = False
        self._changed()
