"""Parse a line that a bot wrote into a reply, and a reply into a move or a failure."""

import json
from collections.abc import Sequence
from contextlib import suppress
from itertools import islice
from typing import NamedTuple

import msgspec

from arena.core.protocol import MAX_NOTE_CHARS, MAX_STAT, MAX_STAT_NAME_CHARS, MAX_STATS, Reply
from arena.core.text import shorten
from arena.games.rules import Game
from arena.referee.failures import Cause, Failure, excerpt

MAX_MOVE_CHARS = 1000

parse_strictly = msgspec.json.Decoder(Reply).decode
STRICT_ERRORS = msgspec.DecodeError, ValueError, RecursionError
"""What `parse_strictly` raises for a line that is not a reply in strict JSON."""


class DuplicateReply(NamedTuple):
    """A second answer to a request."""

    place: int
    """The request's index in the exchange. -1 means the last request of the previous exchange."""
    line: bytes

    @property
    def failure(self) -> Failure:
        return Failure(Cause.ANSWERED_TWICE, "answered twice", excerpt(self.line))


class Answers(msgspec.Struct):
    """The replies to the first requests of an exchange, and the reason why there are no more."""

    replies: list[Reply] = []
    lines: list[bytes] = []
    seconds: list[float] = []
    """The time that each reply is charged with, which leaves out the waits for a core."""
    repeats: list[DuplicateReply] = []
    failure: Failure | None = None
    wall_seconds: float = 0.0
    """The wall time of the whole exchange."""

    @property
    def first_failure(self) -> Failure | None:
        """What went wrong with the exchange itself, whatever moves the replies hold."""
        return self.failure or next((repeat.failure for repeat in self.repeats), None)


class ChosenMove(NamedTuple):
    """A bot's move, as its index in `legal`."""

    choice: int
    note: str


def parse_reply(line: bytes) -> Reply | None:
    """Return the reply on a line of a bot's stdout, or None if the line is only for the log."""
    try:
        return parse_strictly(line)
    except STRICT_ERRORS:
        return _parse_leniently(line) if b'"id"' in line else None


def read_move(game: Game, legal: Sequence[str], move: object, line: bytes) -> int | Failure:
    """Return the index in `legal` of a reply's `move`, or a failure that quotes its `line`."""
    try:
        return legal.index(move)
    except ValueError:
        return _read_move_leniently(game, legal, move, line)


def _read_move_leniently(game: Game, legal: Sequence[str], move: object, line: bytes) -> int | Failure:
    if move is None:
        return Failure(Cause.NO_MOVE, "replied without a move", excerpt(line))
    if isinstance(move, str):
        with suppress(ValueError):
            return legal.index(game.move_type.parse(move[:MAX_MOVE_CHARS]).text)
    shown = shorten(ascii(move)) if isinstance(move, str | int) else "its move"
    return Failure(Cause.ILLEGAL_MOVE, f"{shown} is not a legal move", excerpt(line))


def read_last_move(game: Game, legal: Sequence[str], answers: Answers) -> ChosenMove | Failure:
    """Return the move or the failure of a whole exchange, in which only the last request asks for a move."""
    if failure := answers.first_failure:
        return failure
    choice = read_move(game, legal, answers.replies[-1].move, answers.lines[-1])
    return choice if isinstance(choice, Failure) else ChosenMove(choice, clean_note(answers.replies[-1].note))


def clean_note(note: object) -> str:
    """Return a reply's note as it is kept: text, cut to its limit, without halves of surrogate pairs."""
    text = str(note) if isinstance(note, str | int | float) else ""
    return text[:MAX_NOTE_CHARS].encode(errors="replace").decode()


def clean_stats(stats: object) -> dict[str, float]:
    """Return a reply's stats as they are kept: its first few entries, if they are numbers of a sane size."""
    entries = islice(stats.items(), MAX_STATS) if isinstance(stats, dict) else ()
    return {
        clean_note(name)[:MAX_STAT_NAME_CHARS]: float(value)
        for name, value in entries
        if name and isinstance(value, int | float) and abs(value) <= MAX_STAT
    }


def _parse_leniently(line: bytes) -> Reply | None:
    """Parse a reply that has a BOM, a NaN, a raw tab or bytes that are not UTF-8."""
    try:
        fields = json.loads(line.decode(errors="replace").lstrip("\ufeff"), strict=False)
    except (ValueError, RecursionError):
        return None
    if not isinstance(fields, dict) or "id" not in fields:
        return None
    return Reply(*(fields.get(name) for name in Reply.__struct_fields__))
