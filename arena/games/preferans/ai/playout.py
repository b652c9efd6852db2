"""This playout describes Preferans to a network. playout.pxd gives the C types.

The suits are told in the order of their use to the mover, trumps first. A card is told by its place among those of its
suit that are still in play, from the top, or in betl from the bottom. So one lesson serves many positions.
"""

from collections.abc import Mapping

from arena.games import bits
from arena.games.parts.pen import Pen
from arena.games.parts.playout import Playout
from arena.games.preferans.rules import actions, kernel
from arena.games.preferans.rules.deal import PreferansDeal
from arena.games.preferans.rules.ledger import Ledger
from arena.games.preferans.rules.sheet import Sheet
from arena.games.preferans.rules.tradition import SWITCHES
from arena.games.preferans.rules.view import PHASES, PHASES_WITHIN
from arena.games.rng import Rng

ALL_CARDS = 0xFFFFFFFF
NO_TRUMP = 4
ASIDE = 2
"""The talon, and then the discard, is the holder ASIDE."""
PHASE_PLACES = {phase: place for place, phase in enumerate((*PHASES, *PHASES_WITHIN))}
REFA_WORTH = 18.0
"""A refa in hand is worth about as many points as its holder's next contract will bring without it."""


def switches_of(rules: Mapping[str, int]) -> int:
    """Return the rule options that are on or off as a mask, above which is the highest kontra."""
    names = (*SWITCHES, "refa_doubles_defenders", "clamp_bula")
    return sum([bool(rules[name]) << place for place, name in enumerate(names)]) | rules["kontra"] << len(names)


class PreferansPlayout(Playout):
    def __init__(self, deal: PreferansDeal, sheet: Sheet, before: Ledger, switches: int) -> None:
        """`before` is the ledger of `sheet`, and `switches` are those of the deal's rules."""
        self.begin(3, 3, 32)
        self.deal = deal
        self.sheet = sheet
        self.before = before
        self.switches = switches
        self.after_deal = before
        self.picked = self.trick = self.live = 0
        """The first card of a discard is picked. The live cards are those not yet out of play, as the mover knows."""
        self.bids = [0, 0, 0]
        """An offer of igra counts as a bid of 8."""
        self.played = [0, 0, 0]
        self.led = [0, 0, 0]
        self.thrown = [0, 0, 0]
        self.barred_from = [0, 0, 0]
        self.unused = [0, 0, 0]
        self.spared = [0, 0, 0]
        """A seat has shown no card that would have beaten a trick, and none below a card that it played in vain."""
        self.suits = [0, 1, 2, 3]

    def copy(self) -> Playout:
        twin = PreferansPlayout(self.deal.copy(), self.sheet, self.before, self.switches)
        twin.picked = self.picked
        twin.trick = self.trick
        for seat in range(3):
            twin.bids[seat] = self.bids[seat]
            twin.barred_from[seat] = self.barred_from[seat]
            twin.played[seat] = self.played[seat]
            twin.led[seat] = self.led[seat]
            twin.thrown[seat] = self.thrown[seat]
            twin.unused[seat] = self.unused[seat]
            twin.spared[seat] = self.spared[seat]
        return twin

    def take(self, move: int) -> None:
        deal = self.deal
        action = move
        if deal.tricks is not None:
            self._note_card(deal.turn, action)
        elif action < 32:
            self.picked |= bits.bit(action)
            if bits.count(self.picked) == 2:
                deal.put_aside(self.picked)
                self.picked = 0
            return
        elif deal.terms.declarer < 0 and action != actions.PASS:
            self.bids[deal.turn] = deal.auction.next_bid() if action == actions.RAISE else 8
        deal.play(action)
        if deal.tricks is not None and not deal.tricks.in_trick:
            self.trick = 0

    def _note_card(self, seat: int, card: int) -> None:
        tricks = self.deal.tricks
        assert tricks is not None
        suit = kernel.suit_cards(card >> 3)
        below = bits.bit(card) - 1
        self.played[seat] |= bits.bit(card)
        self.trick |= bits.bit(card)
        if not tricks.in_trick:
            self.led[seat] |= bits.bit(card)
            return
        if card >> 3 != tricks.led >> 3:
            self.barred_from[seat] |= kernel.suit_cards(tricks.led >> 3)
            if card >> 3 != tricks.trump:
                self.barred_from[seat] |= kernel.suit_cards(tricks.trump) & ALL_CARDS
                self.thrown[seat] |= bits.bit(card)
        if kernel.beats(card, tricks.best, tricks.trump):
            self.spared[seat] |= suit & below & (~(2 * bits.bit(tricks.best) - 1) if suit >> tricks.best & 1 else suit)
        else:
            self.spared[seat] |= suit & below
            self.unused[seat] |= suit & ~(2 * bits.bit(tricks.best) - 1) if suit >> tricks.best & 1 else 0

    def look(self) -> None:
        deal = self.deal
        self.turn = deal.turn
        self.over = deal.phase == "over"
        self.count = 0
        if self.over:
            self.after_deal = Ledger(*self.sheet)
            self.after_deal.write(deal.terms)
            return
        gone = (self.played[0] | self.played[1] | self.played[2]) ^ self.trick | self._own_discard()
        self.live = ALL_CARDS ^ gone
        self._place_cards()
        legal = deal.legal() & ~self.picked
        rest = legal
        while rest:
            action = bits.lowest(rest)
            rest &= rest - 1
            # Of cards in an unbroken run, only the lowest is offered.
            lower = self.live & kernel.suit_cards(action >> 3) & (bits.bit(action) - 1) if action < 32 else 0
            if not lower or not legal >> bits.highest(lower) & 1:
                self.offer(action)

    def _own_discard(self) -> int:
        return self.picked | self.deal.discard if self.turn == self.deal.terms.declarer else 0

    def _hand(self) -> int:
        return self.deal.hand(self.turn) & ~self.picked

    def _trump(self) -> int:
        contract = self.deal.terms.contract
        return contract - actions.SPADES if actions.SPADES <= contract < actions.BETL else NO_TRUMP

    def _place_cards(self) -> None:
        is_betl = self.deal.terms.contract == actions.BETL
        hand = self._hand()
        keys = [0, 0, 0, 0]
        for suit in range(4):
            own = 0
            rank = 0
            for step in range(8):
                card = 8 * suit + (step if is_betl else 7 - step)
                self.place_of[card] = rank
                own |= (hand >> card & 1) << 7 - rank
                rank += self.live >> card & 1
            keys[suit] = (suit == self._trump()) << 18 | bits.count(own) << 14 | own << 6 | rank << 2 | suit
        for suit in range(4):
            slot = 0
            for step in range(4):
                slot += keys[step] > keys[suit]
            self.suits[slot] = suit
            for card in range(8 * suit, 8 * suit + 8):
                self.place_of[card] += 8 * slot

    def _put_ranks(self, pen: Pen, cards: int) -> None:
        """Write the places of those cards of one suit that are live."""
        cards &= self.live
        while cards:
            pen.add_one(self.place_of[bits.lowest(cards)] & 7)
            cards &= cards - 1
        pen.at += 8

    def _unseen(self) -> int:
        return self.live & ~(self._hand() | self.trick)

    def describe(self, pen: Pen) -> None:
        deal = self.deal
        terms = self.deal.terms
        tricks = self.deal.tricks
        for slot in range(4):
            self._describe_suit(pen, self.suits[slot])
        for step in range(3):
            self._describe_seat(pen, (self.turn + step) % 3)
        pen.put_one(PHASE_PLACES[deal.phase], 7)
        pen.put_one(terms.contract - actions.SPADES, 6)
        pen.put_count(deal.auction.bid - 1, 6)
        pen.put_count(deal.auction.contract - 1, 6)
        pen.put_count(terms.kontra, 4)
        pen.put_bits(terms.igra | (self.picked != 0) << 1 | (self.before.refas_left != 0) << 2, 3)
        pen.put_bits(self.switches, 12)
        pen.put_count(self.switches >> 12, 4)
        pen.put(1 - max(min(self.before.all_bule(), 24), 0) / 24.0)
        pen.put(self.before.lowest_bula() < 0)
        pen.put_one(-1 if tricks is None else tricks.in_trick, 3)
        pen.put_count(0 if tricks is None else 10 - tricks.left, 8)
        pen.put_count(0 if tricks is None else 10 - tricks.left - terms.won[terms.declarer], 5)

    def _describe_suit(self, pen: Pen, suit: int) -> None:
        deal = self.deal
        tricks = self.deal.tricks
        cards = kernel.suit_cards(suit)
        hand = self._hand() & cards
        unseen = self._unseen() & cards
        talon = deal.talon if deal.shows_talon() else 0
        is_led = tricks is not None and tricks.in_trick and tricks.led >> 3 == suit
        self._put_ranks(pen, hand)
        self._put_ranks(pen, unseen)
        self._put_ranks(pen, talon & cards)
        self._put_ranks(pen, bits.bit(tricks.best) & cards if tricks is not None and tricks.in_trick else 0)
        pen.put_count(bits.count(hand), 6)
        pen.put_count(bits.count(unseen), 6)
        pen.put_one(-1 if deal.terms.contract else suit, 4)
        pen.put(not deal.terms.contract and suit + actions.SPADES >= max(deal.auction.bid, deal.auction.contract + 1))
        pen.put(is_led)
        pen.put(bits.count(self._own_discard() & cards))
        pen.put(bits.count(talon & cards))
        for step in range(3):
            seat = (self.turn + step) % 3
            pen.put(self.barred_from[seat] & cards != 0)
            pen.put(bits.count(self.played[seat] & cards) / 2.0)
            pen.put(bits.count(self.led[seat] & cards) / 2.0)
            pen.put(bits.count(self.thrown[seat] & cards) / 2.0)
            if step:
                pen.put(self.bids[seat] == suit + actions.SPADES)
                self._put_ranks(pen, self.unused[seat] & unseen)
                self._put_ranks(pen, self.spared[seat] & unseen)

    def _describe_seat(self, pen: Pen, seat: int) -> None:
        deal = self.deal
        terms = self.deal.terms
        tricks = self.deal.tricks
        roles = (seat == deal.dealer) | (seat == terms.declarer) << 1 | terms.came(seat) << 2
        roles |= (deal.auction.passed >> seat & 1) << 3 | (seat == terms.doubler) << 4 | (seat == terms.caller) << 5
        pen.put_bits(roles | (seat == deal.absent()) << 6 | (self.bids[seat] == 8) << 7, 8)
        pen.put(tricks is not None and tricks.in_trick and tricks.winner == seat)
        pen.put_count(self.bids[seat] % 8 - 1, 6)
        pen.put_count(terms.won[seat], 6)
        pen.put_count(self.before.refas[seat], 2)
        pen.put(1 - max(min(self.before.bula[seat], 24), 0) / 24.0)

    def describe_moves(self, pen: Pen) -> None:
        for place in range(self.count):
            action = self.options[place]
            end = pen.at + 104
            pen.put_one(action - 32, 13)
            if action < 32:
                self._describe_holding(pen, action >> 3)
                self._describe_card(pen, action)
            elif actions.SPADES <= action - actions.NAMING < actions.BETL:
                self._describe_holding(pen, action - actions.NAMING - actions.SPADES)
            pen.at = end

    def _describe_holding(self, pen: Pen, suit: int) -> None:
        cards = kernel.suit_cards(suit)
        pen.put_one(self.place_of[8 * suit] >> 3, 4)
        self._put_ranks(pen, self._hand() & cards)
        pen.put_count(bits.count(self._hand() & cards) - 1, 5)
        pen.put_count(bits.count(self._unseen() & cards), 5)
        pen.put(suit == self._trump())
        for step in range(1, 3):
            pen.put(self.barred_from[(self.turn + step) % 3] & cards != 0)

    def _describe_card(self, pen: Pen, card: int) -> None:
        tricks = self.deal.tricks
        suit = kernel.suit_cards(card >> 3)
        below = suit & (bits.bit(card) - 1)
        above = suit ^ below ^ bits.bit(card)
        follows = tricks is not None and tricks.in_trick > 0
        pen.put_one(self.place_of[card], 32)
        pen.put_one(self.place_of[card] & 7, 8)
        pen.put_count(bits.count(self._unseen() & above), 4)
        pen.put_count(bits.count(self._unseen() & below), 4)
        pen.put_count(bits.count(self._hand() & above), 3)
        pen.put_count(bits.count(self._hand() & below), 3)
        # The cards of the same run are as good as this one.
        stops = self.live & above & ~self._hand()
        run = self._hand() & above & (bits.bit(bits.lowest(stops)) - 1 if stops else above)
        pen.put_count(bits.count(run), 3)
        pen.put(self._hand() & above == run)
        pen.put_bits((tricks is None) | (tricks is not None and not follows) << 1 | follows << 2, 3)
        if tricks is not None and follows:
            pen.put(kernel.beats(card, tricks.best, tricks.trump))
            pen.put(card >> 3 != tricks.led >> 3)
        else:
            pen.at += 2
        pen.put(self.deal.shows_talon() and self.deal.talon >> card & 1)
        pen.put(self.deal.shows_talon() and self.deal.talon & self._unseen() & above != 0)
        pen.put(self.deal.terms.contract == actions.BETL)

    def describe_secrets(self, pen: Pen) -> None:
        """Write the other seats' lengths in each suit."""
        for slot in range(4):
            for holder in range(2):
                pen.put_count(bits.count(self.hidden(holder) & kernel.suit_cards(self.suits[slot])), 5)

    def hidden(self, holder: int) -> int:
        deal = self.deal
        if holder != ASIDE:
            return deal.hand((deal.turn + holder + 1) % 3)
        return deal.talon if not deal.shows_talon() else 0 if deal.turn == deal.terms.declarer else deal.discard

    def hide(self, holder: int, cards: int, chance: Rng) -> None:
        self.give((self.deal.turn + holder + 1) % 3 if holder != ASIDE else -1, cards)

    def give(self, seat: int, cards: int) -> None:
        """Replace a seat's hand, or with -1 the two cards that lie aside."""
        deal = self.deal
        if seat >= 0 and deal.tricks is not None:
            deal.tricks.hands[seat] = cards
        elif seat >= 0:
            deal.hands[seat] = cards
        elif deal.shows_talon():
            deal.discard = cards
        else:
            deal.talon = cards

    def barred(self, holder: int) -> int:
        deal = self.deal
        seat = (self.deal.turn + holder + 1) % 3
        if holder == ASIDE:
            return 0
        return self.barred_from[seat] | (deal.talon if deal.shows_talon() and seat != deal.terms.declarer else 0)

    def lead(self, seat: int) -> float:
        before = self.before
        after = self.after_deal
        refe = 0.0
        for other in range(3):
            refe += (after.refas[other] - before.refas[other]) * ((other == seat) - 1 / 3.0)
        return (after.thirds(seat) - before.thirds(seat)) / 3.0 + REFA_WORTH * refe

    def stake(self) -> float:
        terms = self.deal.terms
        if terms.declarer < 0:
            return 50.0
        return (5.0 * terms.value() if terms.contract else 40.0) * (2 if self.before.refas[terms.declarer] else 1)
