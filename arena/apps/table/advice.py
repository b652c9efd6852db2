"""Hints during a match, and reviews of a person's decisions after it. Both come from the game's adviser bot."""

import asyncio
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from random import Random

from arena.analysis.review.findings import ReviewPosition, review
from arena.analysis.review.panel import Panel
from arena.analysis.sources import MatchSource
from arena.apps.play.match import InteractiveMatch
from arena.apps.table.options import OfferedGame
from arena.apps.table.workers import ADVICE_TIME_MS, WorkerPool
from arena.apps.webserver.review_queue import ReviewJob, ReviewQueue
from arena.core.errors import ArenaError, InputError
from arena.core.records import Record
from arena.referee.replies import ChosenMove
from arena.referee.setup import Bot
from arena.tournament.watcher import Watcher

MAX_JUDGED_DECISIONS = 300
MAX_SHOWN_POSITIONS = 5
MIN_SHOWN_LOSS = 0.05
"""In points. The page rounds to one decimal, so a smaller loss would read as 0."""

SeatReview = ReviewJob[list[ReviewPosition]]


@dataclass
class Hint:
    pending: bool = True
    answer: ChosenMove | None = None
    """A hint that is no longer pending and has no answer has failed."""


class _OneMatch(MatchSource):
    def __init__(self, record: Record) -> None:
        self._record = record
        self.path = Path("the match")

    def record(self, number: int) -> Record:
        return self._record

    def played_by(self, name: str, rng: Random) -> Iterator[Record]:
        yield self._record


class Advice:
    """A room's hints and reviews, kept while they apply, in each language in which they were asked for."""

    def __init__(
        self,
        offer: OfferedGame,
        workers: WorkerPool,
        review_queue: ReviewQueue,
        on_change: Callable[[], None],
        tell: Callable[[str], None],
    ) -> None:
        self._offer = offer
        self._workers = workers
        self._review_queue = review_queue
        self._on_change = on_change
        self._tell = tell
        self._hint_tasks: set[asyncio.Task[None]] = set()
        self.hints: dict[tuple[int, bool], Hint] = {}
        """Keyed by the match's count of moves, and by whether the hint is translated."""
        self.reviews: dict[tuple[int, bool], SeatReview] = {}
        """Keyed by the seat, and by whether the review is translated."""

    def start_hint(self, match: InteractiveMatch, translated: bool) -> None:
        """Ask for a hint, unless there is one already or on its way."""
        turn = match.moves
        known = self.hints.get((turn, translated))
        if known and (known.pending or known.answer):
            return
        self.hints = {key: hint for key, hint in self.hints.items() if key[0] == turn}
        hint = Hint()
        self.hints[turn, translated] = hint
        task = asyncio.create_task(self._ask_adviser(hint, match, turn, translated))
        self._hint_tasks.add(task)
        task.add_done_callback(self._hint_tasks.discard)

    def start_review(self, match: InteractiveMatch, seat: int, translated: bool) -> None:
        """Queue a review, unless there is one already or on its way."""
        known = self.reviews.get((seat, translated))
        if known and known.state != "failed":
            return
        loop = asyncio.get_running_loop()
        self.reviews[seat, translated] = self._review_queue.submit(
            partial(self._costliest_positions, match.record(), seat, self._offer.advisers[translated]),
            on_change=lambda: loop.call_soon_threadsafe(self._on_change),
        )

    def translate(self, match: InteractiveMatch, seat: int, translated: bool) -> None:
        """Ask again, in a person's new language, for the advice that their seat has in the other."""
        if (seat, not translated) in self.reviews:
            self.start_review(match, seat, translated)
        if seat == match.state.turn and (match.moves, not translated) in self.hints:
            self.start_hint(match, translated)

    def review_for(self, seat: int, translated: bool) -> SeatReview | None:
        """Return a seat's review. The one in the other language serves while this one is being made."""
        own = self.reviews.get((seat, translated))
        other = self.reviews.get((seat, not translated))
        return other if own and own.pending and other and other.result else own

    def forget(self) -> None:
        for task in self._hint_tasks:
            task.cancel()
        for job in self.reviews.values():
            job.stop.set()
        self.hints = {}
        self.reviews = {}

    async def _ask_adviser(self, hint: Hint, match: InteractiveMatch, turn: int, translated: bool) -> None:
        # The person may move before the adviser is asked, or before it answers.
        if turn == match.moves:
            request = match.request(ADVICE_TIME_MS)
            answers = await self._workers.advise(self._offer, match.state.rules, translated, request)
            if turn == match.moves and isinstance(answer := match.read(answers), ChosenMove):
                hint.answer = answer
        hint.pending = False
        self._on_change()

    def _costliest_positions(self, record: Record, seat: int, judge: Bot, watcher: Watcher) -> list[ReviewPosition]:
        """Review one seat's decisions. This runs in the review queue's thread."""
        name = (record.seats or [])[seat]
        try:
            found = review(_OneMatch(record), name, MAX_JUDGED_DECISIONS, 0, 1, lambda game: Panel(judge), watcher)
        except InputError:  # Every move was forced.
            return []
        except ArenaError as error:
            self._tell(f"Warning: a review failed: {error}")
            raise
        # A person's move has a note only where a computer stood in.
        own = [each for each in found.positions if str(each.move) not in record.deals[each.deal].notes]
        return [each for each in own if each.loss >= MIN_SHOWN_LOSS][:MAX_SHOWN_POSITIONS]
