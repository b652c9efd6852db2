"""A line that a bot wrote becomes a reply here, and a reply becomes a move or a failure."""

import json
from collections.abc import Sequence
from contextlib import suppress
from operator import attrgetter
from typing import NamedTuple

import msgspec

from arena.core.protocol import MAX_NOTE_CHARS, Reply
from arena.core.text import shorten
from arena.games.rules import Game
from arena.referee.failures import Cause, Failure, excerpt

LONGEST_MOVE = 1000

_decode_reply = msgspec.json.Decoder(Reply).decode
_id_of = attrgetter("id")


class Repeat(NamedTuple):
    """A repeat is a second answer to a request."""

    place: int
    """The request has this place in the exchange; -1 is the last one of the exchange before."""
    line: bytes

    @property
    def failure(self) -> Failure:
        return Failure(Cause.ANSWERED_TWICE, "answered twice", excerpt(self.line))


class Answers(msgspec.Struct):
    """Answers are the replies to the first requests of an exchange, and the reason why there are no more."""

    replies: list[Reply] = []
    lines: list[bytes] = []
    seconds: list[float] = []
    repeats: list[Repeat] = []
    failure: Failure | None = None

    @property
    def first_failure(self) -> Failure | None:
        """The first failure is what went wrong with the exchange itself, whatever moves the replies hold."""
        return self.failure or next((repeat.failure for repeat in self.repeats), None)


class Chosen(NamedTuple):
    """A bot has chosen the move at this place in `legal`."""

    choice: int
    note: str


def parse_reply(line: bytes) -> Reply | None:
    """Return the reply on a line of a bot's stdout, or None if the line is only for the log."""
    try:
        return _decode_reply(line)
    except (msgspec.DecodeError, ValueError, RecursionError):
        return _parse_untidy(line) if b'"id"' in line else None


def parse_replies(lines: list[bytes], awaited: range) -> list[Reply]:
    """Return the replies if all these lines are tidy and have the first awaited ids, as is usual."""
    try:
        replies = list(map(_decode_reply, lines))
    except (msgspec.DecodeError, ValueError, RecursionError):
        return []
    return replies if list(map(_id_of, replies)) == list(awaited[: len(lines)]) else []


def read_move(game: Game, legal: Sequence[str], move: object, line: bytes) -> int | Failure:
    """Return the place in `legal` of a reply's `move`, or the failure that the reply on this line is."""
    try:
        return legal.index(move)
    except ValueError:
        return _read_untidy_move(game, legal, move, line)


def _read_untidy_move(game: Game, legal: Sequence[str], move: object, line: bytes) -> int | Failure:
    if move is None:
        return Failure(Cause.NO_MOVE, "replied without a move", excerpt(line))
    if isinstance(move, str):
        with suppress(ValueError):
            return legal.index(game.move_type.parse(move[:LONGEST_MOVE]).text)
    shown = shorten(ascii(move)) if isinstance(move, str | int) else "its move"
    return Failure(Cause.ILLEGAL_MOVE, f"{shown} is not a legal move", excerpt(line))


def read_last_move(game: Game, legal: Sequence[str], answers: Answers) -> Chosen | Failure:
    """Judge a whole exchange whose last request is the only one for a move."""
    if failure := answers.first_failure:
        return failure
    choice = read_move(game, legal, answers.replies[-1].move, answers.lines[-1])
    return choice if isinstance(choice, Failure) else Chosen(choice, clean_note(answers.replies[-1].note))


def clean_note(note: object) -> str:
    """Return a reply's note as it is kept: text, cut to its limit, without halves of surrogate pairs."""
    text = str(note) if isinstance(note, str | int | float) else ""
    return text[:MAX_NOTE_CHARS].encode(errors="replace").decode()


def _parse_untidy(line: bytes) -> Reply | None:
    """Forgive a BOM, and a NaN, a raw tab or bytes that are not UTF-8 somewhere in a reply."""
    try:
        fields = json.loads(line.decode(errors="replace").lstrip("\ufeff"), strict=False)
    except (ValueError, RecursionError):
        return None
    if not isinstance(fields, dict) or "id" not in fields:
        return None
    return Reply(*(fields.get(name) for name in Reply.__struct_fields__))
