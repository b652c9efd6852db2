"""Everything random in a run, as keyed hashes of its seed and a place in the schedule.

Play cannot shift any of these values, and none of them leads back to the seed or to another.
Stored runs resume only while they stay as they are.
"""

import hashlib
import struct

from arena.games.pack import Pack


def _draw(seed: int, label: str, size: int) -> bytes:
    return hashlib.shake_256(f"arena/{seed}/{label}".encode()).digest(size)


def deck(pack: Pack, seed: int, block: int, deal: int) -> bytes:
    return pack.shuffled(_draw(seed, f"deck/{block}/{deal}", 32))


def move_seeds(seed: int, block: int, deal: int, count: int) -> list[int]:
    """The bots' seeds in one deal, each below 2^31. A move's is at move number × seats + seat."""
    words = struct.unpack(f"<{count}I", _draw(seed, f"moves/{block}/{deal}", 4 * count))
    return [word >> 1 for word in words]


def match_key(seed: int, match: int) -> int:
    """What the bots know a match by: below 2^53, so that JavaScript holds it exactly."""
    return int.from_bytes(_draw(seed, f"match/{match}", 8), "little") >> 11
