"""This stepper plays Preferans for a vector environment. It writes what encoding.py does; see stepper.pxd for types."""

from typing import Any

from arena.games import bits
from arena.games.parts.stepper import Stepper
from arena.games.preferans.rules import actions
from arena.games.preferans.rules.deal import PreferansDeal
from arena.games.preferans.rules.ledger import Ledger
from arena.games.preferans.rules.sheet import Sheet
from arena.games.preferans.rules.tradition import has_tradition
from arena.games.preferans.rules.view import PHASES, PHASES_WITHIN
from arena.games.rules import Rules

PHASE_BITS = {phase: 1 << place for place, phase in enumerate((*PHASES, *PHASES_WITHIN))}


class PreferansStepper(Stepper):
    def __init__(self, rules: Rules, observation: Any, mask: Any) -> None:
        super().__init__((0, 1, 2), rules["max_deals"], observation, mask)
        self.rules = rules
        self.traditional = has_tradition(rules)
        self.first_bula = rules["bula"]
        self.blank = Sheet.blank(rules)
        self.picked = 0
        """This card has been picked as the first of a discard."""

    def begin_match(self) -> None:
        self.ledger = Ledger(*self.blank)
        self._next_deal()

    def advance(self) -> None:
        while True:
            if self.deal.phase == "over":
                self.ledger.write(self.deal.terms)
                self.end_deal(self.ledger.scores(), self.ledger.ends_match(bool(self.rules["sum_to_zero"])))
                if self.over:
                    return
                self._next_deal()
            self.turn = self.deal.turn
            self.legal = self.deal.legal() & ~self.picked
            if self.legal & (self.legal - 1):
                return
            self.take(bits.lowest(self.legal))

    def take(self, action: int) -> None:
        deal = self.deal
        seat = self.turn
        if deal.tricks is not None:
            self.played[seat] |= bits.bit(action)
            if deal.tricks.in_trick and action >> 3 != deal.tricks.led >> 3:
                self.voids[seat] |= 1 << (deal.tricks.led >> 3)
            self.last_card = action
        elif action < 32:
            self.picked |= bits.bit(action)
            if bits.count(self.picked) == 2:
                deal.put_aside(self.picked)
                self.picked = 0
            return
        elif action == actions.RAISE:
            self.bids[seat] = deal.auction.next_bid()
        elif deal.terms.declarer < 0 and action != actions.PASS:
            self.igre[seat] = 0 if action == actions.IGRA else action - actions.NAMING
        deal.play(action)

    def describe(self) -> None:
        deal = self.deal
        seat = self.turn
        tricks = self.deal.tricks
        self.put_cards(deal.hand(seat), 32)
        self.put_cards(deal.talon if deal.shows_talon() else 0, 32)
        self.put_cards(deal.discard if seat == deal.terms.declarer else 0, 32)
        self.put_cards(bits.bit(tricks.led) if tricks is not None and tricks.in_trick else 0, 32)
        self.put_cards(bits.bit(self.last_card) if tricks is not None and tricks.in_trick == 2 else 0, 32)
        for step in range(3):
            self.put_cards(self.played[(seat + step) % 3], 32)
        phase = PHASE_BITS[deal.phase]
        self.put_cards(phase & 31, 5)
        self.put_cards(bits.bit(deal.terms.contract) >> 2, 6)
        self.put_cards(bits.bit(deal.auction.bid) >> 2, 6)
        for step in range(3):
            self._describe_seat((seat + step) % 3)
        if self.traditional:
            self.put_cards(phase >> 5, 2)
            self.put(deal.terms.igra)
            self.put(deal.terms.kontra / 4.0)
            self.put(1 if self.ledger.refas_left < 0 else self.ledger.refas_left / 2.0)
            for step in range(3):
                each = (seat + step) % 3
                roles = (self.igre[each] >= 0) | (each == deal.terms.doubler) << 1 | (each == deal.terms.caller) << 2
                self.put_cards(roles | (each != deal.absent()) << 3, 4)
                self.put(max(self.igre[each], 0) / 7.0)
        self.put_cards(self.picked, 32)
        self.allow(self.legal, 0)

    def _describe_seat(self, seat: int) -> None:
        deal = self.deal
        roles = (seat == deal.dealer) | (seat == deal.terms.declarer) << 1 | (deal.terms.defending >> seat & 1) << 2
        self.put_cards(roles | (deal.auction.passed >> seat & 1) << 3, 4)
        self.put(self.bids[seat] / 7.0)
        self.put_cards(self.voids[seat], 4)
        self.put(deal.terms.won[seat] / 10.0)
        self.put(self.ledger.refas[seat] / 2.0)
        self.put(self.ledger.bula[seat] / (4.0 * self.first_bula))
        for step in range(3):
            if (self.turn + step) % 3 != seat:
                self.put(self.ledger.supe[3 * seat + (self.turn + step) % 3] / (20.0 * self.first_bula))

    def _next_deal(self) -> None:
        self.deal = PreferansDeal(self.decks(), (self.deals + 2) % 3, self.rules)
        self.deals += 1
        self.played = [0, 0, 0]
        self.voids = [0, 0, 0]
        self.bids = [0, 0, 0]
        self.igre = [-1, -1, -1]
        """A seat that has offered igra has the contract that it named, or 0."""
        self.picked = self.last_card = 0
