"""This stepper plays Skopa for a vector environment. It writes what encoding.py does; stepper.pxd gives the C types."""

from typing import Any

from arena.games import bits
from arena.games.parts.stepper import Stepper
from arena.games.rules import Rules
from arena.games.skopa.rules import kernel
from arena.games.skopa.rules.kernel import Deal
from arena.games.skopa.rules.points import is_won
from arena.games.skopa.rules.variants import variant_of


class SkopaStepper(Stepper):
    def __init__(self, rules: Rules, sides: tuple[int, ...], observation: Any, mask: Any) -> None:
        super().__init__(sides, rules["max_deals"], observation, mask)
        self.hand_size = rules["hand_size"]
        self.table_cards = rules["table_cards"]
        self.target = rules["target"]
        self.variant = variant_of(rules)
        self.card = -1
        self.taken = 0
        """A move is built up from its card and the cards picked to be taken."""

    def begin_match(self) -> None:
        self.totals = [0, 0, 0]
        self.card = -1
        self.taken = 0
        self._next_deal()

    def advance(self) -> None:
        while True:
            if not self.deal.moves_left:
                self._score()
                if self.over:
                    return
                self._next_deal()
            self.turn = self.deal.turn
            if self.card < 0:
                self.allowed = self.deal.hands[self.turn]
            elif not self._narrow_captures():
                continue
            if self.allowed & (self.allowed - 1):
                return
            self.take(bits.lowest(self.allowed) + (0 if self.card < 0 else 40))

    def take(self, action: int) -> None:
        if action < 40:
            self.card = action
        else:
            self.taken |= bits.bit(action - 40)

    def _narrow_captures(self) -> bool:
        """Allow the cards of the captures that are still open, or play the move if only one is. Say if several are."""
        deal = self.deal
        count = 0
        last = 0
        self.allowed = 0
        capture = kernel.next_capture(deal.table, self.card, 0, self.variant)
        while capture:
            if capture & self.taken == self.taken:
                count = count + 1
                last = capture
                self.allowed |= capture ^ self.taken
            capture = kernel.next_capture(deal.table, self.card, capture, self.variant)
        if count > 1:
            return True
        self.played[self.turn] |= bits.bit(self.card)
        deal.play(self.card * bits.bit(40) | last)
        self.card = -1
        self.taken = 0
        return False

    def describe(self) -> None:
        deal = self.deal
        seat = self.turn
        hand = deal.hands[seat]
        takers = 0
        values = kernel.takers_of(deal.table, self.variant)
        self.put_cards(hand, 40)
        while hand:
            takers |= bits.bit(bits.lowest(hand)) * (values >> kernel.value_of(bits.lowest(hand)) & 1)
            hand &= hand - 1
        self.put_cards(takers, 40)
        self.put_cards(deal.table, 40)
        for step in range(deal.sides):
            self.put_cards(deal.piles[(seat + step) % deal.sides], 40)
        for step in range(1, deal.players):
            self.put_cards(self.played[(seat + step) % deal.players], 40)
        for step in range(deal.sides):
            self.put(deal.sweeps[(seat + step) % deal.sides] / 10.0)
        for step in range(deal.sides):
            self.put(1.0 * self.totals[(seat + step) % deal.sides] / self.target)
        for step in range(deal.sides):
            self.put(deal.last_capture == (seat + step) % deal.sides)
        self.put_cards(bits.bit((self.dealer + deal.players - seat) % deal.players), deal.players)
        self.put(deal.stock / 40.0)
        self.put_cards(0 if self.card < 0 else bits.bit(self.card), 40)
        self.put_cards(self.taken, 40)
        self.allow(self.allowed, 0 if self.card < 0 else 40)

    def _next_deal(self) -> None:
        self.dealer = (self.deals + self.seats - 1) % self.seats
        self.deal = Deal(self.decks(), self.seats, self.hand_size, self.table_cards, self.dealer, self.variant)
        self.deals += 1
        self.played = [0, 0, 0, 0]

    def _score(self) -> None:
        deal = self.deal
        scores = []
        for side in range(deal.sides):
            self.totals[side] += deal.points(side)
            scores.append(self.totals[side])
        self.end_deal(scores, is_won(scores, self.target))
