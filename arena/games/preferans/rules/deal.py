# cython: auto_pickle=True
"""A deal goes through the auction, the discard, the contract, the defence, the calls and the play.

It works on masks and actions, for the referee and the environments alike. deal.pxd gives the C types.
"""

from collections.abc import Mapping

from arena.games import bits, pack
from arena.games.preferans.rules import actions
from arena.games.preferans.rules.auction import Auction
from arena.games.preferans.rules.kernel import Tricks
from arena.games.preferans.rules.terms import Terms

HAND_SIZE = 10


class PreferansDeal:
    def __init__(self, deck: bytes, dealer: int, rules: Mapping[str, int]) -> None:
        self.rules = rules
        self.dealer = dealer
        self.phase = "bid"
        self.turn = (dealer + 1) % 3
        self.hands = [0, 0, 0]
        """Once play has begun, `tricks` has the hands."""
        for index in range(3):
            self.hands[(self.turn + index) % 3] = pack.packet(deck, index * HAND_SIZE, HAND_SIZE)
        self.talon = pack.packet(deck, 3 * HAND_SIZE, 2)
        self.discard = 0
        self.auction = Auction(self.turn, bool(rules["igra"]))
        self.terms = Terms(rules)
        self.calls = 0
        """In phase kontra, these actions are legal."""
        self.tricks: Tricks | None = None

    def hand(self, seat: int) -> int:
        return self.hands[seat] if self.tricks is None else self.tricks.hands[seat]

    def set_hand(self, seat: int, cards: int) -> None:
        if self.tricks is None:
            self.hands[seat] = cards
        else:
            self.tricks.hands[seat] = cards

    def set_aside(self, cards: int) -> None:
        """Replace the cards that nobody holds: the talon until it is shown, and then the discard."""
        if self.shows_talon():
            self.discard = cards
        else:
            self.talon = cards

    def is_over(self) -> bool:
        return self.phase == "over" if self.tricks is None else self.tricks.over

    def absent(self) -> int:
        """Return the seat that play has begun without, or -1."""
        return -1 if self.tricks is None else self.tricks.absent

    def shows_talon(self) -> bool:
        return self.terms.declarer >= 0 and not self.terms.igra

    def legal(self) -> int:
        """Return the legal actions. In phase discard they are the cards of which `put_aside` takes two."""
        if self.tricks is not None:
            return self.tricks.legal()
        if self.terms.declarer < 0:
            return self.auction.legal()
        if not self.terms.contract:
            return actions.naming(self.auction.bid, actions.SANS) if self.discard else self.hands[self.turn]
        return self.calls or bits.bit(actions.DEFEND) | bits.bit(actions.STAY)

    def play(self, action: int) -> None:
        if self.tricks is not None:
            self.tricks.play(action)
            self.turn = self.tricks.turn
            self.terms.won[self.turn] = self.tricks.won[self.turn]  # Only the seat that now leads can have gained one.
            if self.tricks.over:
                self.phase = "over"
        elif self.terms.declarer < 0:
            self._bid(action)
        elif not self.terms.contract:
            self._name_contract(action - actions.NAMING)
        elif not self.calls:
            self._answer_contract(action)
        else:
            self._call(action)

    def put_aside(self, cards: int) -> None:
        self.hands[self.turn] ^= cards
        self.discard = cards
        self.phase = "contract"

    def copy(self) -> "PreferansDeal":
        duplicate = PreferansDeal.__new__(PreferansDeal)
        duplicate.rules = self.rules
        duplicate.dealer = self.dealer
        duplicate.phase = self.phase
        duplicate.turn = self.turn
        duplicate.talon = self.talon
        duplicate.discard = self.discard
        duplicate.hands = [self.hands[0], self.hands[1], self.hands[2]]
        duplicate.terms = self.terms.copy()
        duplicate.calls = self.calls
        duplicate.auction = self.auction.copy()
        duplicate.tricks = None if self.tricks is None else self.tricks.copy()
        return duplicate

    def _bid(self, action: int) -> None:
        auction = self.auction
        auction.play(action)
        self.terms.igra = auction.igra
        if not auction.over:
            self.phase = "igra" if auction.naming() else "bid"
            self.turn = auction.turn
        elif auction.holder < 0:
            self.phase = "over"
        else:
            self.terms.declarer = self.turn = auction.holder
            if auction.igra:
                self._name_contract(auction.contract)
            else:
                self.hands[self.turn] |= self.talon
                self.phase = "discard"

    def _name_contract(self, contract: int) -> None:
        self.terms.contract = contract
        if contract == actions.BETL:
            self.terms.defending = 7 ^ 1 << self.terms.declarer
            self._open_calls()
        else:
            self.phase = "defend"
            self.turn = (self.terms.declarer + 1) % 3

    def _answer_contract(self, action: int) -> None:
        self.terms.defending |= (action == actions.DEFEND) << self.turn
        self.turn = (self.turn + 1) % 3
        if self.turn == self.terms.declarer:
            self._open_calls()

    def _open_calls(self) -> None:
        """Give the word to the first who came, if he may call his partner or double."""
        if self.rules["calling"] and bits.count(self.terms.defending) == 1 and not self.terms.lacks_kontra():
            self.calls |= bits.bit(actions.CALL)
        if self.rules["kontra"] and self.terms.defending:
            self.calls |= bits.bit(actions.DOUBLE)
        if not self.calls:
            self._begin_play()
            return
        self.calls |= bits.bit(actions.PASS)
        self.phase = "kontra"
        self.turn = (self.terms.declarer + 1) % 3
        if not self.terms.came(self.turn):
            self.turn = (self.turn + 1) % 3

    def _call(self, action: int) -> None:
        terms = self.terms
        if action == actions.CALL:
            terms.caller = self.turn
        elif action == actions.DOUBLE:
            terms.doubler = terms.doubler if terms.kontra else self.turn
            terms.kontra += 1
            if terms.kontra < self.rules["kontra"]:
                self.turn = terms.declarer if terms.kontra % 2 else terms.doubler
                self.calls = bits.bit(actions.PASS) | bits.bit(actions.DOUBLE)
                return
        elif not terms.kontra and terms.came((self.turn + 1) % 3):
            self.turn = (self.turn + 1) % 3
            return
        self._begin_play()

    def _begin_play(self) -> None:
        """Lead to the first trick, or end a deal whose contract is not played."""
        terms = self.terms
        is_betl = self.terms.contract == actions.BETL
        if not terms.is_played():
            self.phase = "over"
            return
        self.phase = "play"
        self.turn = terms.leader(self.dealer)
        self.tricks = Tricks(
            [self.hands[0], self.hands[1], self.hands[2]],
            self.turn,
            terms.trump(),
            terms.declarer if is_betl else -1,
            terms.absent(),
            terms.declarer if self.rules["stop_at_five"] and not is_betl else -1,
        )
