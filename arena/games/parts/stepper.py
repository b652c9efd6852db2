# cython: boundscheck=False, wraparound=False, initializedcheck=False
"""A stepper plays one match after another on action numbers, and writes its rows of a vector environment's arrays.

It must agree with the game's `Encoding`, which says the same of a view. stepper.pxd gives the C types.
"""

from collections.abc import Callable
from typing import Any

from arena.games import bits


class Stepper:
    """A game's stepper gives the methods that raise NotImplementedError, and calls `end_deal`."""

    def __init__(self, sides: tuple[int, ...], most_deals: int, observation: Any, mask: Any) -> None:
        self.seats = len(sides)
        self.most_deals = most_deals
        self.sides = [*sides, 0, 0][:4]
        self.observation = observation
        self.mask = mask
        self.leads = [0.0] * 4
        self.paid = [0.0] * 4
        """Each seat has been rewarded for so much of its lead."""
        self.turn = self.deals = self.written = 0
        self.over = self.scored = False

    def restart(self, decks: Callable[[], bytes]) -> None:
        """Begin a match. One that would end without a decision is passed over."""
        self.decks = decks
        self.over = True
        while self.over:
            self.deals = 0
            self.over = False
            self.leads = [0.0] * 4
            self.paid = [0.0] * 4
            self.begin_match()
            self.advance()
        self.show()

    def begin_match(self) -> None:
        raise NotImplementedError

    def advance(self) -> None:
        """Deal, and take every forced action, until the seat at `turn` has a choice or the match is over."""
        raise NotImplementedError

    def take(self, action: int) -> None:
        raise NotImplementedError

    def describe(self) -> None:
        """Write the observation of the seat to move by `put` and `put_cards`, and its actions by `allow`."""
        raise NotImplementedError

    def end_deal(self, scores: list[int], decided: bool) -> None:
        total = 0
        for score in scores:
            total += score
        for seat in range(self.seats):
            score = scores[self.sides[seat]]
            self.leads[seat] = score - 1.0 * total / len(scores)
        self.scored = True
        self.over = decided or self.deals >= self.most_deals

    def show(self) -> None:
        self.observation[:] = 0
        self.mask[:] = 0
        self.written = 0
        self.describe()

    def put(self, value: float) -> None:
        """Write the next value, cut to lie between -1 and 1."""
        self.observation[self.written] = max(min(value, 1.0), -1.0)
        self.written += 1

    def put_cards(self, cards: int, size: int) -> None:
        """Write the next `size` values from the bits of a mask."""
        while cards:
            self.observation[self.written + bits.lowest(cards)] = 1
            cards &= cards - 1
        self.written += size

    def allow(self, actions: int, first: int) -> None:
        """Allow the actions of a mask whose lowest bit is the action `first`."""
        while actions:
            self.mask[first + bits.lowest(actions)] = 1
            actions &= actions - 1


def step_all(steppers: list[Stepper], actions: Any, seats: Any, rewards: Any, scored: Any, over: Any) -> None:
    """Take one action in each match, and begin those that end anew. Raise ValueError first if any is masked."""
    for row in range(len(steppers)):
        stepper = steppers[row]
        action = actions[row]
        if action < 0 or action >= stepper.mask.shape[0] or not stepper.mask[action]:
            raise ValueError(f"action {action} is masked in match {row}")
    for row in range(len(steppers)):
        stepper = steppers[row]
        stepper.scored = False
        stepper.take(actions[row])
        stepper.advance()
        for seat in range(stepper.seats):
            rewards[row, seat] = stepper.leads[seat] - stepper.paid[seat]
            stepper.paid[seat] = stepper.leads[seat]
        scored[row] = stepper.scored
        over[row] = stepper.over
        if stepper.over:
            stepper.restart(stepper.decks)
        else:
            stepper.show()
        seats[row] = stepper.turn
