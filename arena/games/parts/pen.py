# cython: boundscheck=False, wraparound=False, initializedcheck=False
"""A pen writes a network's inputs, one after another, into bytes that start at zero. pen.pxd gives the C types."""

from typing import Any

from arena.games import bits

ONE = _ONE = 32
"""An input of 1 is this byte, so inputs run from about -4 to 4. The second name is a C number."""


class Pen:
    def __init__(self, page: Any) -> None:
        self.page = page
        self.at = 0

    def put(self, value: float) -> None:
        self.put_at(0, value)
        self.at += 1

    def put_at(self, place: int, value: float) -> None:
        """Write so far ahead, and stay."""
        self.page[self.at + place] = int(max(min(value * _ONE, 127.0), -127.0))

    def add_one(self, place: int) -> None:
        """Add 1 to the input so far ahead, which can count up to three."""
        self.page[self.at + place] += _ONE

    def put_bits(self, mask: int, size: int) -> None:
        """Write the lowest `size` bits of a mask."""
        mask &= bits.bit(size) - 1
        while mask:
            self.page[self.at + bits.lowest(mask)] = _ONE
            mask &= mask - 1
        self.at += size

    def put_one(self, place: int, size: int) -> None:
        """Write 1 at one of `size` places, or nowhere if `place` is not among them."""
        self.put_bits(bits.bit(place) if 0 <= place < size else 0, size)

    def put_count(self, count: int, size: int) -> None:
        """Write 1 at the first `count` of `size` places."""
        self.put_bits(bits.bit(max(min(count, size), 0)) - 1, size)
