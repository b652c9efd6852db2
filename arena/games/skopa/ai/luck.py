# cython: boundscheck=False, wraparound=False, initializedcheck=False
"""The luck of newly dealt cards is measured for two players. luck.pxd gives the C types.

A position is valued by playing out the hands with a small network and then judging the piles. Luck is the
value with the real cards less the mean value with cards drawn afresh from those that nobody had seen. Both
draws have the same distribution, so luck averages zero however poor the valuation is. The valuation is our own
heuristic; match_luck.py cites the method.
"""

from arena.games import bits, maths
from arena.games.parts.sampler import CardSampler
from arena.games.rng import Rng
from arena.games.skopa.ai.policy import Policy
from arena.games.skopa.rules import kernel
from arena.games.skopa.rules.kernel import Deal
from arena.games.skopa.rules.points import DealPoints

SAMPLES = 16
SEVENS = kernel.SEVENS
DINARI = kernel.DINARI
LIJEPA = kernel.LIJEPA


def race(lead: float, spread: float) -> float:
    """Estimate the probability of ending ahead, less that of ending behind. `spread` grows with the cards left."""
    return lead / maths.sqrt(lead * lead + spread + 0.01)


def towards_setante(cards: int) -> float:
    return bits.count(cards & SEVENS) + 0.35 * bits.count(cards & (SEVENS >> 4)) + 0.2 * bits.count(cards & 15)


class Appraiser:
    """An appraiser values positions and their luck, always as seat 0's lead in the points of one deal."""

    def __init__(self, deal: Deal, policy: Policy) -> None:
        self.world = deal.copy()
        self.after = deal.copy()
        self.policy = policy
        self.sampler = CardSampler()
        self.points = DealPoints()

    def value(self, deal: Deal) -> float:
        self.world.load(deal)
        return self._play_hands()

    def luck(self, deal: Deal, first_move: int, new_table: bool, seed: int) -> float:
        """Return the luck of the hands just dealt, and of the table if it was dealt with them."""
        luck = self.value(deal) - self._mean_value(deal, 3, deal.table if new_table else 0, Rng(seed))
        expected = self.policy.best_move(deal)
        if first_move != expected:
            # The second hand was still unseen when this was played, so its luck is judged against the real move.
            luck += self._luck_of_reply(deal, first_move, seed + 1) - self._luck_of_reply(deal, expected, seed + 1)
        return luck

    def _luck_of_reply(self, deal: Deal, move: int, seed: int) -> float:
        self.after.load(deal)
        self.after.play(move)
        return self.value(self.after) - self._mean_value(self.after, 1 << self.after.turn, 0, Rng(seed))

    def _mean_value(self, deal: Deal, seats: int, table: int, rng: Rng) -> float:
        """Return the mean value with the stock, the hands of `seats` (a bit each) and the `table` cards dealt anew."""
        world = self.world
        cards = table | (deal.hands[0] if seats & 1 else 0) | (deal.hands[1] if seats & 2 else 0)
        needed = bits.count(cards)
        for index in range(kernel.CARDS - deal.stock, kernel.CARDS):
            cards |= bits.bit(deal.deck[index])
        self.sampler.reset(cards, rng)
        self.drawn = 0
        total = 0.0
        for _ in range(SAMPLES):
            # Samples go on through one shuffle while it lasts, which spreads the good cards evenly over them.
            if self.drawn + needed > self.sampler.count:
                self.drawn = 0
            world.load(deal)
            for seat in range(2):
                if seats >> seat & 1:
                    world.hands[seat] = self._draw(bits.count(deal.hands[seat]))
            world.table = deal.table ^ table | self._draw(bits.count(table))
            total += self._play_hands()
        return total / SAMPLES

    def _draw(self, size: int) -> int:
        self.drawn += size
        return self.sampler.draw(self.drawn - size, size)

    def _play_hands(self) -> float:
        """Play out the present hands in `world`, and estimate the lead that its piles will bring."""
        deal = self.world
        stock = deal.stock
        while deal.moves_left > stock:
            deal.play(self.policy.best_move(deal))
        if not stock:
            self.points.count(deal.piles, deal.sweeps, deal.variant)
            return self.points.totals[0] - self.points.totals[1]
        own = deal.piles[0]
        other = deal.piles[1]
        lead = 0.0 + deal.sweeps[0] - deal.sweeps[1]
        lead += kernel.extra_points(own, deal.variant) - kernel.extra_points(other, deal.variant)
        rest = kernel.ALL_CARDS ^ own ^ other
        lead += 0.0 + (own >> LIJEPA & 1) - (other >> LIJEPA & 1)
        lead += race(bits.count(own) - bits.count(other), 3.9 * bits.count(rest))
        lead += race(bits.count(own & DINARI) - bits.count(other & DINARI), 1.7 * bits.count(rest & DINARI))
        lead += race(towards_setante(own) - towards_setante(other), 1.4 * towards_setante(rest))
        return lead + (1 - 2 * deal.turn) * self._opening(deal, rest ^ deal.table, stock)

    def _opening(self, deal: Deal, unseen: int, stock: int) -> float:
        """Estimate what the table is worth to the seat that plays first from the next hands."""
        total = kernel.total_of(deal.table)
        if not total:
            return -0.3
        worth = 0.3 * (deal.table >> LIJEPA & 1)
        if total <= 10:
            worth += 1.2 * min(bits.count(unseen >> 4 * (total - 1) & 15) * 0.9 * deal.hand_size / stock, 1.0)
        return worth
