"""The finished games of every room. They outlast their rooms, and a room's key leads to them."""

import re
import time
from contextlib import suppress
from pathlib import Path

import msgspec
from msgspec.structs import replace

from arena.apps.play import saved
from arena.apps.play.match import InteractiveMatch
from arena.apps.play.saved import Player, SavedGame
from arena.apps.table.options import OfferedGame
from arena.apps.table.seats import Seats
from arena.apps.webserver.errors import RequestError
from arena.core.errors import InputError
from arena.core.files import make_private
from arena.core.records import Record
from arena.games.rules import Rules

ROOM_KEY = "[0-9a-z]{1,32}"
STOOD_IN = " stood in"
"""The end of the note on each move that a computer made for a person."""


class FinishedGame(msgspec.Struct, kw_only=True):
    """A finished game, in format 1."""

    format: int = saved.FORMAT
    match: SavedGame
    tokens: list[str | None]
    """By seat, the hash of its person's token."""
    variant: str | None
    ended: float
    """The Unix time."""
    scores: list[int]
    ranks: list[int]

    def record(self) -> Record:
        return InteractiveMatch(self.match, "the finished game").record()


def finished_game(match: InteractiveMatch, seats: Seats, offer: OfferedGame, rules: Rules) -> FinishedGame:
    """Return a match that is over. A seat has its stand-in's name if its person was absent from all of it."""
    own_moves = {
        seat
        for deal in match.deals
        for number, (seat, _) in enumerate(deal.moves)
        if not deal.notes.get(number, "").endswith(STOOD_IN)
    }
    absent = {seats.seat_of(person) for person in seats if person.has_stand_in} - own_moves - match.forfeited
    stand_in = Player(offer.stand_in, offer.stand_in)
    players = [stand_in if seat in absent else player for seat, player in enumerate(match.players)]
    return FinishedGame(
        match=replace(match.saved(), players=players),
        tokens=[person.token_hash if person else None for person in seats.holders],
        variant=offer.variant_of(rules),
        ended=time.time(),
        scores=match.scores(),
        ranks=match.ranks(),
    )


class Archive:
    """A folder for each room, with a file for each of its games. A game's number counts the rematches before it."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        folder.mkdir(mode=0o700, exist_ok=True)  # The names in it are the rooms' keys.
        make_private(folder)

    def add(self, room: str, number: int, game: FinishedGame) -> None:
        saved.write(self.path(room, number), game)

    def find(self, room: str, number: int) -> FinishedGame:
        try:
            return saved.load(self.path(room, number), FinishedGame)
        except InputError:
            raise RequestError("no_game", status=404) from None

    def games_of(self, room: str) -> dict[int, FinishedGame]:
        """Return a room's games in order. A damaged file hides no other."""
        paths = self.path(room, 0).parent.glob("*.json")
        games = {}
        for number in sorted(int(path.stem) for path in paths if path.stem.isdecimal()):
            with suppress(RequestError):
                games[number] = self.find(room, number)
        return games

    def path(self, room: str, number: int, part: str = "") -> Path:
        """Return the file of a game, or of another `part` that is kept beside it."""
        if not re.fullmatch(ROOM_KEY, room):
            raise RequestError("no_room", status=404)
        return self._folder / room / f"{number}{part}.json"
