# cython: boundscheck=False, wraparound=False, initializedcheck=False
"""Step the matches of a vector environment on action numbers. stepper.pxd gives the C types.

The game's position plays each deal, and its state deals and scores. No move is spelled out, and nothing is recorded.
"""

from random import Random
from typing import Any

from arena.games import bits
from arena.games.driver import playable_deck
from arena.games.parts.features import FeatureWriter
from arena.games.rules import Game, Rules


class Stepper:
    """One match after another, shown in one row of the observations and of the masks."""

    def __init__(self, game: Game, rules: Rules, writer: FeatureWriter, row: int, mask: Any) -> None:
        self.game = game
        self.pack = game.pack
        self.state = game.start(rules)
        self.position = game.position(rules)
        self.sides = game.sides(rules)
        self.writer = writer
        self.row = row
        self.mask = mask

    def reset(self, rng: Random) -> None:
        """Begin a match, and take the decks of all matches from this generator."""
        self.mask[:] = 0
        self.random_bits = rng.getrandbits
        self._restart()

    def _restart(self) -> None:
        """Begin a match. One that would end without a decision is passed over."""
        while True:
            self.state = self.state.renewed(self.game)
            self.leads = [0.0] * len(self.sides)
            self.rewarded = self.leads
            """The rewards so far add up to these leads. Both lists are replaced, never changed."""
            self._deal()
            self._advance()
            if not self.state.over:
                self._show()
                return

    def _deal(self) -> None:
        deck = self.pack.shuffled(self.random_bits(256).to_bytes(32, "little"))
        self.state.deal(playable_deck(self.game, self.state, deck))
        self.position.follow(self.state)

    def _advance(self) -> None:
        """Take forced actions, score and deal, until a seat has a choice or the match is over."""
        position = self.position
        while True:
            self.legal = position.legal_actions()
            if self.legal & (self.legal - 1):
                return
            if self.legal:
                position.take_action(position.first_action + bits.lowest(self.legal))
                continue
            self.state.score_deal()
            self.leads = leads_of(self.state.scores(), self.sides)
            self.scored = True
            if self.state.over:
                return
            self._deal()

    def _show(self) -> None:
        """Write the observation, and set the allowed actions in a mask that is clear."""
        self.turn = self.position.turn
        self.writer.start_row(self.row)
        self.position.write_observation(self.writer, self.turn)
        self.writer.finish_row()
        if self.position.first_action + bits.highest(self.legal) >= self.mask.shape[0]:
            raise ValueError(f"{self.game.name} allows an action that has no name")
        legal = self.legal
        while legal:
            self.mask[self.position.first_action + bits.lowest(legal)] = 1
            legal &= legal - 1


def leads_of(scores: list[int], sides: tuple[int, ...]) -> list[float]:
    """Return by how much each seat's side is above the mean score. A reward is the change in this."""
    total = 0.0
    for score in scores:
        total += score
    return [scores[side] - total / len(scores) for side in sides]


def step_all(
    steppers: list[Stepper], actions: Any, masks: Any, seats: Any, rewards: Any, scored: Any, over: Any
) -> None:
    """Take one action in each match, and begin those that end anew. Raise ValueError first if any is masked."""
    for row in range(len(steppers)):
        action = actions[row]
        if action < 0 or action >= masks.shape[1] or not masks[row, action]:
            raise ValueError(f"action {action} is masked in match {row}")
    masks[:, :] = 0
    rewards[:, :] = 0
    for row in range(len(steppers)):
        stepper = steppers[row]
        stepper.scored = False
        stepper.position.take_action(actions[row] if bits.COMPILED else int(actions[row]))
        stepper._advance()
        if stepper.leads is not stepper.rewarded:
            for seat in range(rewards.shape[1]):
                rewards[row, seat] = stepper.leads[seat] - stepper.rewarded[seat]
            stepper.rewarded = stepper.leads
        scored[row] = stepper.scored
        over[row] = stepper.state.over
        if stepper.state.over:
            stepper._restart()
        else:
            stepper._show()
        seats[row] = stepper.turn
