# cython: boundscheck=False, wraparound=False, initializedcheck=False
"""Determinized search for Skopa: guess the hidden cards, then play the deal out. search.pxd gives the C types.

Averaging over guessed deals follows Ginsberg, "GIB: Imperfect Information in a Computationally Challenging Game"
(2001). The likelihood of a guess is our own heuristic.
"""

from collections.abc import Callable, Mapping

from arena.games import bits, maths
from arena.games.parts.sampler import CardSampler
from arena.games.rng import Rng
from arena.games.skopa.ai.policy import Policy
from arena.games.skopa.ai.standing import Standing
from arena.games.skopa.rules import kernel, variants
from arena.games.skopa.rules.kernel import Deal
from arena.games.skopa.rules.points import DealPoints
from arena.games.skopa.rules.reconstruction import reconstruct
from arena.games.skopa.rules.view import SkopaView

MAX_EXACT_MOVES = 12
MAX_EXACT_NODES = 5000
"""A crowded table offers thousands of captures. Past this number of nodes, only each turn's first move is tried."""
STOCK = 4
"""The stock has this number as a holder of cards, after the seats 0 to 3."""
BURN_IN_STEPS = 20
THINNING_STEPS = 6
"""The sampler takes these numbers of steps for each card: before the first guess, and between two."""


def deal_of(
    view: SkopaView, seat: int, rules: Mapping[str, int], watch: Callable[[Deal, int], object] | None = None
) -> Deal:
    """Return the position in a view as a `Deal`, with the other seats' hands empty.

    If you give `watch`, it is called as `watch(deal, move)` before each move that another seat has made since the
    present hands were dealt. Use it to call `Guesser.watch`.
    """
    deal, moves = reconstruct(view, seat, rules)
    earlier = len(moves) - len(moves) % (deal.players * deal.hand_size)
    for move in moves[:earlier]:
        deal.play(move)
    played = 0
    for move in moves[earlier:]:
        played |= bits.bit(move >> kernel.CARDS)
    for other in range(deal.players):
        if other != seat:
            deal.hands[other] &= played
    for move in moves[earlier:]:
        if watch and deal.turn != seat:
            watch(deal, move)
        deal.play(move)
    return deal


class Guesser:
    """Deals the cards that `seat` cannot see at random. `unseen` is their mask, from `unseen_cards`.

    All such deals are equally likely until you call `watch`.
    """

    def __init__(self, seat: int, unseen: int, seed: int) -> None:
        self.seat = seat
        self.sampler = CardSampler()
        self.sampler.reset(unseen, Rng(seed))
        self.is_uniform = True

    def watch(self, deal: Deal, move: int, policy: Policy, sharpness: float, doubt: float) -> None:
        """Learn from a move that another seat is about to make.

        A card becomes less likely to be in that seat's hand if `policy` would rather have played it. The likelihood is
        a logistic function of the difference between the two ratings, with the slope `sharpness` and the minimum
        `doubt`.
        """
        sampler = self.sampler
        seat = deal.turn
        hand = deal.hands[seat]
        self.is_uniform = False
        for index in range(sampler.count):
            card = sampler.cards[index]
            deal.hands[seat] = hand | bits.bit(card)
            policy.look(deal)
            regret = policy.best_logit_of(deal, card) - policy.rate(deal, move)
            likelihood = doubt + (1 - doubt) / (1 + maths.exp(min(sharpness * regret, 30)))
            sampler.set_weight(seat, card, max(sampler.weight(seat, card) * likelihood, doubt * doubt))
        deal.hands[seat] = hand

    def burn_in(self, deal: Deal) -> None:
        """Learn from the position how many cards each holder has, and forget the first arrangement."""
        sampler = self.sampler
        self.in_hands = 0
        for step in range(1, deal.players):
            for _ in range((deal.moves_left - deal.stock - step + deal.players - 1) // deal.players):
                sampler.holders[self.in_hands] = (self.seat + step) % deal.players
                self.in_hands += 1
        for index in range(self.in_hands, sampler.count):
            sampler.holders[index] = STOCK
        sampler.shuffle(0)
        sampler.mix(BURN_IN_STEPS * sampler.count, self.in_hands)

    def guess(self, deal: Deal) -> None:
        """Fill the other hands and the stock."""
        sampler = self.sampler
        if self.is_uniform:
            sampler.shuffle(0)
        else:
            sampler.mix(THINNING_STEPS * self.in_hands, self.in_hands)
            sampler.shuffle(self.in_hands)
        for seat in range(deal.players):
            if seat != self.seat:
                deal.hands[seat] = 0
        for index in range(self.in_hands):
            deal.hands[sampler.holders[index]] |= bits.bit(sampler.cards[index])
        first = kernel.CARDS - sampler.count
        for index in range(self.in_hands, sampler.count):
            deal.deck[first + index] = sampler.cards[index]


class Search:
    """Values the moves of the seat to move in `root`, on deals that `guesser` draws.

    A result is the side's points in this deal, less the mean of the other sides' points. `needs_all_suits` is the value
    of the rule `setante_needs_all_suits`.
    """

    def __init__(self, root: Deal, guesser: Guesser, needs_all_suits: bool) -> None:
        self.root = root
        self.guesser = guesser
        self.variant = root.variant & ~variants.ANY_SUITS | (0 if needs_all_suits else variants.ANY_SUITS)
        self.points = DealPoints()
        self.world = root.copy()
        self.stack = [root.copy() for _ in range(MAX_EXACT_MOVES + 1)]
        """The exact search has a deal for each depth here, and three sides' values for each in `values`."""
        self.values = [0.0] * 39
        self.standing = Standing(root.sides, [0, 0], 0)
        self.nodes = 0
        guesser.burn_in(root)

    def mind_the_score(self, score: list[int], target: int) -> None:
        """Make later results count the chance of winning the match too, given the `score` by side and the `target`."""
        self.standing = Standing(self.root.sides, score, target)

    def random_playouts(self, move: int, count: int) -> float:
        """Return a move's mean result when everyone then plays a random card and takes a random one of its captures."""
        total = 0.0
        deal = self.world
        rng = self.guesser.sampler.rng
        for _ in range(count):
            deal.load(self.root)
            self.guesser.guess(deal)
            deal.play(move)
            deal.play_out(rng)
            self._evaluate(deal, 0)
            total += self.values[self.root.turn % deal.sides]
        return total / count

    def playouts(self, moves: list[int], count: int, policy: Policy, exact_from: int) -> list[float]:
        """Return each move's total result over the same `count` guessed deals.

        `policy` plays for every seat until `exact_from` moves are left, at most 12. The rest is solved with open cards.
        """
        totals = [0.0] * len(moves)
        deal = self.stack[0]
        for _ in range(count):
            self.guesser.guess(self.world)
            for index in range(len(moves)):
                deal.load(self.world)
                deal.play(moves[index])
                while deal.moves_left > min(exact_from, MAX_EXACT_MOVES):
                    deal.play(policy.best_move(deal))
                totals[index] += self._solve(deal)
        return totals

    def solved(self, move: int) -> float:
        """Return a move's result under perfect play on one guessed deal.

        Raise `ValueError` if more than 12 moves are left.
        """
        if self.root.moves_left > MAX_EXACT_MOVES:
            raise ValueError(f"only the last {MAX_EXACT_MOVES} moves of a deal can be solved")
        self.guesser.guess(self.world)
        deal = self.stack[0]
        deal.load(self.world)
        deal.play(move)
        return self._solve(deal)

    def _solved_over_hands(self, seat: int) -> float:
        """Return a seat's mean result under perfect play, over every way to share the last cards between two hands."""
        root = self.root
        deal = self.stack[0]
        cards = root.hands[0] | root.hands[1]
        total = 0.0
        count = 0
        hand = cards
        while hand:
            if bits.count(hand) == root.hand_size:
                deal.load(root)
                deal.hands[0] = hand
                deal.hands[1] = cards ^ hand
                self._solve(deal)
                total += self.values[seat]
                count += 1
            hand = (hand - 1) & cards  # This steps through all the subsets.
        return total / count

    def _solve(self, deal: Deal) -> float:
        self.nodes = 0
        self._max_n(deal, 0)
        return self.values[self.root.turn % deal.sides]

    def _max_n(self, deal: Deal, depth: int) -> None:
        """Search with open cards, each side playing for itself, and leave the sides' results in `values` at `depth`."""
        here = 3 * depth
        if not deal.moves_left:
            self._evaluate(deal, here)
            return
        side = deal.turn % deal.sides
        self.values[here + side] = -1e9
        child = self.stack[depth + 1]
        move = deal.move_after(-1)
        while move >= 0:
            child.load(deal)
            child.play(move)
            self._max_n(child, depth + 1)
            if self.values[here + 3 + side] > self.values[here + side]:
                for each in range(3):
                    self.values[here + each] = self.values[here + 3 + each]
            self.nodes += 1
            if self.nodes > MAX_EXACT_NODES:
                return
            move = deal.move_after(move)

    def _evaluate(self, deal: Deal, here: int) -> None:
        """Write the value of a finished deal for each side into `values`, from index `here` on."""
        self.points.count(deal.piles, deal.sweeps, self.variant)
        for side in range(deal.sides):
            self.values[here + side] = self.standing.value(self.points.totals, side)
