"""Hints during a match, which come from the game's adviser bot."""

import asyncio
from collections.abc import Callable
from dataclasses import dataclass

from arena.apps.play.match import InteractiveMatch
from arena.apps.table.options import OfferedGame
from arena.apps.table.workers import WorkerPool
from arena.referee.replies import ChosenMove


@dataclass
class Hint:
    pending: bool = True
    answer: ChosenMove | None = None
    """A hint that is no longer pending and has no answer has failed."""


class Hints:
    """A room's hints, kept while they apply, in each language in which they were asked for."""

    def __init__(self, room: str, offer: OfferedGame, workers: WorkerPool, on_change: Callable[[], None]) -> None:
        self._room = room
        self._offer = offer
        self._workers = workers
        self._on_change = on_change
        self._tasks: set[asyncio.Task[None]] = set()
        self.given: dict[tuple[int, bool], Hint] = {}
        """Keyed by the match's count of moves, and by whether the hint is translated."""

    def start(self, match: InteractiveMatch, translated: bool) -> None:
        """Ask for a hint, unless there is one already or on its way."""
        turn = match.moves
        known = self.given.get((turn, translated))
        if known and (known.pending or known.answer):
            return
        self.given = {key: hint for key, hint in self.given.items() if key[0] == turn}
        hint = Hint()
        self.given[turn, translated] = hint
        task = asyncio.create_task(self._ask_adviser(hint, match, turn, translated))
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)

    def translate(self, match: InteractiveMatch, seat: int, translated: bool) -> None:
        """Ask again, in a person's new language, for the hint that their seat has in the other."""
        if seat == match.state.turn and (match.moves, not translated) in self.given:
            self.start(match, translated)

    def forget(self) -> None:
        for task in self._tasks:
            task.cancel()
        self.given = {}

    async def _ask_adviser(self, hint: Hint, match: InteractiveMatch, turn: int, translated: bool) -> None:
        # The person may move before the adviser is asked, or before it answers.
        if turn == match.moves:
            answers = await self._workers.advise(self._room, self._offer.advisers, match, translated)
            if turn == match.moves and isinstance(answer := match.read(answers), ChosenMove):
                hint.answer = answer
        hint.pending = False
        self._on_change()
