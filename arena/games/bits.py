"""A set of cards is a bit mask. Compiled code replaces these operations on it by the C intrinsics in bits.pxd."""

COMPILED = False
"""This is true in compiled code, where the arrays of a new object exist already. Plain Python makes them as lists."""


def bit(card: int) -> int:
    return 1 << card


def lowest(mask: int) -> int:
    return (mask & -mask).bit_length() - 1


def highest(mask: int) -> int:
    return mask.bit_length() - 1


def count(mask: int) -> int:
    return mask.bit_count()
