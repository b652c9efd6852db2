# cython: boundscheck=False, wraparound=False
"""A fast parser of `act` requests, which relies on the fixed order in which the arena writes their fields.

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
        self._offset = self._end = 0
        """The part of the line between these two offsets is yet to be read."""

    def ask(self, start: int, end: int, rules: object, options: object, game: str) -> Any:
        """Return the ask on the line between these offsets, or None if it is not one in the arena's layout."""
        if not bits.COMPILED:
            return None
        self._offset = start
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
            view = self._read_view(self._text[self._offset - 1 : self._end + 1])
        except msgspec.DecodeError:
            return None
        return self._make(request, match, deal, seat, seed, time_ms, view, legal, rules, options, game)

    def _skip(self, piece: bytes) -> bool:
        if self._offset + len(piece) > self._end or not buffers.holds(self._text, self._offset, piece, len(piece)):
            return False
        self._offset += len(piece)
        return True

    def _skip_back(self, piece: bytes) -> bool:
        if self._offset + len(piece) > self._end or not buffers.holds(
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
        offset = self._offset
        number = 0
        last = min(self._end, offset + 18)
        while offset < last and ord("0") <= text[offset] <= ord("9"):
            number = 10 * number + text[offset] - ord("0")
            offset += 1
        found = offset > self._offset
        self._offset = offset
        return number if found else -1

    def _legal(self) -> list[str] | None:
        """Read `legal` from the end of the line backwards, if its strings have no escapes."""
        text = self._text
        legal = []
        found = self._skip_back(b'"]}')
        while found:
            offset = self._end
            while offset > self._offset and text[offset - 1] != ord('"') and text[offset - 1] != ord("\\"):
                offset -= 1
            legal.append(text[offset : self._end].decode())
            self._end = offset
            found = self._skip_back(b'","')
        legal.reverse()
        return legal if legal and self._skip_back(b'},"legal":["') else None
