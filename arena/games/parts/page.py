# cython: boundscheck=False, wraparound=False
"""A page is a view's JSON while it is being written straight from a deal's masks. page.pxd gives the C types.

Only compiled code gains by this. The strings must be ASCII and need no escapes, as cards and moves do.
"""

from arena.games import bits

ROOM = 4096
"""The longest view of a bundled game has less than half as many bytes."""


class Transcript:
    """A transcript is the JSON of the first `count` moves of a history, which only ever grows."""

    def __init__(self) -> None:
        self.history: list[tuple[int, str]] | None = None
        self.count, self.text = 0, b""

    def __reduce__(self) -> tuple[type["Transcript"], tuple[()]]:
        return Transcript, ()


class Page:
    def __init__(self) -> None:
        if bits.needs_lists():
            self.text = bytearray(ROOM)
        self.size = 0

    def finished(self) -> bytes:
        if self.size >= ROOM:
            raise ValueError("a view is too long for its page")
        return self.since(0)

    def since(self, start: int) -> bytes:
        return bytes(self.text[start : min(self.size, ROOM)])

    def put(self, byte: int) -> None:
        self.text[self.size & (ROOM - 1)] = byte
        self.size += 1

    def add(self, piece: bytes) -> None:
        at, self.size = self.size, self.size + len(piece)
        if self.size <= ROOM:
            into, source = self.text, piece  # Compiled, these are pointers, and the loop copies many bytes at once.
            for place in range(len(piece)):
                into[at + place] = source[place]

    def close(self) -> None:
        """End a list whose every item was followed by a comma."""
        self.size -= self.text[(self.size - 1) & (ROOM - 1)] == ord(",")
        self.put(ord("]"))

    def number(self, number: int) -> None:
        if number < 0:
            self.put(ord("-"))
            number = -number
        if number >= 10:
            self.number(number // 10)
        self.put(ord("0") + number % 10)

    def seat(self, seat: int) -> None:
        """Write a seat or a side, of which -1 is none."""
        if seat < 0:
            self.add(b"null")
        else:
            self.number(seat)

    def string(self, string: str) -> None:
        self.put(ord('"'))
        for letter in string:
            self.put(ord(letter))
        self.put(ord('"'))

    def numbers(self, numbers: list[int]) -> None:
        self.put(ord("["))
        for number in numbers:
            self.number(number)
            self.put(ord(","))
        self.close()

    def cards(self, names: tuple[str, ...], mask: int) -> None:
        self.put(ord("["))
        while mask:
            self.string(names[bits.lowest(mask)])
            self.put(ord(","))
            mask &= mask - 1
        self.close()

    def moves(self, history: list[tuple[int, str]], first: int) -> None:
        """Write the moves of a history from its move `first` on, each with a comma."""
        for place in range(first, len(history)):
            entry = history[place]
            self.put(ord("["))
            self.number(entry[0])
            self.put(ord(","))
            self.string(entry[1])
            self.put(ord("]"))
            self.put(ord(","))

    def history(self, history: list[tuple[int, str]], known: Transcript) -> None:
        """Write a history. Only the moves that are not `known` from an earlier view are written anew."""
        if known.history is not history:
            known.history, known.count, known.text = history, 0, b"["
        start = self.size
        self.add(known.text)
        self.moves(history, known.count)
        known.count, known.text = len(history), self.since(start)
        self.close()
