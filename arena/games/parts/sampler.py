# cython: boundscheck=False, wraparound=False
"""Deal hidden cards to their possible holders, uniformly or by weights. sampler.pxd gives the C types."""

from arena.games import bits
from arena.games.rng import Rng

MAX_CARDS = 64
MAX_HOLDERS = 5


class CardSampler:
    """An arrangement of hidden cards: `holders[i]` has `cards[i]`, for each index below `count`."""

    def __init__(self) -> None:
        if not bits.COMPILED:
            self.cards = [0] * 64
            self.holders = [0] * 64
            self.weights = [0.0] * 320
        for index in range(MAX_HOLDERS * MAX_CARDS):
            self.weights[index] = 1.0
        self.count = 0

    def reset(self, cards: int, rng: Rng) -> None:
        """Take these cards in sort order, so that no sample depends on where they really are."""
        self.rng = rng
        self.count = 0
        while cards:
            self.cards[self.count] = bits.lowest(cards)
            self.count += 1
            cards &= cards - 1

    def weight(self, holder: int, card: int) -> float:
        return self.weights[MAX_CARDS * holder + card]

    def set_weight(self, holder: int, card: int, weight: float) -> None:
        """Set how likely a holder is to have a card. An arrangement is as likely as the product of its weights."""
        self.weights[MAX_CARDS * holder + card] = weight

    def shuffle(self, first: int) -> None:
        """Shuffle the cards from index `first` on, ignoring the weights."""
        self.rng.shuffle(self.cards, first, self.count - 1, self.count)

    def draw(self, first: int, size: int) -> int:
        """Move `size` random cards of those from index `first` on to that index, and return their mask."""
        self.rng.shuffle(self.cards, first, first + size, self.count)
        drawn = 0
        for index in range(first, first + size):
            drawn |= bits.bit(self.cards[index])
        return drawn

    def mix(self, steps: int, prefix_size: int) -> None:
        """Take Metropolis steps. Each proposes to swap one of the first `prefix_size` cards with any card.

        Metropolis et al., "Equation of State Calculations by Fast Computing Machines" (1953).
        """
        for _ in range(steps if prefix_size else 0):
            one = self.rng.below(prefix_size)
            other = self.rng.below(self.count)
            first = MAX_CARDS * self.holders[one]
            second = MAX_CARDS * self.holders[other]
            current = self.weights[first + self.cards[one]] * self.weights[second + self.cards[other]]
            proposed = self.weights[first + self.cards[other]] * self.weights[second + self.cards[one]]
            if proposed >= current * self.rng.fraction():
                self.cards[one], self.cards[other] = self.cards[other], self.cards[one]

    def held_by(self, holder: int) -> int:
        cards = 0
        for index in range(self.count):
            if self.holders[index] == holder:
                cards |= bits.bit(self.cards[index])
        return cards
