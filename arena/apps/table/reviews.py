"""The review of one seat in a finished game: its mistakes, and how its chances moved."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cache, partial
from pathlib import Path
from random import Random
from typing import Any

import msgspec

from arena.analysis.review.chances import win_chances
from arena.analysis.review.findings import ReviewPosition, review
from arena.analysis.review.panel import Panel
from arena.analysis.sources import MatchSource
from arena.apps.play import saved
from arena.apps.table.finished import STOOD_IN, FinishedGame
from arena.apps.table.options import OfferedGame
from arena.apps.table.wording import move_option, split_note
from arena.apps.webserver.review_queue import ReviewJob, ReviewQueue
from arena.core.errors import ArenaError, InputError
from arena.core.records import Record
from arena.learning.network import Network
from arena.tournament.watcher import Watcher

MAX_JUDGED_DECISIONS = 1000
MISTAKE = 0.05
BLUNDER = 0.25
"""The losses from which a move counts as each of these, as shares of the game's `deal_swing`."""


class Mistake(msgspec.Struct):
    deal: int
    move: int
    loss: float
    is_blunder: bool
    played: dict[str, Any]
    better: dict[str, Any]
    reason: list[str]


class GameReview(msgspec.Struct, kw_only=True):
    """A review as it is kept beside its game, in format 1."""

    format: int = saved.FORMAT
    decisions: int
    mistakes: list[Mistake]
    """In the order of play."""
    chances: list[list[float]]
    """The seat's chance to win, by deal and by the number of moves made in it."""


class _OneMatch(MatchSource):
    def __init__(self, record: Record) -> None:
        self._record = record
        self.path = Path("the match")

    def record(self, number: int) -> Record:
        return self._record

    def played_by(self, name: str, rng: Random) -> Iterator[Record]:
        yield self._record


class Reviews:
    """A server's reviews. Each is made once, and then read from its file."""

    def __init__(self, tell: Callable[[str], None]) -> None:
        self._tell = tell
        self._queue = ReviewQueue()
        self._jobs: dict[Path, ReviewJob[GameReview]] = {}

    def ask(
        self, path: Path, offer: OfferedGame, game: FinishedGame, seat: int, translated: bool
    ) -> ReviewJob[GameReview]:
        """Return the review that is kept at a path, as far as it has come. One that has failed is reported once."""
        if path not in self._jobs:
            with suppress(InputError):
                return ReviewJob("done", 1, saved.load(path, GameReview))
            self._jobs[path] = self._queue.submit(partial(self._make, path, offer, game, seat, translated))
        return self._jobs[path] if self._jobs[path].pending else self._jobs.pop(path)

    def close(self) -> None:
        self._queue.close()

    def _make(
        self, path: Path, offer: OfferedGame, game: FinishedGame, seat: int, translated: bool, watcher: Watcher
    ) -> GameReview:
        """This runs in the review queue's thread."""
        record = game.record()
        judge = offer.champions[translated]
        # Others may have the same name, if they are computers.
        alone = msgspec.structs.replace(record, seats=list(map(str, range(len(game.scores)))))
        size = MAX_JUDGED_DECISIONS
        try:
            found = review(_OneMatch(alone), str(seat), size, 0, 1, lambda _: Panel(judge), watcher, top=size)
            decisions, positions = found.decisions, found.positions
        except InputError:  # Every move was forced.
            decisions, positions = 0, []
        except ArenaError as error:
            self._tell(f"Warning: a review failed: {error}")
            raise
        own = [each for each in positions if not _was_stood_in(record, each)]
        mistakes = [_mistake(offer, record, each, translated) for each in own]
        chances = win_chances(record, _network(judge.home))
        made = GameReview(
            decisions=decisions,
            mistakes=sorted(filter(None, mistakes), key=lambda each: (each.deal, each.move)),
            chances=[[by_seat[seat] for by_seat in deal] for deal in chances],
        )
        with suppress(OSError):  # It can be made again.
            saved.write(path, made)
        return made


@cache
def _network(adviser_home: str) -> Network:
    return Network(Path(adviser_home, "weights.npz"))


def _was_stood_in(record: Record, position: ReviewPosition) -> bool:
    return record.deals[position.deal].notes.get(str(position.move), "").endswith(STOOD_IN)


def _mistake(offer: OfferedGame, record: Record, position: ReviewPosition, translated: bool) -> Mistake | None:
    game = offer.game
    swing = game.scoring(record.rules).deal_swing
    if position.loss < MISTAKE * swing:
        return None
    presenter = game.presenter(record.rules, translated)
    view = msgspec.convert(position.view, game.view_type)
    played, better = (
        move_option(presenter, view, game.move_type.parse(text)) for text in (position.played, position.better)
    )
    reason = split_note(game, presenter, view, position.note)
    return Mistake(
        position.deal, position.move, position.loss, position.loss >= BLUNDER * swing, played, better, reason
    )
