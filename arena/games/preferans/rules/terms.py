# cython: auto_pickle=True
"""The terms of a contract say who plays, who leads, and what each side needs. terms.pxd gives the C types."""

from collections.abc import Mapping

from arena.games import bits
from arena.games.preferans.rules import actions

DECLARER_NEEDS = 6
EACH_DEFENDER_NEEDS = 2
DEFENDERS_NEED = 4
DOUBLER_NEEDS = 5
IGRA_ADDS = 2
NO_TRUMP = 4
BETL_SUPE = 5
"""With `betl_supe`, a failed betl counts as this number of tricks for a defender."""


class Terms:
    """A set of seats is a mask. Where nobody has a role its seat is -1, and if all have passed the contract is 0.

    An option that the rules leave out is off.
    """

    def __init__(self, rules: Mapping[str, int]) -> None:
        self.rules = rules
        self.declarer = self.doubler = self.caller = -1
        self.contract = self.defending = self.kontra = 0
        self.igra = False
        self.won = [0, 0, 0]
        """These are the tricks of each seat."""

    def value(self) -> int:
        """Return the contract's value with igra and kontra, but with no refa."""
        return (2 * self.contract + (IGRA_ADDS if self.igra else 0)) << self.kontra

    def trump(self) -> int:
        """Return the suit of trumps, or NO_TRUMP, as also before a contract is named."""
        return self.contract - actions.SPADES if actions.SPADES <= self.contract < actions.BETL else NO_TRUMP

    def lacks_kontra(self) -> bool:
        """Say whether this is the spades that is played only under kontra, and has none."""
        is_plain_spades = self.contract == actions.SPADES and not self.igra and not self.kontra
        return is_plain_spades and bool(self.rules.get("spades_need_kontra"))

    def is_played(self) -> bool:
        return self.contract == actions.BETL or (self.defending != 0 and not self.lacks_kontra())

    def absent(self) -> int:
        """Return the seat that sits out, if there is one."""
        is_alone = bits.count(self.defending) == 1 and not self.kontra and self.caller < 0
        if is_alone and self.contract != actions.BETL and self.rules.get("absent_sits_out"):
            return 3 - self.declarer - bits.lowest(self.defending)
        return -1

    def leader(self, dealer: int) -> int:
        """Return the seat that leads to the first trick."""
        if self.contract == actions.SANS and self.rules.get("sans_through_declarer"):
            return (self.declarer + (1 if (self.declarer + 2) % 3 == self.absent() else 2)) % 3
        return (dealer + (2 if (dealer + 1) % 3 == self.absent() else 1)) % 3

    def made(self) -> bool:
        taken = self.won[self.declarer]
        return taken == 0 if self.contract == actions.BETL else taken >= DECLARER_NEEDS or not self.is_played()

    def answers_for(self, seat: int) -> bool:
        """Say whether a seat writes supe and can fall short. A doubler does so for both defenders."""
        if self.kontra:
            return seat == self.doubler
        return seat != self.declarer if self.contract == actions.BETL else self.is_played() and self.came(seat)

    def came(self, seat: int) -> bool:
        return self.defending >> seat & 1 != 0

    def counted(self, seat: int) -> int:
        """Return the tricks for which a seat that `answers_for` them writes supe."""
        if self.contract == actions.BETL:
            return BETL_SUPE if not self.made() and self.rules.get("betl_supe") else 0
        return self._together() if self.kontra or bits.count(self.defending) == 1 else self.won[seat]

    def duty(self, seat: int) -> int:
        """Outside betl, return the tricks that the declarer needs, or that a seat must count if it `answers_for`."""
        if seat == self.declarer:
            return DECLARER_NEEDS
        if self.kontra:
            return DOUBLER_NEEDS
        return DEFENDERS_NEED if bits.count(self.defending) == 1 and self.absent() < 0 else EACH_DEFENDER_NEEDS

    def falls_short(self, seat: int) -> bool:
        """Say whether a seat that `answers_for` the defence has the contract's value put on his bula."""
        if self.contract == actions.BETL:
            return self.kontra > 0 and self.made()
        are_saved = not self.kontra and self._together() >= DEFENDERS_NEED and self.rules.get("four_together")
        return self.counted(seat) < self.duty(seat) and not are_saved

    def copy(self) -> "Terms":
        duplicate = Terms(self.rules)
        duplicate.declarer = self.declarer
        duplicate.doubler = self.doubler
        duplicate.caller = self.caller
        duplicate.igra = self.igra
        duplicate.contract = self.contract
        duplicate.defending = self.defending
        duplicate.kontra = self.kontra
        duplicate.won = [self.won[0], self.won[1], self.won[2]]
        return duplicate

    def _together(self) -> int:
        return self.won[0] + self.won[1] + self.won[2] - self.won[self.declarer]
