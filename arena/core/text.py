"""Helpers that word messages, and make a user's or a bot's text safe to show."""

import codecs
import difflib
import json
import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from itertools import zip_longest
from os import PathLike
from typing import Any

_JOINERS = "\u200c\u200d"  # These are invisible, but part of ordinary words and emoji.
_UNSAFE_CATEGORIES = frozenset({"Cc", "Cf", "Cs", "Zl", "Zp"})
_RAW_CONTROLS = re.compile("[\x7f-\x9f\u2028-\u202e\u2066-\u2069]")
_PLAIN_SIGNS = {
    **dict(zip("♠♦♥♣✓✗△−‘’“”·×", "SDHC+x^-''\"\"-x", strict=True)),
    **dict(zip("≥≤±…đĐ", (">=", "<=", "+-", "...", "dj", "Dj"), strict=True)),
}

NEAREST = "arena-nearest"
"""A codec error handler that replaces a character by the nearest ASCII, or else by an escape."""


def _nearest(error: Any) -> tuple[str, int]:
    char = error.object[error.start]
    bare = "".join(part for part in unicodedata.normalize("NFD", char) if not unicodedata.combining(part))
    return _PLAIN_SIGNS.get(char, bare if bare.isascii() else ascii(char)[1:-1]), error.start + 1


codecs.register_error(NEAREST, _nearest)


def printable(text: str) -> str:
    """Return the text as one line in which control characters are escaped, so that a terminal does not obey them."""
    if text.isprintable():
        return text
    return "".join(
        ascii(char)[1:-1] if unicodedata.category(char) in _UNSAFE_CATEGORIES and char not in _JOINERS else char
        for char in text
    )


def printable_lines(text: str) -> str:
    return "\n".join(printable(line.removesuffix("\r").expandtabs(4)) for line in text.split("\n"))


def shorten(text: str, limit: int = 60) -> str:
    return text if len(text) <= limit else text[: limit - 1] + "…"


def short_names(names: Sequence[str], limit: int) -> list[str]:
    """Shorten names in the middle, keeping an ending such as `@2`. Names that would collide keep what differs."""
    tail = limit // 3
    head = limit - tail - 1
    short = {name: name if len(name) <= limit else f"{name[:head]}…{name[-tail:]}" for name in names}
    for label, count in Counter(short.values()).items():
        if count > 1:
            colliding = [name for name in names if short[name] == label]
            prefix_length = next(at for at, chars in enumerate(zip_longest(*colliding)) if len(set(chars)) > 1)
            endings = short_names([name[prefix_length:] for name in colliding], max(limit - 5, 4))
            short |= {name: f"{name[:4]}…{ending}" for name, ending in zip(colliding, endings, strict=True)}
    return [short[name] for name in names]


def quoted(value: object) -> str:
    return f"'{printable(shorten(str(value)))}'"


def counted(number: int, noun: str) -> str:
    """Return a number with its noun, such as `1 match` or `2,000 matches`."""
    if number != 1:
        noun += "es" if noun.endswith("ch") else "s"
    return f"{number:,} {noun}"


def duration(seconds: float) -> str:
    """Return a time in words, roughly, as in `about 3 hours`."""
    for unit, length in (("day", 86_400), ("hour", 3600)):
        if seconds >= 2 * length:
            return f"about {counted(round(seconds / length), unit)}"
    return f"about {counted(round(seconds / 60), 'minute')}" if seconds >= 60 else "less than a minute"


def listed(words: Iterable[str], most: int = 20) -> str:
    """Join words as `a, b and c`, with a count in place of all that come after the first `most`."""
    shown = list(words)
    if len(shown) > most:
        shown[most:] = [f"{len(shown) - most:,} more"]
    return " and ".join(filter(None, [", ".join(shown[:-1]), *shown[-1:]]))


def path_text(path: PathLike[str] | str) -> str:
    """Return a path as text that JSON can hold, even if its name is not UTF-8."""
    return str(path).encode(errors="replace").decode()


def typed(value: object) -> str:
    """Return an option's value as it would be typed."""
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)


def assigned(options: Mapping[str, object]) -> str:
    """Return options as `risk=4 style=bold`."""
    return " ".join(f"{name}={typed(value)}" for name, value in options.items())


def did_you_mean(word: str, choices: Iterable[str]) -> str:
    """Return "Did you mean …?" with the choice closest to a misspelt word, or "" if none is close."""
    nearest = difflib.get_close_matches(word.lower()[:100], list(choices), n=1)
    return f"Did you mean '{nearest[0]}'?" if nearest else ""


def suggestion(word: str, choices: Iterable[str]) -> str:
    """Return the sentence that follows "unknown word": it names the nearest choice, or else all of them."""
    known = list(choices)
    return did_you_mean(word, known) or f"The choices are {listed(known)}."


def json_for_terminal(encoded: bytes) -> bytes:
    """Escape the control characters that JSON allows raw and a terminal would obey. The value stays the same."""
    if encoded.isascii() and b"\x7f" not in encoded:
        return encoded
    return _RAW_CONTROLS.sub(lambda found: f"\\u{ord(found[0]):04x}", encoded.decode()).encode()
