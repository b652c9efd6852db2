# cython: boundscheck=False, wraparound=False
"""Write JSON straight from a deal's masks, without building objects first. json_buffer.pxd gives the C types."""

from collections.abc import Iterable

from arena.core import buffers
from arena.core.protocol import encode
from arena.games import bits

CELL = 8
"""Each card's JSON has this number of bytes in a table of `spellings`, so it is copied in one step."""


def spellings(names: Iterable[str]) -> bytes:
    """Return card names for `JsonBuffer.cards`: each in a cell, with its comma, and its length in the last byte."""
    items = [encode(name) + b"," for name in names]
    return b"".join([item.ljust(CELL - 1) + bytes([len(item)]) for item in items])


class JsonBuffer:
    """A growing array of bytes, `text`, of which the first `size` have been written."""

    def __init__(self, room: int = 0) -> None:
        self.text = bytearray(room)
        self.size = 0

    def between(self, start: int, end: int) -> bytes:
        text = self.text
        return bytes(text[start:end])

    def as_text(self) -> str:
        text = self.text
        return text[: self.size].decode("ascii")

    def index_in_list(self, string: str, start: int) -> int:
        """Return a string's index in the list whose first item is at `start`, or -1. Escapes end the search."""
        text = self.text
        offset = start
        index = 0
        while text[offset] == ord('"'):
            offset += 1
            for letter in string:
                if text[offset] != ord(letter) or text[offset] in (ord('"'), ord("\\")) or ord(letter) > 127:
                    break
                offset += 1
            else:
                if text[offset] == ord('"'):
                    return index
            while text[offset] != ord('"'):
                if text[offset] == ord("\\"):
                    return -1
                offset += 1
            offset += 2
            index += 1
        return -1

    def make_room(self, more: int) -> None:
        if self.size + more > len(self.text):
            self._grow(more)

    def _grow(self, more: int) -> None:
        """This is kept apart so that `make_room` is small enough to be inlined."""
        self.text += bytes(self.size + more)

    def put(self, byte: int) -> None:
        self.make_room(1)
        self.text[self.size] = byte
        self.size += 1

    def add(self, piece: bytes) -> None:
        self.make_room(len(piece))
        buffers.copy(self.text, self.size, piece, 0, len(piece))
        self.size += len(piece)

    def close(self) -> None:
        """End a list whose every item was followed by a comma."""
        self.size -= self.text[self.size - 1] == ord(",")
        self.put(ord("]"))

    def number(self, number: int) -> None:
        if 0 <= number < 10:
            self.put(ord("0") + number)
        else:
            self._digits(number)

    def _digits(self, number: int) -> None:
        if number < 0:
            self.put(ord("-"))
            number = -number
        digits = 1
        rest = number // 10
        power = 1
        while power <= rest:
            digits += 1
            power *= 10
        self.make_room(digits)
        text = self.text
        start = self.size
        self.size += digits
        for index in range(digits):
            text[start + digits - 1 - index] = ord("0") + number % 10
            number //= 10

    def seat(self, seat: int) -> None:
        """Write a seat or a side, of which -1 is none."""
        if seat < 0:
            self.add(b"null")
        else:
            self.number(seat)

    def string(self, string: str) -> None:
        self.make_room(len(string) + 2)
        text = self.text
        offset = self.size
        text[offset] = ord('"')
        for letter in string:
            code = ord(letter)
            if not ord("#") <= code <= ord("~") or code == ord("\\"):
                self.add(encode(string))  # It may need escapes, which the bundled games' strings never do.
                break
            offset += 1
            text[offset] = code
        else:
            text[offset + 1] = ord('"')
            self.size = offset + 2

    def numbers(self, numbers: list[int]) -> None:
        self.put(ord("["))
        for number in numbers:
            self.number(number)
            self.put(ord(","))
        self.close()

    def cards(self, cells: bytes, mask: int) -> None:
        self.put(ord("["))
        self.card_items(cells, mask)
        self.close()

    def card_items(self, cells: bytes, mask: int) -> None:
        """Write each card of a mask, with a comma."""
        self.make_room(CELL * bits.count(mask))
        text = self.text  # In compiled code this and `source` are pointers.
        source = cells
        offset = self.size
        while mask:
            start = CELL * bits.lowest(mask)
            buffers.copy(text, offset, source, start, 8)  # A constant size makes this one instruction.
            offset += source[start + CELL - 1]
            mask &= mask - 1
        self.size = offset

    def name(self, cells: bytes, card: int) -> None:
        """Write a card's name without quotes."""
        self.make_room(CELL)
        buffers.copy(self.text, self.size, cells, CELL * card + 1, 4)
        self.size += cells[CELL * card + CELL - 1] - 3

    def moves(self, history: list[tuple[int, str]], first: int) -> None:
        """Write the moves of a history from its move `first` on, each with a comma."""
        for index in range(first, len(history)):
            entry = history[index]
            self.put(ord("["))
            self.number(entry[0])
            self.put(ord(","))
            self.string(entry[1])
            self.put(ord("]"))
            self.put(ord(","))

    def history(self, history: list[tuple[int, str]], cache: "HistoryJson") -> None:
        """Write a history. Only the moves that the cache lacks are written anew."""
        buffer = cache.buffer
        if cache.history is not history:
            cache.history = history
            cache.count = 0
            buffer.size = 0
            buffer.put(ord("["))
        buffer.moves(history, cache.count)
        cache.count = len(history)
        self.make_room(buffer.size)
        buffers.copy(self.text, self.size, buffer.text, 0, buffer.size)
        self.size += buffer.size
        self.close()


class HistoryJson:
    """The cached JSON of the first `count` moves of a history, which only ever grows."""

    def __init__(self) -> None:
        self.history: list[tuple[int, str]] | None = None
        self.count = 0
        self.buffer = JsonBuffer()

    def __reduce__(self) -> tuple[type["HistoryJson"], tuple[()]]:
        return HistoryJson, ()
