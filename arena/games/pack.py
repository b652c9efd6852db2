# cython: auto_pickle=True
"""A pack names and numbers a game's cards.

A card is its index in sort order, a set of cards is a bit mask, and a deck has one byte for each card.
"""

from collections.abc import Iterable
from typing import TypeVar

from arena.games import bits

ItemT = TypeVar("ItemT")


class Pack:
    """Converts between the names of cards, their numbers, and bit masks."""

    def __init__(self, names: Iterable[str]) -> None:
        self.names = tuple(names)
        """The name of each card, indexed by its number."""
        self.numbers = {name: card for card, name in enumerate(self.names)}
        """The number of each card, keyed by its name."""
        self._sorted = bytes(range(len(self.names)))

    def named(self, mask: int) -> list[str]:
        """Return the names of the cards in a mask, sorted."""
        return select(self.names, mask)

    def mask(self, names: Iterable[str]) -> int:
        """Return the mask of the cards with these names."""
        return sum({1 << self.numbers[name] for name in names})

    def in_order(self, names: Iterable[str]) -> tuple[str, ...]:
        """Return these cards sorted. Raise ValueError if one of them is not a card."""
        return tuple(sorted(names, key=self.names.index))

    def require_distinct(self, names: list[str]) -> None:
        """Raise ValueError unless these are cards, and none comes twice."""
        if len(self.numbers.keys() & names) != len(names):
            wrong = next(name for name in names if name not in self.numbers or names.count(name) > 1)
            raise ValueError(f"{wrong[:20]!r} " + ("comes twice" if wrong in self.numbers else "is not a card"))

    def deck(self, names: Iterable[str]) -> bytes:
        """Return the deck with these cards, top first. Raise ValueError unless each card is there once."""
        cards = list(names)
        if len(cards) == len(self.names) and self.numbers.keys() == set(cards):
            return bytes([self.numbers[name] for name in cards])
        cards = [name.strip().upper() for name in cards]
        for name in cards:
            if name not in self.numbers:
                raise ValueError(f"{name[:20]!r} is not a card of this game")
        for name in self.names:
            if cards.count(name) != 1:
                raise ValueError(f"the deck holds {name} {cards.count(name)} times, not once")
        return bytes([self.numbers[name] for name in cards])

    def shuffled(self, entropy: bytes) -> bytes:
        """Return a deck shuffled by these random bytes. With 32 of them or more, the bias is below 2^-96.

        The shuffle is Fisher and Yates's, as in Durstenfeld, "Algorithm 235: Random permutation" (1964).
        """
        number = int.from_bytes(entropy, "little")
        deck = bytearray(self._sorted)
        last = len(deck) - 1
        while last > 0:
            # One division of the long number serves as many cards as a machine word can.
            ways = 1
            stop = last
            while stop > 0 and not ways >> 50:
                ways *= stop + 1
                stop -= 1
            number, digits = divmod(number, int(ways))
            while last > stop:
                other = digits % (last + 1)
                deck[last], deck[other] = deck[other], deck[last]
                digits //= last + 1
                last -= 1
        return bytes(deck)


def select(by_card: tuple[ItemT, ...], mask: int) -> list[ItemT]:
    """Return the item of each card in a mask, in the cards' order."""
    items = []
    while mask:
        items.append(by_card[bits.lowest(mask)])
        mask &= mask - 1
    return items


def packet(deck: bytes, start: int, size: int) -> int:
    """Return the mask of the `size` cards that lie together in a deck from `start` on."""
    mask = 0
    for index in range(start, start + size):
        mask |= bits.bit(deck[index])
    return mask
