"""The loss of self-play: a policy gradient over all moves, each valued by a critic that sees every card.

All the moves of a position are tried on the same hidden cards, so that the luck of the deal cancels out. What then
happened after the move that was played corrects the critic's errors, as in Retrace: Munos et al., "Safe and Efficient
Off-Policy Reinforcement Learning" (2016). As an auxiliary task the actor learns where the hidden cards are.

The weights stay the same during a rollout, so the passes that choose its moves also serve for its gradient.
"""

from typing import Any, NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from arena.games.parts.position import Position
from arena.learning import inputs
from arena.learning.batches import play_all, successors
from arena.learning.deals import DealSource
from arena.learning.inputs import MAX_SEATS, Bytes, ValueTerms
from arena.learning.model import BELIEF_LOSS_WEIGHT, Model, as_array, probabilities
from arena.learning.search import TEMPERATURE

PARALLEL_DEALS = 192
ROLLOUT_STEPS = 10
CRITIC_LAMBDA = 0.9
ACTOR_LAMBDA = 0.7
"""These are the decays of the traces by which later TD errors are passed back."""
HUBER_DELTA = 2.0
"""The critic's errors count only linearly beyond this number of stakes."""
FIRST_ENTROPY_WEIGHT = 0.04
"""Entropy is worth this share of the stake at first, and in the end the `TEMPERATURE` that the search assumes."""
CALL_EPSILON = 0.015
"""This share of calls is made at random, so that the critic knows them all and the actor meets odd players."""
CALL_BARRIER = 0.05
BARRIER_ENDS = 0.9
"""A beginner loses by every call, and would soon make none. A log barrier prevents that until this progress."""
ALWAYS_VALUED = 0.2
"""The critic values every move that is at least this probable, and a sample of the others."""
Array = NDArray[Any]


class Choices(NamedTuple):
    """The moves of a batch of positions. The candidates of all of them lie in one row, position after position."""

    owners: Array
    """The position that each candidate belongs to."""
    probs: Array
    played: Array
    """The candidate that was played in each position."""
    tried: Array
    """The other candidates that the critic values."""
    inclusion_probs: Array
    """Each candidate's probability of being played or tried."""
    importance_weights: Array
    """The played move's probability under the policy, over that with exploration, truncated at 1."""


class Step(NamedTuple):
    """One decision in each deal. Values are in points, with a column for each seat."""

    terms: ValueTerms
    critic_outputs: Tensor
    log_probs: Tensor
    """Only the learner's own candidates have these. `is_own` marks them among all."""
    is_own: Array
    is_call: Array
    belief_loss: Tensor
    choices: Choices
    tried_values: Array
    is_done: Array
    final_values: Array


class SelfPlay:
    """With a `rival`, that model plays every side but side 0, and only the moves of side 0 are learned."""

    def __init__(self, deals: DealSource, seed: int, rival: Model | None, parallel_deals: int) -> None:
        self._deals = deals
        self._rng = np.random.default_rng(seed)
        self._rival = rival
        self._positions = [deals.deal() for _ in range(parallel_deals)]
        self.batch_size = ROLLOUT_STEPS * len(self._positions)

    def loss(self, model: Model, progress: float) -> Tensor:
        """Play a rollout. Exploration fades as `progress` goes from 0 to 1."""
        rollout = [self._play(model) for _ in range(ROLLOUT_STEPS)]
        estimates = self._values(model, self._positions)
        critic_errors = actor_errors = np.zeros_like(estimates)
        losses = []
        for step in reversed(rollout):
            goes_on = ~step.is_done[:, None]
            values, advantages = _evaluated(step, np.where(goes_on, estimates, step.final_values))
            traces = step.choices.importance_weights[:, None] * goes_on
            targets = values + CRITIC_LAMBDA * traces * critic_errors
            surprises = ACTOR_LAMBDA * traces * actor_errors
            losses.append(_critic_loss(model, step, targets))
            losses.append(_actor_loss(model, step, advantages, surprises, progress))
            losses.append(BELIEF_LOSS_WEIGHT * step.belief_loss)
            estimates = step.terms.values(as_array(step.critic_outputs))
            critic_errors = targets - estimates
            actor_errors = values + surprises - estimates
        return torch.stack(losses).sum() / ROLLOUT_STEPS

    def _play(self, model: Model) -> Step:
        """Make one decision in each deal, and replace the deals that end."""
        positions = self._positions
        layout = model.layout
        rows = inputs.position_rows(positions, layout, with_secrets=True)
        candidates, counts = inputs.candidate_rows(positions, layout)
        terms = ValueTerms.of(positions)
        sides = self._sides(positions)
        is_learners = np.ones(len(positions), bool) if sides is None else sides == 0
        is_own = is_learners.repeat(counts)
        firsts = inputs.firsts(counts)
        is_call = candidates[firsts + counts - 1, layout.ply.columns("call")].any(1).repeat(counts)

        probs = np.empty(len(candidates))
        own_rows = rows[is_learners]
        trunk = model.actor(own_rows)
        log_probs = model.log_probs(trunk, candidates[is_own], inputs.owners(counts[is_learners]))
        probs[is_own] = as_array(probabilities(log_probs))
        if self._rival:
            probs[~is_own] = _probs(self._rival, rows[~is_learners], candidates[~is_own], counts[~is_learners])
        choices = self._choose(probs, counts, is_own, is_call)

        parents = choices.owners[choices.tried]
        tried_values = self._values(model, successors(positions, parents, choices.tried - firsts[parents]))
        play_all(positions, choices.played - firsts)
        after = ValueTerms.of(positions)
        is_done = after.stakes == 0  # Only a finished deal has nothing at stake.
        for row in np.flatnonzero(is_done):
            positions[row] = self._deals.deal()
        return Step(
            terms=terms,
            critic_outputs=model.critic(rows, sides),
            log_probs=log_probs,
            is_own=is_own,
            is_call=is_call,
            belief_loss=model.belief_loss(trunk, own_rows),
            choices=choices,
            tried_values=tried_values,
            is_done=is_done,
            final_values=after.leads,
        )

    def _choose(self, probs: Array, counts: Array, is_own: Array, is_call: Array) -> Choices:
        owners = inputs.owners(counts)
        epsilon = CALL_EPSILON * (is_call & is_own)
        behaviour_probs = (1 - epsilon) * probs + epsilon / counts[owners]
        cumulative = behaviour_probs.cumsum()
        lasts = counts.cumsum() - 1
        played = cumulative.searchsorted(cumulative[lasts] - self._rng.random(len(counts)))
        played = played.clip(lasts - counts + 1, lasts)
        # An unlikely move is valued only now and then, and is then weighted by the inverse of that probability.
        trial_probs = np.minimum(behaviour_probs / ALWAYS_VALUED, 1) * is_own
        is_tried = self._rng.random(len(probs)) < trial_probs
        is_tried[played] = False
        inclusion_probs = trial_probs + (1 - trial_probs) * behaviour_probs
        importance_weights = np.minimum(probs[played] / behaviour_probs[played], 1)
        return Choices(owners, probs, played, np.flatnonzero(is_tried), inclusion_probs, importance_weights)

    def _sides(self, positions: list[Position]) -> Array | None:
        return np.array([each.side_of(each.turn) for each in positions], np.int64) if self._rival else None

    @torch.no_grad()
    def _values(self, model: Model, positions: list[Position]) -> Array:
        rows = inputs.position_rows(positions, model.layout, with_secrets=True)
        return ValueTerms.of(positions).values(as_array(model.critic(rows, self._sides(positions))))


def _probs(model: Model, rows: Bytes, candidates: Bytes, counts: Array) -> Array:
    return as_array(probabilities(model.log_probs(model.actor(rows), candidates, inputs.owners(counts))))


def _evaluated(step: Step, played_values: Array) -> tuple[Array, Array]:
    """Return each position's value under the policy, and what each candidate gains for its player over that."""
    choices = step.choices
    valued = np.concatenate([choices.played, choices.tried])
    move_values = np.concatenate([played_values, step.tried_values])
    parents = choices.owners[valued]
    weights = choices.probs[valued] / choices.inclusion_probs[valued]
    weights /= np.bincount(parents, weights)[parents]
    values = np.stack([np.bincount(parents, weights * move_values[:, seat]) for seat in range(MAX_SEATS)], 1)
    gains = (move_values - values[parents])[np.arange(len(valued)), step.terms.turns[parents]]
    advantages = np.zeros(len(choices.probs))
    advantages[valued] = gains / choices.inclusion_probs[valued]
    return values, advantages


def _critic_loss(model: Model, step: Step, targets: Array) -> Tensor:
    terms = step.terms
    in_stakes = ((targets - terms.leads) / terms.stakes[:, None]).astype(np.float32)
    outputs = step.critic_outputs.gather(1, model.tensor(terms.output_indices))
    return torch.nn.functional.huber_loss(outputs, model.tensor(in_stakes), delta=HUBER_DELTA)


def _actor_loss(model: Model, step: Step, advantages: Array, surprises: Array, progress: float) -> Tensor:
    """Return a loss whose gradient is the policy gradient. A surprise is what followed that the critic did not see."""
    choices = step.choices
    terms = step.terms
    probs = choices.probs
    credits = probs * advantages
    credits[choices.played] += surprises[np.arange(len(surprises)), terms.turns]
    credits /= terms.stakes[choices.owners]
    entropy_weight = FIRST_ENTROPY_WEIGHT * (TEMPERATURE / FIRST_ENTROPY_WEIGHT) ** progress
    credits -= entropy_weight * probs * np.log(probs)
    credits += CALL_BARRIER * max(1 - progress / BARRIER_ENDS, 0) ** 3 * step.is_call
    return -(model.tensor(credits[step.is_own].astype(np.float32)) * step.log_probs).sum() / len(surprises)
