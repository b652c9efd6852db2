"""Turn command-line arguments and Python values into config nodes, so that all are read and checked alike."""

import math
import os
from collections.abc import Mapping, Sequence
from numbers import Integral, Real
from pathlib import Path

from arena.core.arguments import unboxed
from arena.core.errors import InputError
from arena.core.text import printable, quoted, shorten
from arena.referee.setup import Bot
from arena.tournament.config.bots import BotReader
from arena.tournament.config.document import MAX_DEPTH, Node, Warn


def word(argument: str, value: object) -> Node:
    """Return a scalar node with this value as its text. Errors name the `argument` as their location."""
    text = str(value)
    if any("\udc80" <= char <= "\udcff" for char in text):
        raise InputError(f"{argument}: {quoted(text)} is not UTF-8")
    return Node(argument, 0, text, plain=True)


def words(argument: str, items: Sequence[object]) -> Node:
    return Node(argument, 0, items=[item if isinstance(item, Node) else word(argument, item) for item in items])


def mapping(argument: str, fields: Mapping[str, object]) -> Node:
    """Return a mapping node of the fields that are not None. An error in a plain value names the flag of its key."""
    pairs = [
        (word(argument, key), value if isinstance(value, Node) else word(f"--{key.replace('_', '-')}", value))
        for key, value in fields.items()
        if value is not None
    ]
    return Node(argument, 0, pairs=pairs)


def from_python(place: str, value: object, depth: int = 0) -> Node:
    """Turn a dictionary, a list or a plain value into nodes. An error names its place as in `config['bots'][1]`."""
    node = Node(place, 0)
    if isinstance(value, Node):
        return value
    value = unboxed(value)
    if isinstance(value, str | os.PathLike):
        node = word(place, os.fsdecode(value))
        node.plain = False  # A string stays text, even if it reads as a number.
    elif value is None or isinstance(value, bool):
        node = word(place, "null" if value is None else value)
    elif isinstance(value, Integral) or (isinstance(value, Real) and math.isfinite(value)):
        node = word(place, value)
    elif depth == MAX_DEPTH:
        raise Node(shorten(place), 0).error(f"nested deeper than the limit of {MAX_DEPTH} levels")
    elif isinstance(value, Mapping):
        node.pairs = [
            (from_python(place, key, depth + 1), from_python(f"{place}[{quoted(key)}]", item, depth + 1))
            for key, item in value.items()
        ]
    elif isinstance(value, list | tuple):
        node.items = [from_python(f"{place}[{at}]", item, depth + 1) for at, item in enumerate(value)]
    else:
        raise node.error(f"{quoted(value)} is not text, a finite number, a switch, a list or a dictionary")
    return node


def assignments(flag: str, given: Sequence[str]) -> Node:
    """Return a mapping node from the values of a repeated flag such as `--rule players=3`."""
    pairs = []
    for text in given:
        key, sign, value = text.partition("=")
        place = f"{flag} {printable(shorten(text))}"
        if not sign or not key.strip() or not value.strip():
            raise InputError(f"{place}: write it as KEY=VALUE")
        pairs.append((word(place, key.strip()), word(place, value.strip())))
    return Node(flag, 0, pairs=pairs)


def named_bot(
    argument: str, use: str, game: str | None, warn: Warn, options: Node | None = None, sandbox: bool | None = None
) -> Bot:
    """Return the bot that `use` names, as a config's `use` would. A path is relative to the current folder."""
    entry = mapping(argument, {"use": word(argument, use), "options": options})
    return BotReader(Path.cwd(), "", game, sandbox, warn).read_one(entry)
