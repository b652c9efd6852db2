"""The seats of a room are held by people or computers. A person may be at the table, away from it, or idle."""

import asyncio
import hashlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from time import monotonic
from typing import Literal, NamedTuple

from arena.apps.play.saved import Player
from arena.apps.table.guards import Refused
from arena.apps.table.saved_room import SavedRoom


def hashed(text: str) -> str:
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()


class News(NamedTuple):
    """The table is told when a computer stands in, and when the person returns after so many `missed` moves."""

    kind: Literal["stands_in", "returned"]
    missed: int
    at: float


@dataclass(eq=False)
class Person:
    token_hash: str
    watchers: list[asyncio.Event] = field(default_factory=list)
    """Each connection has an event, which is set whenever there is something new to send."""
    left_at: float = field(default_factory=monotonic)
    answered_at: float = 0.0
    """The person last showed at this time that they are not idle."""
    ready_at: float | None = None
    """The person has asked for the next deal, or for a rematch."""
    hurried_at: float | None = None
    """Somebody else has asked to go on without the person."""
    covered: bool = False
    """A computer plays for the person, and has made `missed` moves so far."""
    missed: int = 0
    idle: bool = False
    """The person was connected when the computer took over, so only an answer shows that they are back."""
    news: News | None = None

    @property
    def active(self) -> bool:
        return bool(self.watchers) and not self.idle

    def awaited_until(self, grace: float) -> float | None:
        """Return when the others may go on without this person, or None if they must wait."""
        if self.covered:
            return 0.0
        hurried = [] if self.hurried_at is None else [self.hurried_at + grace / 2]
        return min(hurried if self.watchers else [*hurried, self.left_at + grace], default=None)

    def cover(self) -> None:
        if not self.covered:
            self.covered = True
            self.idle = bool(self.watchers)
            self.hurried_at = None
            self.news = News("stands_in", 0, monotonic())

    def answer(self) -> None:
        if self.covered:
            self.news = News("returned", self.missed, monotonic())
        self.answered_at = monotonic()
        self.hurried_at = None
        self.covered = False
        self.idle = False
        self.missed = 0


class Seats:
    """The seats keep a saved room's players, tokens and host in step with the people."""

    def __init__(self, kept: SavedRoom, computers: Sequence[Player]) -> None:
        self._kept = kept
        self._computers = computers
        self.players = kept.match.players
        self.holders = [Person(token) if token else None for token in kept.tokens]

    def __iter__(self) -> Iterator[Person]:
        return filter(None, self.holders)

    @property
    def host(self) -> Person | None:
        return self.holders[self._kept.host]

    def find(self, token: str) -> Person | None:
        return next((person for person in self if person.token_hash == hashed(token)), None)

    def seat_of(self, person: Person) -> int:
        if person not in self.holders:
            raise Refused("no_seat")
        return self.holders.index(person)

    def take(self, token: str, name: str, seat: int | None) -> None:
        seat = self._free(seat)
        self._put(seat, Person(hashed(token)), Player(name))

    def leave(self, person: Person) -> None:
        unseated = [computer for computer in self._computers if computer not in self.players]
        self._put(self.seat_of(person), None, [*unseated, *self._computers][0])

    def change(self, person: Person, seat: int) -> None:
        order = list(range(len(self.holders)))
        own = self.seat_of(person)
        seat = self._free(seat)
        order[own] = seat
        order[seat] = own
        self._arrange(order)

    def rotate(self) -> None:
        """Move everybody one seat down, so that the first deal passes to the next player."""
        self._arrange([*range(1, len(self.holders)), 0])

    def _free(self, seat: int | None) -> int:
        free = [place for place, holder in enumerate(self.holders) if holder is None and seat in (None, place)]
        if not free:
            raise Refused("taken")
        return free[0]

    def _put(self, seat: int, person: Person | None, player: Player) -> None:
        self.holders[seat] = person
        self.players[seat] = player
        self._kept.tokens[seat] = person.token_hash if person else None
        if self.host is None:
            self._kept.host = next(map(self.seat_of, self), 0)

    def _arrange(self, order: list[int]) -> None:
        self.holders = [self.holders[seat] for seat in order]
        self.players[:] = [self.players[seat] for seat in order]
        self._kept.tokens = [self._kept.tokens[seat] for seat in order]
        self._kept.host = order.index(self._kept.host)
