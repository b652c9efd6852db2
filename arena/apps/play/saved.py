"""Saved games, in format 1. They are written atomically, so that a crash cannot leave half a file."""

import os
import time
from pathlib import Path
from typing import TypeVar

import msgspec

from arena.core import records
from arena.core.errors import InputError
from arena.core.files import write_atomically
from arena.core.jsonfiles import read_objects, stated_format
from arena.core.text import json_for_terminal, shorten
from arena.games.rules import Rules

FORMAT = 1

SavedT = TypeVar("SavedT")


class Player(msgspec.Struct):
    name: str
    bot: str | None = None
    """The bot's bundled name or its path, or None for a person."""


class SavedGame(msgspec.Struct, kw_only=True):
    format: int = FORMAT
    game: str
    rules_version: int = 1
    rules: Rules
    seed: str
    players: list[Player]
    deals: list[list[tuple[str, str]]] = []
    """For each deal that has begun, every move with its note."""
    faults: list[records.Fault] = []
    sandbox: bool = False
    """Whether the game began with its bots confined. If so they stay confined."""


def load(path: Path, shape: type[SavedT]) -> SavedT:
    place, fields = next(read_objects(path, "saved game"))
    if (version := stated_format(fields)) > FORMAT:
        raise InputError(f"{path} has format {version}, newer than this arena's {FORMAT}. Upgrade arena to open it.")
    try:
        return msgspec.convert(fields, shape, strict=False)
    except (msgspec.ValidationError, UnicodeError) as error:
        raise InputError(f"{place}: not a saved game: {shorten(str(error).replace('$.', ''), 200)}") from None


def write(path: Path, value: msgspec.Struct) -> None:
    """Write a record or a game in play. The latter is kept private, since its seed gives every hand away."""
    text = json_for_terminal(msgspec.json.encode(value)) + b"\n"
    write_atomically(path, text, private=not isinstance(value, records.Record))


def new_name(game: str) -> str:
    return f"{game}-{time.strftime('%Y%m%d-%H%M%S')}-{os.urandom(2).hex()}"
