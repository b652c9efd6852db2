# cython: boundscheck=False, wraparound=False, initializedcheck=False
"""The Skopa search guesses the hidden cards, then plays the deal out. search.pxd gives the C types.

Averaging over guessed deals follows Ginsberg, "GIB: Imperfect Information in a Computationally Challenging Game"
(2001). The likelihood of a guess and the worth of the match score are our own heuristics.
"""

from arena.games import bits, maths
from arena.games.rng import Rng
from arena.games.skopa.ai.policy import Policy
from arena.games.skopa.rules import kernel, variants
from arena.games.skopa.rules.kernel import Deal

MOST_EXACT_MOVES = 12
MOST_EXACT_NODES = 5000
"""A crowded table offers thousands of captures. Past this many nodes, only the first move of each turn is tried."""
STOCK = 4
"""The stock has this number as a holder of cards, after the seats 0 to 3."""


class Guesser:
    """A guesser deals the cards that a seat cannot see. A card goes to a seat in proportion to its `likelihood`."""

    def __init__(self, seat: int, unseen: int, seed: int) -> None:
        self.seat = seat
        self.chance = Rng(seed)
        self.likelihood = [1.0] * 200
        self.holders = [0] * 40
        self.cards = [0] * 40
        self.count = 0
        self.even = True
        while unseen:
            self.cards[self.count] = bits.lowest(unseen)
            self.count += 1
            unseen &= unseen - 1

    def watch(self, deal: Deal, move: int, policy: Policy, sharpness: float, doubt: float) -> None:
        """Learn from a move that another seat is about to make: it is unlikely to hold a card that would do better."""
        seat = deal.turn
        hand = deal.hands[deal.turn]
        self.even = False
        for place in range(self.count):
            card = self.cards[place]
            deal.hands[seat] = hand | bits.bit(card)
            policy.look(deal)
            regret = policy.best_rating_of(deal, card) - policy.rate(deal, move)
            kept = self.likelihood[seat * 40 + card] * (
                doubt + (1 - doubt) / (1 + maths.exp(min(sharpness * regret, 30)))
            )
            self.likelihood[seat * 40 + card] = max(kept, doubt * doubt)
        deal.hands[seat] = hand

    def settle(self, deal: Deal) -> None:
        """Learn from the position how many cards each holder has, and forget the first arrangement."""
        place = 0
        for step in range(1, deal.players):
            in_hands = deal.moves_left - deal.stock
            for _ in range((in_hands - step + deal.players - 1) // deal.players):
                self.holders[place] = (self.seat + step) % deal.players
                place += 1
        self.in_hands = place
        for place in range(self.in_hands, self.count):
            self.holders[place] = STOCK
        self.chance.shuffle(self.cards, 0, self.count)
        self._mix(20 * self.count)

    def guess(self, deal: Deal) -> None:
        """Fill the other hands and the stock."""
        if self.even:
            self.chance.shuffle(self.cards, 0, self.count)
        else:
            self._mix(6 * self.in_hands)
            self.chance.shuffle(self.cards, self.in_hands, self.count)
        for seat in range(deal.players):
            if seat != self.seat:
                deal.hands[seat] = 0
        for place in range(self.in_hands):
            deal.hands[self.holders[place]] |= bits.bit(self.cards[place])
        for place in range(self.in_hands, self.count):
            deal.deck[40 - self.count + place] = self.cards[place]

    def _mix(self, swaps: int) -> None:
        """Try random swaps of two cards, and accept each by the ratio of the likelihoods.

        The rule is from Metropolis et al., "Equation of State Calculations by Fast Computing Machines" (1953).
        """
        for _ in range(swaps if self.in_hands else 0):
            one = self.chance.below(self.in_hands)
            other = self.chance.below(self.count)
            first = self.holders[one] * 40
            second = self.holders[other] * 40
            now = self.likelihood[first + self.cards[one]] * self.likelihood[second + self.cards[other]]
            then = self.likelihood[first + self.cards[other]] * self.likelihood[second + self.cards[one]]
            if then >= now * self.chance.fraction():
                self.cards[one], self.cards[other] = self.cards[other], self.cards[one]


class Search:
    """A search values the moves of the seat to move in `root`, in points of lead over the other sides."""

    def __init__(self, root: Deal, guesser: Guesser, needs_all_suits: bool) -> None:
        self.root = root
        self.guesser = guesser
        self.variant = root.variant & ~variants.ANY_SUITS | (0 if needs_all_suits else variants.ANY_SUITS)
        self.world = root.copy()
        self.line = [root.copy() for _ in range(MOST_EXACT_MOVES + 1)]
        self.outcomes = [0.0] * 39
        self.score = [0, 0, 0]
        self.target = self.nodes = 0
        self.stake = 0.0
        guesser.settle(root)

    def mind_the_score(self, score: list[int], target: int) -> None:
        """Value the chance of winning the match too."""
        self.score = [*score, 0][:3]
        self.target = target
        self.stake = 4 * self._swing(min(max(score) + 2, target - 1))

    def random_playouts(self, move: int, count: int) -> float:
        """Return a move's mean result when everyone then plays a random card and takes a random one of its captures."""
        total = 0.0
        deal = self.world
        chance = self.guesser.chance
        for _ in range(count):
            deal.load(self.root)
            self.guesser.guess(deal)
            deal.play(move)
            deal.play_out(chance)
            self._judge(deal, 0)
            total += self.outcomes[self.root.turn % deal.sides]
        return total / count

    def playouts(self, moves: list[int], count: int, policy: Policy, exact_from: int) -> list[float]:
        """Return each move's total result over the same `count` guesses.

        The policy plays on until `exact_from` moves are left, and the rest is solved with open cards.
        """
        totals = [0.0] * len(moves)
        deal = self.line[0]
        for _ in range(count):
            self.guesser.guess(self.world)
            for place in range(len(moves)):
                deal.load(self.world)
                deal.play(moves[place])
                while deal.moves_left > min(exact_from, MOST_EXACT_MOVES):
                    deal.play(policy.best_move(deal))
                self.nodes = 0
                self._solve(deal, 0)
                totals[place] += self.outcomes[self.root.turn % deal.sides]
        return totals

    def solved(self, move: int) -> float:
        """Return a move's result under perfect play on one guess. The position may have MOST_EXACT_MOVES left."""
        if self.root.moves_left > MOST_EXACT_MOVES:
            raise ValueError(f"only the last {MOST_EXACT_MOVES} moves of a deal can be solved")
        self.guesser.guess(self.world)
        deal = self.line[0]
        deal.load(self.world)
        deal.play(move)
        self.nodes = 0
        self._solve(deal, 0)
        return self.outcomes[self.root.turn % deal.sides]

    def _solve(self, deal: Deal, depth: int) -> None:
        """Solve with open cards, each side playing for itself, and leave their results in `outcomes` at this depth."""
        if not deal.moves_left:
            self._judge(deal, 3 * depth)
            return
        here = 3 * depth
        side = deal.turn % deal.sides
        self.outcomes[here + side] = -1e9
        after = self.line[depth + 1]
        hand = deal.hands[deal.turn]
        while hand:
            card = bits.lowest(hand)
            hand &= hand - 1
            taken = kernel.next_capture(deal.table, card, 0, self.variant)
            while True:
                after.load(deal)
                after.play(card * bits.bit(40) | taken)
                self._solve(after, depth + 1)
                if self.outcomes[here + 3 + side] > self.outcomes[here + side]:
                    for each in range(3):
                        self.outcomes[here + each] = self.outcomes[here + 3 + each]
                self.nodes += 1
                if self.nodes > MOST_EXACT_NODES:
                    return
                taken = kernel.next_capture(deal.table, card, taken, self.variant) if taken else 0
                if not taken:
                    break

    def _judge(self, deal: Deal, here: int) -> None:
        points = [0, 0, 0]
        total = top = 0
        for side in range(deal.sides):
            points[side] = deal.sweeps[side] + kernel.extra_points(deal.piles[side], self.variant)
        for point in range(4):
            side = kernel.point_winner(deal.piles[0], deal.piles[1], deal.piles[2], point, self.variant)
            if side >= 0:
                points[side] += 1
        for side in range(deal.sides):
            total += points[side]
            top = max(top, self.score[side] + points[side])
        for side in range(deal.sides):
            self.outcomes[here + side] = points[side] - (total - points[side]) / (deal.sides - 1.0)
        if not self.target:
            return
        swing = self._swing(top)
        for side in range(deal.sides):
            ahead = 0.0
            for other in range(deal.sides):
                if other != side:
                    lead = self.score[side] + points[side] - self.score[other] - points[other]
                    ahead += 1 / (1 + maths.exp(min(-lead / swing, 30)))
            # Points keep some weight, so that a match as good as won or lost is still played well.
            self.outcomes[here + side] = 0.25 * self.outcomes[here + side] + 0.75 * self.stake * ahead / (
                deal.sides - 1
            )

    def _swing(self, top: int) -> float:
        """Estimate the lead that makes the odds of winning e to 1, when the leader has `top` points."""
        return 0.05 if top >= self.target else maths.sqrt(self.target - top + 0.5)
