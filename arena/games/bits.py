"""Bit operations on card masks. Compiled code uses the C intrinsics in bits.pxd in their place."""


def bit(card: int) -> int:
    return 1 << card


def lowest(mask: int) -> int:
    return (mask & -mask).bit_length() - 1


def highest(mask: int) -> int:
    return mask.bit_length() - 1


def count(mask: int) -> int:
    return mask.bit_count()
