"""A sparse bitset of block numbers."""

from collections.abc import Iterable, Iterator, Mapping
from itertools import chain

SHELF = 4096
"""The number of consecutive blocks in one chunk of the bitset. The store's schema calls a chunk a shelf."""
_FULL = (1 << SHELF) - 1


class BlockSet:
    """An immutable set of block numbers, which iterates in ascending order."""

    def __init__(self, shelves: Mapping[int, int] | None = None) -> None:
        self.shelves = shelves or {}
        """Bit `b` of shelf `s` stands for block `s * SHELF + b`."""

    def plus(self, blocks: Iterable[int]) -> "BlockSet":
        shelves = dict(self.shelves)
        for block in blocks:
            shelf, bit = divmod(block, SHELF)
            shelves[shelf] = shelves.get(shelf, 0) | 1 << bit
        return BlockSet(shelves)

    @property
    def end(self) -> int:
        """The number after the highest, or 0 for an empty set."""
        last = max(self.shelves, default=0)
        return last * SHELF + self.shelves.get(last, 0).bit_length()

    def __contains__(self, block: int) -> bool:
        shelf, bit = divmod(block, SHELF)
        return bool(self.shelves.get(shelf, 0) >> bit & 1)

    def __iter__(self) -> Iterator[int]:
        return chain.from_iterable(_numbers(shelf * SHELF, bits) for shelf, bits in sorted(self.shelves.items()))

    def __len__(self) -> int:
        return sum(bits.bit_count() for bits in self.shelves.values())


def _numbers(first: int, bits: int) -> Iterable[int]:
    """Return the positions of the set bits, counted from `first`."""
    if bits == _FULL:
        return range(first, first + SHELF)
    digits = f"{bits:b}".rstrip("0")  # A league's stretches are short, so most of their shelves are empty.
    lowest = first + bits.bit_length() - len(digits)
    return [block for block, bit in enumerate(reversed(digits), lowest) if bit == "1"]
