"""Read a file of pinned positions, and add to it. docs/formats.md describes format 1."""

import json
import os
import re
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

import msgspec

from arena.analysis.decisions import FIRST_ID, Decision
from arena.analysis.replay.positions import PositionLines
from arena.core import protocol
from arena.core.errors import InputError
from arena.core.files import write_atomically
from arena.core.text import listed, printable, quoted
from arena.core.textfiles import read_text
from arena.games.registry import find_game
from arena.games.rules import Game, Rules, RulesError
from arena.games.views import typed_view
from arena.referee.replies import read_move
from arena.tournament.config import values
from arena.tournament.config.document import Node, read_document
from arena.tournament.config.keys import RANGES
from arena.tournament.config.load import read_rules

FORMAT = 1
MAX_BYTES = 1 << 20
HEADER = f"""\
# Test a bot on these positions with `arena check BOT --positions FILE`.
# It must play one of the moves in `want`, and none of those in `avoid`.
format: {FORMAT}
positions:
"""
KEYS = ("name", "comment", "want", "avoid", "game", "rules_version", "rules", "request")
_NUMBERS = {
    "match": range(1 << 53),
    "deal": range(1 << 31),
    "seat": range(1 << 31),
    "seed": range(1 << 31),
    "time_ms": RANGES["time_ms"],
    "bank_ms": RANGES["bank_ms"],
}
"""The whole numbers of a request, with their ranges."""


class Pin(NamedTuple):
    name: str
    comment: str
    want: list[str]
    avoid: list[str]
    game: str
    rules: Rules
    request: protocol.Act[Any]
    line: int = 0
    """The line of the file on which it begins."""

    def accepts(self, move: str) -> bool:
        return move not in self.avoid and (move in self.want or not self.want)

    @property
    def identity(self) -> bytes:
        """Pins with equal identities put the same question, whichever run they came from."""
        return msgspec.json.encode([self.game, self.rules, self.request.seat, self.request.view], order="sorted")


def pin_of(decision: Decision, source: Path, want: Node, avoid: Node, comment: str) -> Pin:
    game = find_game(decision.record.game)
    wanted, avoided = _expectation(game, decision.request.legal, want, avoid, Node("", 0))
    name = f"{source}, {decision.place}"
    return Pin(name, comment.strip(), wanted, avoided, game.name, decision.rules, decision.request)


def read_pins(path: Path) -> list[Pin]:
    root = read_document(path, MAX_BYTES)
    if root.empty:
        return []
    if "positions" not in root.entries(values.keyword):
        raise root.error("this is not a file of positions, which has the keys `format` and `positions`")
    # A later format may have other keys, so the version comes first.
    _, stated = root.entries(values.keyword).get("format", (None, None))
    if stated and (version := values.whole(stated, "format", range(1, 1 << 31))) != FORMAT:
        raise stated.error(f"this arena does not know format {version} of positions. Upgrade arena to open it.")
    entries = values.section(root, "a file of positions", ("format", "positions")).get("positions")
    if entries is None or entries.empty:
        return []
    if entries.items is None:
        raise entries.error("positions must be a list, with a `- ` before each position")
    return [_read_pin(entry, number) for number, entry in enumerate(entries.items, 1)]


def existing_pins(path: Path) -> list[Pin]:
    """Return the pins of a file that is to be added to, and need not exist yet."""
    if not os.path.exists(path) and str(path) != "-":
        return []
    if not os.path.isfile(path):
        raise InputError(f"positions are pinned to a file, and {path} is not one")
    return read_pins(path)


def add_pins(path: Path, pins: Sequence[Pin]) -> list[Pin | None]:
    """Append the pins whose positions are new. Return for each the pin that the file had of it already, or None.

    The file is extended as text, so that its comments and layout stay.
    """
    before = existing_pins(path)
    known = {pin.identity: pin for pin in before}
    text = read_text(path, MAX_BYTES) if path.exists() else ""
    text += "\n" if text and not text.endswith("\n") else ""
    if not text or read_document(path, MAX_BYTES).empty:
        text += HEADER
    dash = re.search(r"^( *)-\s", text, re.MULTILINE)
    margin = dash[1] if dash else "  "
    found = []
    for pin in pins:
        found.append(known.get(pin.identity))
        if known.setdefault(pin.identity, pin) is pin:
            first, *rest = _lines(pin)
            text += f"\n{margin}- {first}\n" + "".join(f"{margin}  {line}\n" for line in rest)
    if added := found.count(None):
        _write(path, text.encode(), len(before) + added)
    return found


def _write(path: Path, content: bytes, count: int) -> None:
    """Replace the file, but only by text that reads back as `count` positions."""
    if len(content) > MAX_BYTES:
        raise InputError(f"{path} would pass the limit of {MAX_BYTES >> 10:,} KiB. Pin to another file")
    is_sound = False
    with tempfile.NamedTemporaryFile() as draft, suppress(InputError):
        draft.write(content)
        draft.flush()
        is_sound = len(read_pins(Path(draft.name))) == count
    if not is_sound:
        raise InputError(f"cannot add to {path}: it must end with the list `positions`, with a `- ` before each")
    try:
        write_atomically(path.resolve(), content)
    except OSError as error:
        raise InputError(f"cannot write {path}: {error.strerror}") from None


def _lines(pin: Pin) -> Iterator[str]:
    game = find_game(pin.game)
    request = pin.request
    shown = PositionLines(game, pin.rules, request.seat, request.view)
    yield f"name: {_string(pin.name)}"
    if pin.comment:
        yield f"comment: {_string(pin.comment)}"
    yield from (f"# {line.strip()}" for line in (shown.heading, *shown.cards()) if line)
    if pin.want:
        yield f"want: {json.dumps(pin.want)}"
    if pin.avoid:
        yield f"avoid: {json.dumps(pin.avoid)}"
    yield f"game: {game.name}"
    yield f"rules_version: {game.rules_version}"
    yield f"rules: {json.dumps(pin.rules)}"
    yield "request:"
    fields = msgspec.to_builtins(request)
    yield from (f"  {key}: {json.dumps(fields[key])}" for key in ("legal", *_NUMBERS, "view") if key in fields)


def _string(text: str) -> str:
    """Quote a text for YAML, in which a JSON string is valid. Letters of any script stay readable."""
    line = json.dumps(printable(text), ensure_ascii=False)
    return "".join(char if char.isprintable() else ascii(char)[1:-1] for char in line)


def _read_pin(node: Node, number: int) -> Pin:
    fields = _section(node, "a position", KEYS, required=("game", "request"))
    game = values.game(fields["game"])
    if version := fields.get("rules_version"):
        try:
            game.stored_rules({}, values.whole(version, "rules_version", range(1, 1 << 31)))
        except RulesError as error:
            raise version.error(str(error)) from None
    rules = read_rules(game, fields.get("rules"))
    request = _read_request(game, rules, fields["request"])
    want, avoid = _expectation(game, request.legal, fields.get("want"), fields.get("avoid"), node)
    name = values.text(fields["name"], "name") if "name" in fields else f"position {number}"
    comment = values.text(fields["comment"], "comment") if "comment" in fields else ""
    return Pin(name, comment, want, avoid, game.name, rules, request, node.line)


def _read_request(game: Game, rules: Rules, node: Node) -> protocol.Act[Any]:
    keys = (*_NUMBERS, "view", "legal")
    fields = _section(node, "a request", keys, required=[key for key in keys if key != "bank_ms"])
    ranges = _NUMBERS | {"seat": range(len(game.sides(rules)))}
    numbers = {key: values.whole(fields[key], key, allowed) for key, allowed in ranges.items() if key in fields}
    view = values.free(fields["view"])
    try:
        typed_view(game, view)
    except ValueError as error:
        raise fields["view"].error(str(error)) from None
    legal = []
    for item in values.one_or_more(fields["legal"]):
        text = values.text(item, "a move")
        try:
            legal.append(game.move_type.parse(text).text)
        except ValueError:
            raise item.error(f"{quoted(text)} is not a move of {game.name}") from None
    if len(legal) < 2 or len(set(legal)) < len(legal):
        raise fields["legal"].error("legal must list at least two moves, each once")
    return protocol.Act(id=FIRST_ID, view=view, legal=legal, **numbers)


def _section(node: Node, what: str, keys: Sequence[str], required: Sequence[str]) -> dict[str, Node]:
    fields = values.section(node, what, keys)
    if missing := [f"`{key}`" for key in required if key not in fields]:
        raise node.error(f"{what} needs {listed(missing)}")
    return fields


def _expectation(
    game: Game, legal: Sequence[str], want: Node | None, avoid: Node | None, place: Node
) -> tuple[list[str], list[str]]:
    """Return the moves to want and to avoid, as `legal` spells them. Refuse what no bot could pass."""
    wanted = _moves(game, legal, want)
    avoided = _moves(game, legal, avoid)
    if not wanted and not avoided:
        raise place.error(f"a position needs a move to want or to avoid. The legal moves are {listed(legal, 100)}")
    if both := [move for move in wanted if move in avoided]:
        raise place.error(f"{both[0]} is both wanted and avoided")
    if len(avoided) == len(legal):
        raise place.error("every legal move is avoided, so no bot could pass")
    return wanted, avoided


def _moves(game: Game, legal: Sequence[str], node: Node | None) -> list[str]:
    moves = []
    for item in values.one_or_more(node) if node and not node.empty else ():
        text = values.text(item, "a move")
        choice = read_move(game, legal, text, b"")
        if not isinstance(choice, int):
            raise item.error(f"{quoted(text)} is not legal in this position. The legal moves are {listed(legal, 100)}")
        moves.append(legal[choice])
    return list(dict.fromkeys(moves))
