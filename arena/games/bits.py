"""A set of cards is a bit mask. Compiled code replaces these operations on it by the C intrinsics in bits.pxd."""


def bit(card: int) -> int:
    return 1 << card


def lowest(mask: int) -> int:
    return (mask & -mask).bit_length() - 1


def highest(mask: int) -> int:
    return mask.bit_length() - 1


def count(mask: int) -> int:
    return mask.bit_count()


def needs_lists() -> bool:
    """Say whether arrays must be made as lists. In compiled code those of a new object exist already, full of zeros."""
    return True
