# cython: auto_pickle=True
"""Everything random in a run is a keyed hash of its seed and a place in the schedule.

Play cannot shift any of these values, and none of them leads back to the seed or to another.
Stored runs resume only while they stay as they are. dealer.pxd gives the C types.
"""

import hashlib
from collections.abc import Sequence

from arena.games.pack import Pack

_SEEDS_AT_ONCE = 168
"""This number of move seeds serves most deals, and fills just under five blocks of SHAKE-256."""


class Dealer:
    """A dealer supplies the decks and the bots' seeds that the matches of one block share."""

    def __init__(self, pack: Pack, seed: int, block: int = 0, first_decks: Sequence[bytes] = ()) -> None:
        self.block = block
        self.name = ""
        self._pack = pack
        self._seed = seed
        self._decks = dict(enumerate(first_decks))
        self._move_seeds: dict[int, bytes] = {}

    def another(self, name: str) -> "Dealer":
        """Return a dealer of other cards for the same block."""
        other = Dealer(self._pack, derived_seed(self._seed, name), self.block)
        other.name = name
        return other

    def deck(self, deal: int) -> bytes:
        if deal not in self._decks:
            self._decks[deal] = self._pack.shuffled(_draw(self._seed, f"deck/{self.block}/{deal}", 32))
        return self._decks[deal]

    def move_seed(self, deal: int, index: int) -> int:
        """Return a bot's seed, which is below 2^31. Its index in the deal is the move's number × seats + the seat."""
        drawn = self._move_seeds.get(deal, b"")
        offset = 4 * index
        if offset >= len(drawn):
            # A longer draw begins with the shorter one.
            drawn = _draw(self._seed, f"moves/{self.block}/{deal}", 4 * max(2 * index, _SEEDS_AT_ONCE))
            self._move_seeds[deal] = drawn
        return drawn[offset] | drawn[offset + 1] << 8 | drawn[offset + 2] << 16 | (drawn[offset + 3] & 127) << 24

    def luck_seed(self, deal: int) -> int:
        """Return the seed of the draws that luck is measured against. A block shares it, so equal play cancels."""
        return int.from_bytes(_draw(self._seed, f"luck/{self.block}/{deal}", 7), "little")


def dealt_again(pack: Pack, void: bytes) -> bytes:
    """Return the deck that replaces a void one. It follows from that deck alone, so every seating gets the same."""
    return pack.shuffled(_draw(int.from_bytes(void, "little"), "again", 32))


def derived_seed(seed: int, purpose: str) -> int:
    """Return a seed whose cards have nothing to do with those of `seed`, or of another purpose."""
    return int.from_bytes(_draw(seed, f"seed/{purpose}", 16), "little")


def match_key(seed: int, match: int | str) -> int:
    """Return the number that the bots know a match by. It is below 2^53, so that JavaScript holds it exactly."""
    return int.from_bytes(_draw(seed, f"match/{match}", 8), "little") >> 11


def _draw(seed: int, label: str, size: int) -> bytes:
    return hashlib.shake_256(f"arena/{seed}/{label}".encode()).digest(size)
