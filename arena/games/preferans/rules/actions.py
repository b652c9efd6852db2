"""Compiled code knows a Preferans move as an action, and the legal ones as a mask of actions.

Actions 0 to 31 are the cards. Naming a contract, with the talon or as an igra, is 32 plus its number. The environments
use the same numbers, so they must not change. actions.pxd gives the C types.
"""

from arena.games import bits

PASS = 32
RAISE = 33
DEFEND = 40
STAY = 41
IGRA = 42
CALL = 43
DOUBLE = 44
NAMING = 32
SPADES = 2
BETL = 6
SANS = 7


def naming(lowest: int, highest: int) -> int:
    """Return the actions that name the contracts with these numbers and those between."""
    return bits.bit(NAMING + highest + 1) - bits.bit(NAMING + min(lowest, highest + 1))
