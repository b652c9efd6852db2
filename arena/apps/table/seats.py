"""The seats of a room, and the people in them. A person may be at the table, away from it, or idle."""

import asyncio
import hashlib
import unicodedata
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import chain, count
from time import monotonic
from typing import Literal, NamedTuple

from arena.apps.play.saved import Player
from arena.apps.table.saved_room import SavedRoom
from arena.apps.webserver.errors import RequestError

MAX_NAME_CHARS = 20
CLAIM_SECONDS = 120


def hashed(text: str) -> str:
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()


def clean_name(typed: str) -> str:
    printable = "".join(char for char in " ".join(typed.split()) if char.isprintable())
    return unicodedata.normalize("NFC", printable)[:MAX_NAME_CHARS].strip() or "Guest"


def _numbered(name: str, taken: Collection[str]) -> str:
    """Return a name, with the lowest number after it that makes it differ from those taken."""
    return next(each for each in chain([name], (f"{name} {number}" for number in count(2))) if each not in taken)


class News(NamedTuple):
    """A notice to the table that a computer stands in for a person, or that they are back after `missed_moves`."""

    kind: Literal["stands_in", "returned"]
    missed_moves: int
    at: float


class Claim(NamedTuple):
    """Another browser's request for a person's seat, which somebody at the table must answer."""

    token_hash: str
    at: float


@dataclass(eq=False)
class Person:
    """Somebody who holds a seat. Times are those of the monotonic clock."""

    token_hash: str
    connections: list[asyncio.Event] = field(default_factory=list)
    """An event for each open connection, which is set whenever there is something new to send."""
    left_at: float = field(default_factory=monotonic)
    present_at: float = 0.0
    """When the person last showed that they are not idle."""
    ready_at: float | None = None
    """When the person asked for the next deal, or for a rematch."""
    hurried_at: float | None = None
    """When somebody else asked to go on without the person."""
    has_stand_in: bool = False
    """Whether a computer plays for the person."""
    missed_moves: int = 0
    """The moves that the stand-in has made so far."""
    idle: bool = False
    """Whether the person was connected when the computer took over. If so, only an action shows that they are back."""
    news: News | None = None
    has_left: bool = False
    """Whether the person has gone from a finished match, and so gives the seat up at a rematch."""
    claim: Claim | None = None

    @property
    def open_claim(self) -> Claim | None:
        return self.claim if self.claim and self.claim.at + CLAIM_SECONDS > monotonic() else None

    @property
    def active(self) -> bool:
        return bool(self.connections) and not self.idle

    def awaited_until(self, grace: float) -> float | None:
        """Return when the others may go on without this person, or None if they must wait."""
        if self.has_stand_in or self.has_left:
            return 0.0
        deadlines = []
        if self.hurried_at is not None:
            deadlines.append(self.hurried_at + grace / 2)
        if not self.connections:
            deadlines.append(self.left_at + grace)
        return min(deadlines, default=None)

    def start_stand_in(self) -> None:
        if not self.has_stand_in:
            self.has_stand_in = True
            self.idle = bool(self.connections)
            self.hurried_at = None
            self.news = News("stands_in", 0, monotonic())

    def mark_present(self) -> None:
        if self.has_stand_in:
            self.news = News("returned", self.missed_moves, monotonic())
        self.present_at = monotonic()
        self.hurried_at = None
        self.has_stand_in = False
        self.has_left = False
        self.idle = False
        self.missed_moves = 0


class Seats:
    """Who holds each seat. It keeps the saved room's players, tokens and host in step."""

    def __init__(self, stored: SavedRoom, computers: Sequence[Player]) -> None:
        self._kept = stored
        self._computers = computers
        self.players = stored.match.players
        self.holders = [Person(token, has_left=token in stored.left) if token else None for token in stored.tokens]
        if stored.started:
            self.tell_apart()

    def __iter__(self) -> Iterator[Person]:
        return filter(None, self.holders)

    @property
    def host(self) -> Person | None:
        return self.holders[self._kept.host]

    def find(self, token: str) -> Person | None:
        return next((person for person in self if person.token_hash == hashed(token)), None)

    def at(self, seat: int) -> Person:
        if seat not in range(len(self.holders)) or not (person := self.holders[seat]):
            raise RequestError("taken", status=409)
        return person

    def seat_of(self, person: Person) -> int:
        if person not in self.holders:
            raise RequestError("no_seat")
        return self.holders.index(person)

    def take(self, token: str, name: str, seat: int | None) -> None:
        seat = self._free_seat(seat)
        self._put(seat, Person(hashed(token)), Player(self._unused(name, seat)))

    def rename(self, person: Person, name: str) -> None:
        seat = self.seat_of(person)
        self.players[seat] = Player(self._unused(name, seat))

    def hand_over(self, person: Person, token_hash: str, by_holder: bool) -> None:
        """Give a person's seat to another browser. Unless they did so themselves, they may take it back."""
        old = person.token_hash
        displaced = self._kept.displaced | ({} if by_holder else {old: old})
        self._kept.displaced = {
            earlier: token_hash if holder == old else holder
            for earlier, holder in displaced.items()
            if earlier != token_hash
        }
        person.token_hash = token_hash
        self._kept.tokens[self.seat_of(person)] = token_hash

    def leave(self, person: Person) -> None:
        seated = [player.bot for player in self.players]
        unseated = [computer for computer in self._computers if computer.bot not in seated]
        self._put(self.seat_of(person), None, [*unseated, *self._computers][0])

    def tell_apart(self) -> None:
        """Number the players who share a name. It is done once, so that a name stays with its player in any seat."""
        taken = set[str]()
        for seat in sorted(range(len(self.players)), key=lambda seat: self.holders[seat] is None):
            player = self.players[seat]
            if player.name in taken:
                self.players[seat] = Player(_numbered(player.name, {each.name for each in self.players}), player.bot)
            taken.add(self.players[seat].name)

    def change(self, person: Person, seat: int) -> None:
        order = list(range(len(self.holders)))
        own = self.seat_of(person)
        seat = self._free_seat(seat)
        order[own] = seat
        order[seat] = own
        self._arrange(order)

    def rotate(self) -> None:
        """Move everybody one seat down, so that the first deal passes to the next player."""
        self._arrange([*range(1, len(self.holders)), 0])

    def _unused(self, name: str, seat: int) -> str:
        others = (other for other, holder in enumerate(self.holders) if holder and other != seat)
        return _numbered(name, {self.players[other].name for other in others})

    def _free_seat(self, seat: int | None) -> int:
        """Return `seat` if it is free, or the first free one if it is None."""
        free = [place for place, holder in enumerate(self.holders) if holder is None and seat in (None, place)]
        if not free:
            raise RequestError("taken", status=409)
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
