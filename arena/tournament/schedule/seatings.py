"""The seatings of a block, which plays the same cards in one or more matches with its bots in different seats."""

from itertools import permutations
from typing import NamedTuple

from arena.referee.setup import Seating

Table = tuple[int, ...]
"""The bots that meet in a block, each given by its place in the config."""

_TWO_AT_THREE_SEATS = ((0, 0, 1), (0, 1, 0), (1, 0, 0), (1, 1, 0), (1, 0, 1), (0, 1, 1))


def _paired_seatings(sides: int) -> tuple[tuple[int, ...], ...]:
    """Return the first bot on each side in turn, and then the second. The third holds all the other sides."""
    return tuple(tuple(bot if side == own else 2 for side in range(sides)) for bot in (0, 1) for own in range(sides))


class BlockShape(NamedTuple):
    """The numbers of seats and sides in a match and of bots at a table, and whether play is duplicate."""

    seats: int
    sides: int
    table_size: int
    duplicate: bool
    is_paired: bool = False
    """Whether a table has a third bot, which each of the two plays in turn in place of the other."""

    @property
    def seatings(self) -> tuple[tuple[int, ...], ...]:
        """All the ways to give the sides to a table's bots."""
        if self.is_paired:
            return _paired_seatings(self.sides)
        return tuple(permutations(range(self.sides))) if self.table_size == self.sides else _TWO_AT_THREE_SEATS

    @property
    def block_matches(self) -> int:
        return len(self.seatings) if self.duplicate else 1

    @property
    def has_halves(self) -> bool:
        """Whether a block holds the first bot's matches against an opponent, and then the second's."""
        return self.is_paired and self.duplicate

    def blocks_for(self, matches: int) -> int:
        return -(-matches // self.block_matches)


class Rota(NamedTuple):
    """Who sits where in each block of a schedule that repeats after `cycle` tables."""

    shape: BlockShape
    cycle: int = 1

    def seatings(self, block: int, table: Table) -> list[Seating]:
        seatings = self.shape.seatings
        if not self.shape.duplicate:
            # A table's seatings take turns. Tables start at different ones, so short runs are even too.
            lap, place_in_cycle = divmod(block, self.cycle)
            seatings = (seatings[(lap + place_in_cycle) % len(seatings)],)
        first = block * len(seatings)
        return [Seating(first + at, [table[place] for place in seating]) for at, seating in enumerate(seatings)]
