# cython: boundscheck=False, wraparound=False, initializedcheck=False
"""`Position` is all that a game implements to get environments, a champion's training, and its search.

position.pxd gives the C types.
"""

from collections.abc import Sequence
from typing import Any

from arena.games import bits
from arena.games.moves import Move
from arena.games.parts.features import FeatureWriter
from arena.games.parts.sampler import CardSampler
from arena.games.rng import Rng
from arena.games.state import State

MAX_CANDIDATES = 64
"""Only a contrived Skopa table offers more moves, and a network then does not see the rest."""
EXCLUDED_WEIGHT = 1e-12
"""This is not zero, so that the sampler can leave a first arrangement that breaks the rules."""
MAX_HOLDERS = 5
"""A `CardSampler` has room for this number."""
BURN_IN_STEPS = 100
THINNING_STEPS = 8
"""The sampler takes these numbers of steps for each hidden card: before the first sample, and between two."""


class Position:
    """One deal with every card placed, under the rules that `Game.position` was given.

    A game implements each method that raises NotImplementedError. The terms are these:

    - A *ply* is a number for a decision in search. It is usually a whole move, but a discard of two cards is two.
    - An *action* is an index into the fixed list of an environment. A move takes one or several.
    - A *holder* has cards that the seat to move cannot see: the other seats from its left, and last the cards aside.
    - A *slot* is a hidden card as a network knows it. Cards of the same kind may share one.

    Trained bots depend on every action and feature, so after a change they must be trained again. Only a new block at
    the end of `write_information_set` does no harm, as older networks give it no weight.
    """

    def set_sizes(self, seats: int, holders: int, slots: int) -> None:
        """Do the work of `__init__`, which compiled code could call only slowly."""
        if holders > MAX_HOLDERS:
            raise ValueError(f"a position can have {MAX_HOLDERS} holders of hidden cards at most")
        self.seats = seats
        self.holders = holders
        self.slots = slots
        self.turn = 0
        self.over = False
        self.candidate_count = 0
        self.first_action = 0
        """The lowest bit of `legal_actions` stands for this action."""
        if not bits.COMPILED:
            self.candidate_plies = [0] * 64
            self.slot_of = [0] * 64

    # Setting up.

    def follow(self, state: State) -> None:
        """Begin the deal that a state has just dealt. Actions are taken in the state's own deal, for it to score."""
        raise NotImplementedError

    def load_view(self, view: Any, seat: int) -> None:
        """Become the position of a seat's view, with the unseen cards placed anyhow. Seat -1 is the seat to move.

        Raise ValueError unless play under the rules can lead to that view.
        """
        raise NotImplementedError

    def copy(self) -> "Position":
        """Return an independent copy, which must be refreshed before use."""
        raise NotImplementedError

    def play_for_match(self) -> None:
        """Make `lead` count the chance of winning the match, on the scale of points, and the features show the score.

        This lasts until the next deal. A game whose points are all that counts need do nothing.
        """

    def legal_moves(self) -> Sequence[Move]:
        raise NotImplementedError

    # Actions and observations, for environments.

    def action_names(self) -> list[str]:
        raise NotImplementedError

    def actions_of(self, move: Any) -> list[set[int]]:
        """Return the actions that make up a move. The sets come in order; within one, any order will do."""
        raise NotImplementedError

    def legal_actions(self) -> int:
        """Set `turn` and `first_action`, and return the mask of the allowed actions, which is 0 after the deal."""
        raise NotImplementedError

    def take_action(self, action: int) -> None:
        raise NotImplementedError

    def write_observation(self, writer: FeatureWriter, seat: int) -> None:
        """Write what a seat knows, and last a feature for each action that says whether it is picked for this move."""
        raise NotImplementedError

    def preview_names(self) -> list[str]:
        """Return the names of what `add_previews` counts. A game need have no previews."""
        return []

    def add_previews(self, observations: Any, masks: Any, counts: Any) -> None:
        """Add to `counts`, by row and allowed action, what that action would take and leave."""

    # Plies and features, for a champion's network.

    def plies_of(self, move: Any) -> tuple[int, ...]:
        raise NotImplementedError

    def apply(self, ply: int) -> None:
        """Make a legal ply, without `refresh`."""
        raise NotImplementedError

    def refresh(self) -> None:
        """Set `over`, `turn` and each card's slot, and list by `add_candidate` the plies worth telling apart."""
        raise NotImplementedError

    def candidate_like(self, ply: int) -> int:
        """Return the candidate that stands for a legal ply. A game that lists every ply need not override this."""
        return ply

    def write_information_set(self, writer: FeatureWriter) -> None:
        """Write what the seat to move knows of the position."""
        raise NotImplementedError

    def prepare_plies(self) -> None:
        """Work out whatever the next calls of `write_ply` share."""

    def write_ply(self, writer: FeatureWriter, ply: int) -> None:
        """Write what the seat to move knows of a candidate. A block named `call` marks a ply that plays no card."""
        raise NotImplementedError

    def write_secret_summary(self, writer: FeatureWriter) -> None:
        """Write whatever else about the hidden cards helps to value the position, beside where they are."""
        raise NotImplementedError

    def hidden(self, holder: int) -> int:
        """Return a holder's cards that the seat to move has not seen."""
        raise NotImplementedError

    def set_hidden(self, holder: int, cards: int, rng: Rng) -> None:
        raise NotImplementedError

    def excluded(self, holder: int) -> int:
        """Return the cards that play has shown a holder not to have."""
        return 0

    def others_calls(self) -> list[tuple["Position", int]]:
        """Return the other seats' decisions that say most about their cards, replayed with the cards as they lie.

        Each is the refreshed position in which it was made, and its candidate. A search weighs its samples by them.
        """
        return []

    def side_of(self, seat: int) -> int:
        return seat

    def lead(self, seat: int) -> float:
        """Return what a seat has gained on the others in this deal so far, in points."""
        raise NotImplementedError

    def stake(self) -> float:
        """Return roughly how many points are still at stake. A network values the position in this unit."""
        raise NotImplementedError

    def facts(self, seat: int) -> dict[str, float]:
        """Return what has come of the deal so far for a seat. A champion explains a move by their means after it."""
        return {}

    # An endgame that can be solved, if the game has one.

    def precedes_endgame(self) -> bool:
        """Say whether the endgame is close, and only two holders have hidden cards, which can lie in few ways."""
        return False

    def endgame_value(self, seat: int) -> float:
        """Return a seat's lead under perfect play, once `precedes_endgame` has just ceased to hold.

        It is the mean over the ways in which the last cards could have been dealt.
        """
        raise NotImplementedError

    # The rest serves every game.

    def candidates(self) -> list[int]:
        return [self.candidate_plies[index] for index in range(self.candidate_count)]

    def candidate(self, index: int) -> int:
        if not 0 <= index < self.candidate_count:
            raise IndexError(f"there is no candidate {index}")
        return self.candidate_plies[index]

    def slot(self, card: int) -> int:
        if not 0 <= card < 64:
            raise IndexError(f"there is no card {card}")
        return self.slot_of[card]

    def set_slot(self, card: int, slot: int) -> None:
        if not (0 <= card < 64 and 0 <= slot < self.slots):
            raise IndexError(f"card {card} cannot have slot {slot}")
        self.slot_of[card] = slot

    def add_candidate(self, ply: int) -> None:
        if self.candidate_count < MAX_CANDIDATES:
            self.candidate_plies[self.candidate_count] = ply
            self.candidate_count += 1

    def play(self, ply: int) -> None:
        """Make any legal ply, and all the forced ones that follow."""
        self.apply(ply)
        self.refresh()
        while self.candidate_count == 1:
            self.apply(self.candidate_plies[0])
            self.refresh()

    def after(self, ply: int) -> "Position":
        successor = self.copy()
        successor.play(ply)
        return successor

    def write_secret(self, writer: FeatureWriter) -> None:
        """Write what only a critic may see: each holder's number of hidden cards in each slot, and their summary."""
        writer.block("hidden_cards", self.slots * self.holders)
        for holder in range(self.holders):
            cards = self.hidden(holder)
            while cards:
                writer.increment(self.slot_of[bits.lowest(cards)] * self.holders + holder)
                cards &= cards - 1
        self.write_secret_summary(writer)

    def determinizations(self, odds: Any, count: int, seed: int) -> list["Position"]:
        """Return copies with the hidden cards dealt anew, each to a holder in proportion to `odds[slot, holder]`."""
        if odds.shape[0] != self.slots or odds.shape[1] != self.holders:
            raise ValueError(f"the odds must have {self.slots} rows of {self.holders}")
        sampler = self._sampler(odds, Rng(seed))
        samples = []
        for number in range(count):
            sampler.mix(sampler.count * (THINNING_STEPS if number else BURN_IN_STEPS), sampler.count)
            sample = self.copy()
            for holder in range(self.holders):
                cards = sampler.held_by(holder)
                if cards:
                    sample.set_hidden(holder, cards, sampler.rng)
            sample.refresh()
            samples.append(sample)
        return samples

    def _sampler(self, odds: Any, rng: Rng) -> CardSampler:
        sampler = CardSampler()
        unseen = 0
        for holder in range(self.holders):
            for index in range(bits.count(unseen), bits.count(unseen | self.hidden(holder))):
                sampler.holders[index] = holder
            unseen |= self.hidden(holder)
        sampler.reset(unseen, rng)
        for holder in range(self.holders):
            excluded = self.excluded(holder)
            for index in range(sampler.count):
                card = sampler.cards[index]
                weight = EXCLUDED_WEIGHT if excluded >> card & 1 else float(odds[self.slot_of[card], holder])
                sampler.set_weight(holder, card, weight)
        return sampler
