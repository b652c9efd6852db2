"""Messages are worded with these functions, which also make a user's or a bot's text safe to show."""

import codecs
import difflib
import json
import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from itertools import zip_longest
from typing import Any

_JOINERS = "\u200c\u200d"  # These are invisible, but part of ordinary words and emoji.
_UNSAFE_CATEGORIES = frozenset({"Cc", "Cf", "Cs", "Zl", "Zp"})
_RAW_CONTROLS = re.compile("[\x7f-\x9f\u2028-\u202e\u2066-\u2069]")
_PLAIN_SIGNS = {
    **dict(zip("♠♦♥♣✓✗△−‘’“”·×", "SDHC+x^-''\"\"-x", strict=True)),
    **dict(zip("≥≤±…đĐ", (">=", "<=", "+-", "...", "dj", "Dj"), strict=True)),
}

NEAREST = "arena-nearest"
"""With these `errors`, an encoding that lacks a character writes the nearest in ASCII, or else an escape."""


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
    """Cut names in the middle, so that an ending such as `@2` stays. Any that would then be alike keep what differs."""
    tail = limit // 3
    short = {name: name if len(name) <= limit else f"{name[: limit - tail - 1]}…{name[-tail:]}" for name in names}
    for label, count in Counter(short.values()).items():
        if count > 1:
            alike = [name for name in names if short[name] == label]
            shared = next(at for at, chars in enumerate(zip_longest(*alike)) if len(set(chars)) > 1)
            rests = short_names([name[shared:] for name in alike], max(limit - 5, 4))
            short |= {name: f"{name[:4]}…{rest}" for name, rest in zip(alike, rests, strict=True)}
    return [short[name] for name in names]


def quoted(value: object) -> str:
    return f"'{printable(shorten(str(value)))}'"


def counted(number: int, noun: str) -> str:
    """Return a number with its noun, such as `1 match` or `2,000 matches`."""
    ending = "" if number == 1 else "es" if noun.endswith("ch") else "s"
    return f"{number:,} {noun}{ending}"


def listed(words: Iterable[str], most: int = 20) -> str:
    """Join words as `a, b and c`, with a count in place of all that come after the first `most`."""
    shown = list(words)
    if len(shown) > most:
        shown[most:] = [f"{len(shown) - most:,} more"]
    return " and ".join(filter(None, [", ".join(shown[:-1]), *shown[-1:]]))


def typed(value: object) -> str:
    """Return an option's value as it would be typed."""
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)


def assigned(options: Mapping[str, object]) -> str:
    """Return options as `risk=4 style=bold`."""
    return " ".join(f"{name}={typed(value)}" for name, value in options.items())


def near_miss(word: str, choices: Iterable[str]) -> str:
    """Return a question that offers the choice nearest to a misspelt word, or "" if none is near."""
    nearest = difflib.get_close_matches(word.lower()[:100], list(choices), n=1)
    return f"Did you mean '{nearest[0]}'?" if nearest else ""


def suggestion(word: str, choices: Iterable[str]) -> str:
    """Return the sentence that follows "unknown word": it names the nearest choice, or else all of them."""
    known = list(choices)
    return near_miss(word, known) or f"The choices are {listed(known)}."


def json_for_terminal(encoded: bytes) -> bytes:
    """Escape the control characters that JSON allows raw and a terminal would obey. The value stays the same."""
    if encoded.isascii() and b"\x7f" not in encoded:
        return encoded
    return _RAW_CONTROLS.sub(lambda found: f"\\u{ord(found[0]):04x}", encoded.decode()).encode()
