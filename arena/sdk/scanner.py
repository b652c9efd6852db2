# cython: boundscheck=False, wraparound=False
"""The arena writes every `act` in one layout, so its fields are found without a look at the view between them.

Only compiled code gains by this; scanner.pxd gives the C types. A line in any other layout is left to a JSON parser.
"""

from collections.abc import Callable
from typing import Any

import msgspec

from arena.core import buffers
from arena.games import bits


class Scanner:
    """A scanner reads the lines of one text. `make` takes the fields of an ask, and `read_view` a view's JSON."""

    def __init__(self, text: bytes, make: Callable[..., Any], read_view: Callable[[bytes], Any]) -> None:
        self._text = text
        self._make = make
        self._read_view = read_view
        self._at = self._end = 0
        """The part of the line between these two places is yet to be read."""

    def ask(self, start: int, end: int, rules: object, options: object, game: str) -> Any:
        """Return the ask on the line between these places, or None if it is not one in the arena's layout."""
        if bits.needs_lists():
            return None
        self._at = start
        self._end = end
        request = self._number(b'{"type":"act","id":')
        match = self._number(b',"match":')
        deal = self._number(b',"deal":')
        seat = self._number(b',"seat":')
        seed = self._number(b',"seed":')
        time_ms = self._number(b',"time_ms":')
        if min(request, match, deal, seat, seed, time_ms) < 0 or not self._skip(b',"view":{'):
            return None
        if (legal := self._legal()) is None:
            return None
        try:
            view = self._read_view(self._text[self._at - 1 : self._end + 1])
        except msgspec.DecodeError:
            return None
        return self._make(request, match, deal, seat, seed, time_ms, view, legal, rules, options, game)

    def _skip(self, piece: bytes) -> bool:
        if self._at + len(piece) > self._end or not buffers.holds(self._text, self._at, piece, len(piece)):
            return False
        self._at += len(piece)
        return True

    def _skip_back(self, piece: bytes) -> bool:
        if self._at + len(piece) > self._end or not buffers.holds(
            self._text, self._end - len(piece), piece, len(piece)
        ):
            return False
        self._end -= len(piece)
        return True

    def _number(self, label: bytes) -> int:
        """Read a label and a whole number that fits a machine's word, or return -1."""
        if not self._skip(label):
            return -1
        text = self._text
        at = self._at
        number = 0
        last = min(self._end, at + 18)
        while at < last and ord("0") <= text[at] <= ord("9"):
            number = 10 * number + text[at] - ord("0")
            at += 1
        found = at > self._at
        self._at = at
        return number if found else -1

    def _legal(self) -> list[str] | None:
        """Read `legal` from the end of the line backwards, if its strings have no escapes."""
        text = self._text
        legal = []
        found = self._skip_back(b'"]}')
        while found:
            at = self._end
            while at > self._at and text[at - 1] != ord('"') and text[at - 1] != ord("\\"):
                at -= 1
            legal.append(text[at : self._end].decode())
            self._end = at
            found = self._skip_back(b'","')
        legal.reverse()
        return legal if legal and self._skip_back(b'},"legal":["') else None
