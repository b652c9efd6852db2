"""Track what each Preferans seat has shown by its calls and its cards. tracker.pxd gives the C types."""

from collections.abc import Mapping

from arena.games import bits
from arena.games.preferans.rules import actions, kernel
from arena.games.preferans.rules.deal import PreferansDeal
from arena.games.preferans.rules.ledger import Ledger
from arena.games.preferans.rules.tradition import SWITCHES

ALL_CARDS = 0xFFFFFFFF
NO_TRUMP = 4


def switches_of(rules: Mapping[str, int]) -> int:
    """Return a mask of the rule options that are on or off."""
    names = (*SWITCHES, "refa_doubles_defenders", "clamp_bula")
    return sum([bool(rules[name]) << index for index, name in enumerate(names)])


class PreferansTracker:
    """A deal with what is publicly known of it beyond the cards that lie open. The lists are by seat."""

    def __init__(self) -> None:
        if not bits.COMPILED:
            self.bids = [0] * 3
            self.igre = [0] * 3
            """A seat that has offered igra has the contract that it named, or 0. The others have -1."""
            self.played = [0] * 3
            self.led = [0] * 3
            self.thrown = [0] * 3
            """These cards neither followed suit nor trumped."""
            self.unfollowed = [0] * 3
            """A seat has not followed the suits of this mask."""
            self.voids = [0] * 3
            """A seat is void in the suits that it has not followed, and in trumps if it did not trump then."""
            self.unplayed_winners = [0] * 3
            """These cards would have won a trick that the seat lost in their suit, so it is unlikely to hold them."""
            self.unplayed_cheaper = [0] * 3
            """These lower cards would have done as well as one that the seat played."""
            self.suits = [0] * 4
            self.slots = [0] * 32

    def start(self, deal: PreferansDeal, ledger: Ledger) -> None:
        """Begin a deal. The ledger is as it stood before the deal."""
        self.deal = deal
        self.ledger = ledger
        self.picked = 0
        """This card has been picked as the first of a discard."""
        self.trick = 0
        for seat in range(3):
            self.igre[seat] = -1
            self.bids[seat] = self.unfollowed[seat] = self.voids[seat] = 0
            self.played[seat] = self.led[seat] = self.thrown[seat] = 0
            self.unplayed_winners[seat] = self.unplayed_cheaper[seat] = 0

    def copy(self) -> "PreferansTracker":
        other = PreferansTracker.__new__(PreferansTracker) if bits.COMPILED else PreferansTracker()
        other.deal = self.deal.copy()
        other.ledger = self.ledger
        other.picked = self.picked
        other.trick = self.trick
        for seat in range(3):
            other.bids[seat] = self.bids[seat]
            other.igre[seat] = self.igre[seat]
            other.played[seat] = self.played[seat]
            other.led[seat] = self.led[seat]
            other.thrown[seat] = self.thrown[seat]
            other.unfollowed[seat] = self.unfollowed[seat]
            other.voids[seat] = self.voids[seat]
            other.unplayed_winners[seat] = self.unplayed_winners[seat]
            other.unplayed_cheaper[seat] = self.unplayed_cheaper[seat]
        return other

    def play(self, action: int) -> None:
        """Take an action. A discard is two, one for each card."""
        deal = self.deal
        if deal.tricks is not None:
            self._note_card(deal.turn, action)
        elif action < actions.PASS:
            self.picked |= bits.bit(action)
            if bits.count(self.picked) == 2:
                deal.put_aside(self.picked)
                self.picked = 0
            return
        elif action == actions.RAISE:
            self.bids[deal.turn] = deal.auction.next_bid()
        elif deal.terms.declarer < 0 and action != actions.PASS:
            self.igre[deal.turn] = 0 if action == actions.IGRA else action - actions.NAMING
        deal.play(action)
        if deal.tricks is not None and not deal.tricks.in_trick:
            self.trick = 0

    def _note_card(self, seat: int, card: int) -> None:
        tricks = self.deal.tricks
        assert tricks is not None
        self.played[seat] |= bits.bit(card)
        self.trick |= bits.bit(card)
        if not tricks.in_trick:
            self.led[seat] |= bits.bit(card)
            return
        self.unfollowed[seat] |= kernel.shown_voids(tricks.led, card, NO_TRUMP)
        self.voids[seat] |= kernel.shown_voids(tricks.led, card, tricks.trump)
        if card >> 3 != tricks.led >> 3 and card >> 3 != tricks.trump:
            self.thrown[seat] |= bits.bit(card)
        suit = kernel.suit_cards(card >> 3)
        lower = suit & (bits.bit(card) - 1)
        above_best = suit & ~(2 * bits.bit(tricks.best) - 1)
        best_is_of_suit = card >> 3 == tricks.best >> 3
        if kernel.beats(card, tricks.best, tricks.trump):
            self.unplayed_cheaper[seat] |= lower & above_best if best_is_of_suit else lower
        else:
            self.unplayed_cheaper[seat] |= lower
            self.unplayed_winners[seat] |= above_best if best_is_of_suit else 0

    # The rest is as the seat to move knows it.

    def hand(self) -> int:
        return self.deal.hand(self.deal.turn) & ~self.picked

    def own_discard(self) -> int:
        return self.picked | self.deal.discard if self.deal.turn == self.deal.terms.declarer else 0

    def live(self) -> int:
        """Return the cards that are not known to be out of play. Those of the present trick still count."""
        return ALL_CARDS ^ ((self.played[0] | self.played[1] | self.played[2]) ^ self.trick | self.own_discard())

    def unseen(self) -> int:
        return self.live() & ~(self.hand() | self.trick)

    def order_cards(self) -> None:
        """Put `suits` in a canonical order, and give each card its slot: 8 × its suit's index there + its rank.

        Trumps come first, and then the mover's longest and strongest suits. A rank counts only the live cards, from
        the top, or in betl from the bottom. So one lesson serves many positions.
        """
        is_betl = self.deal.terms.contract == actions.BETL
        trump = self.deal.terms.trump()
        hand = self.hand()
        live = self.live()
        keys = [0, 0, 0, 0]
        for suit in range(4):
            own_ranks = 0
            rank = 0
            for step in range(8):
                card = 8 * suit + (step if is_betl else 7 - step)
                self.slots[card] = rank
                own_ranks |= (hand >> card & 1) << 7 - rank
                rank += live >> card & 1
            keys[suit] = (suit == trump) << 18 | bits.count(own_ranks) << 14 | own_ranks << 6 | rank << 2 | suit
        for suit in range(4):
            ahead = 0
            for step in range(4):
                ahead += keys[step] > keys[suit]
            self.suits[ahead] = suit
            for card in range(8 * suit, 8 * suit + 8):
                self.slots[card] += 8 * ahead
