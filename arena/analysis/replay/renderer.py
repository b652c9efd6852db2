"""Draw a presenter's text and scenes in the terminal."""

import os
import re
import sys
from collections.abc import Iterator, Sequence
from typing import Any

import click

from arena.core.text import printable, short_names
from arena.games.parts.presenter import Presenter, Scene, ScoreTable, marked

LONGEST_NAME = 24
_MARK = re.compile(r"\[(@?)(\w+)\]")
_STYLES: dict[str, dict[str, Any]] = {
    "plain": {"fg": "reset"},
    "blue": {"fg": "bright_blue"},  # The usual blue cannot be read on black.
    "dim": {"dim": True},
    "bold": {"bold": True},
}
"""A style that is not listed here is the name of a colour."""


def wants_colour() -> bool:
    if os.environ.get("NO_COLOR"):
        return False
    return bool(os.environ.get("FORCE_COLOR")) or (sys.stdout.isatty() and os.environ.get("TERM") != "dumb")


def seat_names(bots: Sequence[str]) -> list[str]:
    """Return names that are short, safe to show, and different for each seat."""
    names = short_names(list(map(printable, bots)), LONGEST_NAME)
    return [name if names.count(name) == 1 else f"{name} ({seat})" for seat, name in enumerate(names)]


def width(text: str) -> int:
    from wcwidth import wcswidth

    return max(int(wcswidth(click.unstyle(text))), 0)


def padded(text: str, columns: int) -> str:
    return text + " " * (columns - width(text))


class TextRenderer:
    def __init__(self, presenter: Presenter[Any, Any], bots: Sequence[str], colour: bool) -> None:
        self.presenter = presenter
        self.names = seat_names(bots)
        self._colour = colour
        self._widest = max(map(width, self.names))

    def styled(self, text: str, style: str) -> str:
        return click.style(text, **_STYLES.get(style, {"fg": style})) if self._colour and text else text

    def text(self, text: str) -> str:
        """Return the text with marks such as `[7D]` and `[@0]` turned into cards and names."""
        return _MARK.sub(lambda mark: self.names[int(mark[2])] if mark[1] else self._card(mark[2]), text)

    def name(self, seat: int) -> str:
        """Return a seat's name, padded to be the first column of a line."""
        return padded(self.names[seat], self._widest)

    def cards(self, cards: Sequence[str]) -> str:
        return self.text(marked(cards))

    def scene(self, scene: Scene) -> Iterator[str]:
        yield self.styled(scene.heading, "bold")
        shown = [f"{hand.size} in hand" if hand.cards is None else self.cards(hand.cards) for hand in scene.hands]
        for seat, hand in enumerate(scene.hands):
            cards = padded(shown[seat], max(map(width, shown)))
            yield f"  {self.name(seat)}  {cards}  {self.styled(hand.status, 'dim')}"
        yield from self.spots(scene)

    def spots(self, scene: Scene) -> Iterator[str]:
        for spot in scene.spots:
            if "back" not in spot.cards:
                played = [f"[@{seat}] [{card}]" for seat, card in zip(spot.seats, spot.cards, strict=False)]
                yield f"  {spot.label}: {self.text(', '.join(played) or marked(spot.cards)) or '-'}"

    def sheet(self, sheet: ScoreTable) -> Iterator[str]:
        rows = [list(map(self.text, row)) for row in (sheet.headers, *sheet.rows)]
        widths = [max(map(width, column)) for column in zip(*rows, strict=True)]
        for first, *figures in rows:
            cells = (" " * (room - width(cell)) + cell for cell, room in zip(figures, widths[1:], strict=True))
            yield "  " + "  ".join([padded(first, widths[0]), *cells]).rstrip()

    def _card(self, card: str) -> str:
        return self.styled(*self.presenter.label(card))
