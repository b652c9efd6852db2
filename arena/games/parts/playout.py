# cython: boundscheck=False, wraparound=False, initializedcheck=False
"""A playout is one deal with every card placed, which describes itself to a network and plays the moves chosen.

What a game's playout writes is part of the meaning of a champion's weights: after changing it, train again.
playout.pxd gives the C types.
"""

from typing import Any

from arena.games import bits
from arena.games.parts.pen import Pen
from arena.games.rng import Rng

MOST_MOVES = 64
"""Only a contrived Skopa table offers more, and the rest are then left out."""
RULED_OUT = 1e-12


class Playout:
    """A game's playout gives the methods that raise NotImplementedError.

    The holders of the hidden cards are the other seats, from the mover's left, and last the cards that nobody holds.
    """

    def begin(self, seats: int, holders: int, places: int) -> None:
        """Do the work of `__init__`, which compiled code could call only slowly."""
        self.seats = seats
        self.holders = holders
        self.places = places
        self.turn = self.count = 0
        self.over = False
        if bits.needs_lists():
            self.options = [0] * 64
            """The first `count` of these are the moves worth telling apart."""
            self.place_of = [0] * 40
            """A hidden card is known to the network by one of `places`, which cards of the same kind may share."""

    def copy(self) -> "Playout":
        """Return a twin, which must `look` before it is described."""
        raise NotImplementedError

    def take(self, move: int) -> None:
        raise NotImplementedError

    def look(self) -> None:
        """Set `over`, `turn`, `options` and `place_of` for the position as it now is."""
        raise NotImplementedError

    def describe(self, pen: Pen) -> None:
        """Write what the seat to move knows."""
        raise NotImplementedError

    def describe_moves(self, pen: Pen) -> None:
        """Write what that seat knows of each of its options."""
        raise NotImplementedError

    def describe_secrets(self, pen: Pen) -> None:
        """Write what helps to value the position but that seat cannot know, beside where the hidden cards are."""
        raise NotImplementedError

    def hidden(self, holder: int) -> int:
        """Return the cards of a holder that the seat to move has not seen."""
        raise NotImplementedError

    def hide(self, holder: int, cards: int, chance: Rng) -> None:
        raise NotImplementedError

    def barred(self, holder: int) -> int:
        """Return the cards that the rules show a holder not to have."""
        raise NotImplementedError

    def lead(self, seat: int) -> float:
        """Return what a seat has gained on the others in this deal so far, in points."""
        raise NotImplementedError

    def stake(self) -> float:
        """Return roughly how many points are still at stake. A network values the position in this unit."""
        raise NotImplementedError

    def moves(self) -> list[int]:
        return [self.options[place] for place in range(self.count)]

    def offer(self, move: int) -> None:
        if self.count < MOST_MOVES:
            self.options[self.count] = move
            self.count += 1

    def play(self, move: int) -> None:
        """Play any legal move, and all the forced ones that follow."""
        self.take(move)
        self.look()
        while self.count == 1:
            self.take(self.options[0])
            self.look()

    def after(self, move: int) -> "Playout":
        twin = self.copy()
        twin.play(move)
        return twin

    def reveal(self, pen: Pen) -> None:
        """Write how many hidden cards of each place each holder has, and then the other secrets."""
        for holder in range(self.holders):
            cards = self.hidden(holder)
            while cards:
                pen.add_one(self.place_of[bits.lowest(cards)] * self.holders + holder)
                cards &= cards - 1
        pen.at += self.places * self.holders
        self.describe_secrets(pen)

    def guesses(self, odds: Any, count: int, seed: int) -> list["Playout"]:
        """Return twins with the hidden cards dealt anew, each to a holder in proportion to its `odds[place, holder]`.

        Two cards are swapped by the rule of Metropolis et al., "Equation of State Calculations by Fast Computing
        Machines" (1953).
        """
        chance = Rng(seed)
        found = []
        size = 0
        cards = [0] * 40
        owners = [0] * 40
        weights = [0.0] * 160
        unseen = 0
        for holder in range(self.holders):
            unseen |= self.hidden(holder)
        # The cards are taken in sort order, so that no guess depends on where they really are.
        for holder in range(self.holders):
            for _ in range(bits.count(self.hidden(holder))):
                card = bits.lowest(unseen)
                unseen &= unseen - 1
                cards[size] = card
                owners[size] = holder
                size = size + 1
                for other in range(self.holders):
                    is_barred = self.barred(other) >> card & 1
                    weights[4 * card + other] = RULED_OUT if is_barred else odds[self.place_of[card], other]
        for number in range(count):
            for _ in range(size * (8 if number else 100)):
                one = chance.below(size)
                other = chance.below(size)
                now = weights[4 * cards[one] + owners[one]] * weights[4 * cards[other] + owners[other]]
                then = weights[4 * cards[other] + owners[one]] * weights[4 * cards[one] + owners[other]]
                if then >= now * chance.fraction():
                    cards[one], cards[other] = cards[other], cards[one]
            twin = self.copy()
            for holder in range(self.holders):
                held = 0
                for one in range(size):
                    held |= bits.bit(cards[one]) if owners[one] == holder else 0
                if held:
                    twin.hide(holder, held, chance)
            twin.look()
            found.append(twin)
        return found


def describe_all(playouts: list[Playout], pen: Pen, seen_size: int, secret_size: int) -> None:
    """Write a row for each playout, with its secrets if they have a size. That of a finished one stays empty."""
    for playout in playouts:
        end = pen.at + seen_size + secret_size
        if not playout.over:
            playout.describe(pen)
            if secret_size:
                playout.reveal(pen)
        pen.at = end


def describe_all_moves(playouts: list[Playout], pen: Pen) -> None:
    for playout in playouts:
        playout.describe_moves(pen)


def note_standings(playouts: list[Playout], turns: Any, seats: Any, stakes: Any, leads: Any) -> None:
    """Fill a row of each array for each playout. Where `leads` has more places than seats, these come round again."""
    for row in range(len(playouts)):
        playout = playouts[row]
        turns[row] = playout.turn
        seats[row] = playout.seats
        stakes[row] = 0.0 if playout.over else playout.stake()
        for seat in range(leads.shape[1]):
            leads[row, seat] = playout.lead(seat) if seat < playout.seats else leads[row, seat - playout.seats]


def successors(playouts: list[Playout], rows: Any, places: Any) -> list[Playout]:
    """Return for each of `rows` that playout after the option at the matching place."""
    found = []
    for at in range(len(rows)):
        playout = playouts[rows[at]]
        found.append(playout.after(playout.options[places[at]]))
    return found


def play_all(playouts: list[Playout], places: Any) -> None:
    """Play in each playout the option at its place."""
    for row in range(len(playouts)):
        playout = playouts[row]
        playout.play(playout.options[places[row]])
