"""Search draws its random numbers from a quick generator that gives the same ones compiled or not.

It is a 64-bit linear congruential generator: Knuth, "The Art of Computer Programming", volume 2 (1998), section 3.2.1.
"""

from typing import Any

MULTIPLIER = 6364136223846793005
WORD = 0xFFFFFFFFFFFFFFFF


class Rng:
    def __init__(self, seed: int) -> None:
        self.state = (seed * 0x9E3779B97F4A7C15 + 1) % (1 << 64)

    def below(self, bound: int) -> int:
        """Return a whole number from 0 to `bound` - 1."""
        self.state = (self.state * MULTIPLIER + 1) & WORD
        return (self.state >> 32) * bound >> 32

    def fraction(self) -> float:
        """Return a uniform number from 0 to below 1."""
        return self.below(1 << 30) / 1073741824.0

    def shuffle(self, items: Any, first: int, stop: int, end: int) -> None:
        """Take the steps from `first` to `stop` of a Fisher-Yates shuffle of the items before index `end`."""
        for index in range(first, stop):
            other = index + self.below(end - index)
            items[index], items[other] = items[other], items[index]
