# cython: auto_pickle=True
"""The auction decides who declares, and the lowest contract that he may name. auction.pxd gives the C types."""

from arena.games import bits
from arena.games.preferans.rules import actions


class Auction:
    """A set of seats is a mask here. The first offer of igra ends the bidding of numbers."""

    def __init__(self, first: int, allows_igra: bool) -> None:
        self.first = self.turn = first
        self.allows_igra = allows_igra
        self.spoken = self.bid = self.passed = 0
        self.holder = -1
        self.over = self.igra = False
        self.contract = 0
        """In an igra the holder has named this contract, the highest so far."""
        self.to_name = 0
        """These seats have said a plain igra, and have yet to name its suit."""

    def naming(self) -> bool:
        """Say whether the suits of igre are being named, as they are once all three have spoken."""
        return self.igra and self.spoken >= 3

    def holds(self) -> bool:
        """Say whether the seat to speak comes before the holder, and so takes the bid over and does not raise it."""
        return self.holder >= 0 and (self.turn + 3 - self.first) % 3 < (self.holder + 3 - self.first) % 3

    def next_bid(self) -> int:
        return self.bid if self.holds() else max(self.bid + 1, actions.SPADES)

    def legal(self) -> int:
        if self.naming():
            suits = actions.naming(max(self.contract + 1, actions.SPADES), actions.BETL - 1)
            return suits | bits.bit(actions.PASS) if self.contract else suits
        legal = bits.bit(actions.PASS)
        if not self.igra and self.next_bid() <= actions.SANS:
            legal |= bits.bit(actions.RAISE)
        if self.allows_igra and self.spoken < 3:
            legal |= actions.naming(max(self.contract + 1, actions.BETL), actions.SANS)
            legal |= 0 if self.contract else bits.bit(actions.IGRA)
        return legal

    def play(self, action: int) -> None:
        seat = self.turn
        self.to_name &= ~(1 << seat)
        if action == actions.PASS:
            self.passed |= 1 << seat
        elif action == actions.RAISE:
            self.bid = self.next_bid()
            self.holder = seat
        elif action == actions.IGRA:
            self.igra = True
            self.to_name = self.to_name | 1 << seat
        else:
            self.igra = True
            self.contract = action - actions.NAMING
            self.holder = seat
            self.to_name = self.to_name if self.contract < actions.BETL else 0
        self.spoken += 1

        speakers = self.to_name if self.naming() else 7 ^ self.passed
        self.over = not speakers or (not self.igra and self.holder >= 0 and speakers == 1 << self.holder)
        self.turn = (seat + 1) % 3
        while not self.over and not speakers >> self.turn & 1:
            self.turn = (self.turn + 1) % 3

    def copy(self) -> "Auction":
        duplicate = Auction(self.first, self.allows_igra)
        duplicate.turn = self.turn
        duplicate.spoken = self.spoken
        duplicate.bid = self.bid
        duplicate.passed = self.passed
        duplicate.holder = self.holder
        duplicate.over = self.over
        duplicate.igra = self.igra
        duplicate.contract = self.contract
        duplicate.to_name = self.to_name
        return duplicate
