"""Read a node as a number, a switch, a command or a section."""

import math
import re
import shlex
from collections.abc import Callable, Collection
from decimal import Decimal
from typing import Any

from arena.core.text import quoted, suggestion
from arena.games.registry import BUNDLED, find_game, game_names
from arena.games.rules import Game
from arena.tournament.config.document import Node

_SWITCHES = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}
_NUMBER = re.compile(r"[-+]?(\d+(_\d+)*(\.\d*)?|\.\d+)([eE][-+]?\d{1,3})?", re.ASCII)
_GROUPED = re.compile(r"[1-9]\d{0,2}([, ]\d{3})+", re.ASCII)
_DOTTED = re.compile(r"[1-9]\d{0,2}\.\d{3}", re.ASCII)
_MAX_NUMBER_CHARS = 100


def keyword(text: str) -> str:
    """Normalise a key, so that `Time-MS` becomes `time_ms`."""
    return re.sub(r"[-\s]+", "_", text.strip().lower())


def section(
    node: Node, what: str, keys: Collection[str], misplaced: Callable[[str], str | None] = lambda key: None
) -> dict[str, Node]:
    """Return a mapping's values by key, without the empty ones. `misplaced` explains a key that belongs elsewhere."""
    if node.pairs is None and not node.empty and node.items != []:
        hint = " Is a space missing after the colon?" if re.search(r"\w:\S", node.text or "") else ""
        raise node.error(f"{what} must be a mapping of `key: value` lines, not {_described(node)}.{hint}")
    found = {}
    for name, (key, value) in node.entries(keyword).items():
        if name.startswith("x_"):
            continue  # Such a key is a place to define anchors.
        if name not in keys:
            hint = misplaced(name) or ("Is a space missing after the colon?" if ":" in name else "")
            raise key.error(f"unknown key {quoted(key.text)} in {what}. {hint or suggestion(name, keys)}")
        if not value.empty or (name == "name" and value.text):  # Somebody may be called `null`.
            found[name] = value
    return found


def text(node: Node, what: str) -> str:
    if node.text is None or not node.text.strip():
        raise node.error(f"{what} must be a word or some text, not {_described(node)}")
    if "\0" in node.text:
        raise node.error(f"{what} holds a NUL character")
    return node.text.strip()


def parse_whole(word: str) -> int | None:
    """Read `10000`, `10_000`, `10,000` or `1e4`. Return None for `10.000`, which people read in two ways."""
    word = word.strip()
    if _GROUPED.fullmatch(word):
        word = re.sub("[, ]", "", word)
    if len(word) > _MAX_NUMBER_CHARS or not _NUMBER.fullmatch(word) or _DOTTED.fullmatch(word):
        return None
    number = Decimal(word)
    return int(number) if number == number.to_integral_value() else None


def span(allowed: range) -> str:
    """Describe a range of integers for a message."""
    top = f"2^{allowed.stop.bit_length() - 1} - 1" if allowed.stop > 1 << 64 else f"{allowed[-1]:,}"
    return f"a whole number from {allowed[0]:,} to {top}"


def whole(node: Node, what: str, allowed: range, alternative: str = "") -> int:
    """Read an integer within a range. `alternative` names any other accepted value, for the error."""
    number = parse_whole(node.text or "")
    if number is None or number not in allowed:
        digits = re.fullmatch(r"(\d{1,9})\s*(ms|mb|mib)|(\d{1,3})\.(\d{3})", (node.text or "").lower())
        hint = f". Did you mean {digits[1] or digits[3] + digits[4]}?" if digits else ""
        raise node.error(f"{what} must be {alternative}{span(allowed)}, not {_described(node)}{hint}")
    return number


def real(node: Node, what: str) -> float:
    """Read a number such as `0.05` or `5%`."""
    word = (node.text or "").strip().replace("−", "-")
    digits = word.removesuffix("%").strip()
    if len(word) > _MAX_NUMBER_CHARS or not _NUMBER.fullmatch(digits) or not math.isfinite(float(digits)):
        raise node.error(f"{what} must be a number, such as 5 or 0.05, not {_described(node)}")
    return float(digits) / (100 if word.endswith("%") else 1)


def switch(node: Node, what: str) -> bool:
    word = (node.text or "").strip().lower()
    word = {"1": "true", "0": "false"}.get(word, word)
    if word not in _SWITCHES:
        hint = suggestion(word, ["true", "false"])
        raise node.error(f"{what} must be true or false, not {_described(node)}. {hint}")
    return _SWITCHES[word]


def choice(node: Node, what: str, choices: Collection[str]) -> str:
    word = keyword(text(node, what))
    for known in choices:
        if keyword(known).replace("_", "") == word.replace("_", ""):
            return known
    raise node.error(f"unknown {what} {quoted(node.text)}. {suggestion(word, choices)}")


def game(node: Node) -> Game:
    word = keyword(text(node, "game"))
    return find_game(word if word in BUNDLED else choice(node, "game", game_names()))


def overridden(written: Node | None, given: Node) -> Node:
    """Return the given node in place of the written one, or both merged if they are mappings, such as the rules."""
    if written is None or written.pairs is None or given.pairs is None:
        return given
    return Node(given.path, given.line, pairs=given.pairs, merged=[*given.merged, written])


def one_or_more(node: Node) -> list[Node]:
    return [node] if node.items is None else [item for item in node.items if not item.empty or item.text]


def command(node: Node, what: str) -> tuple[str, ...]:
    """Read a command from a list of words, or from text that is split as a shell would split it. No shell runs it."""
    if node.items is not None:
        words = [item.text if item.text == "" else text(item, f"a word of {what}") for item in node.items]
    else:
        try:
            words = shlex.split(text(node, what))
        except ValueError as error:
            raise node.error(f"{what} cannot be split into words: {str(error).lower()}") from None
    if not words or not words[0]:
        raise node.error(f"{what} names no program")
    return tuple(words)


def free(node: Node) -> Any:
    """Read a value with no schema, such as a bot's option, as JSON will carry it. A quoted value stays text."""
    if node.items is not None:
        return [free(item) for item in node.items]
    if node.text is None:
        return {name: free(value) for name, (_, value) in node.entries().items()}
    if node.empty:
        return None
    if not node.plain:
        return node.text
    word = node.text.lower()
    if len(word) > _MAX_NUMBER_CHARS or not _NUMBER.fullmatch(word) or not math.isfinite(float(word)):
        return _SWITCHES.get(word, node.text)
    is_float = "." in word or ("e" in word and abs(float(word)) > 2**53)
    integer = None if is_float else parse_whole(word)
    return float(word) if integer is None else integer


def _described(node: Node) -> str:
    if node.text is not None:
        return quoted(node.text) if node.text else "nothing"
    return "a list" if node.items is not None else "a mapping"
