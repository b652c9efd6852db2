"""An actor-critic learner: the policy gradient is taken over all moves, each valued by a critic that sees every card.

All the moves of a position are tried on the same hidden cards, so that the luck of the deal cancels out. What then
happened after the move that was played corrects the critic's errors, as in Retrace: Munos et al., "Safe and Efficient
Off-Policy Reinforcement Learning" (2016). As an auxiliary task the actor learns where the hidden cards are.
"""

from typing import NamedTuple

import torch
from deals import DealSource
from network import ChampionModel
from torch import Tensor, nn

from arena.games.parts.features import BYTE_SCALE
from arena.games.parts.position import Position
from arena.learning import inputs
from arena.learning.batches import successors
from arena.learning.inputs import ValueTerms
from arena.learning.muon import Muon

BATCH_SIZE = 4096
"""This number of deals is played side by side."""
ROLLOUT_STEPS = 10
CRITIC_CHUNK = 1024
"""This number of rows stays in the processor's cache."""
ADAM_LEARNING_RATE = 0.001
MUON_LEARNING_RATE = 0.015
WEIGHT_DECAY = 0.03
CRITIC_LAMBDA = 0.6
ACTOR_LAMBDA = 0.3
"""These are the decays of the traces by which later TD errors are passed back."""
CLIP_RANGE = 0.2
BELIEF_LOSS_WEIGHT = 0.1
FIRST_ENTROPY_WEIGHT = 0.03
LAST_ENTROPY_WEIGHT = 0.005
"""Entropy is worth this share of the stake. It makes a move's log-probability tell how much worse that move is."""
CALL_EPSILON = 0.015
"""This share of calls is made at random, so that the critic knows them all and the actor meets odd players."""
CALL_BARRIER = 0.05
BARRIER_ENDS = 0.75
"""A beginner loses by every call, and would soon make none. A log barrier prevents that until this progress."""
ALWAYS_VALUED = 0.2
"""The critic values every move that is at least this probable, and a sample of the others."""
RIVAL_SHARPNESS = 100
"""A rival's logits are multiplied by this, so that it plays its best move."""
MIN_LOG_PROB = -40
"""The exponential of a far lower number would take ten times as long."""


class Transitions(NamedTuple):
    """One decision in each deal of the batch. Values are in points, and by seat."""

    positions: Tensor
    value_terms: ValueTerms
    moves: Tensor
    position_of_move: Tensor
    is_call: Tensor
    advantages: Tensor
    """The critic expects each move to gain this for its player, in units of the stake."""
    values: Tensor
    """A position's value is the mean of the critic's values of its moves, under the policy."""
    played: Tensor
    log_probs: Tensor
    importance_weights: Tensor
    """The played move's probability under the policy, over that with exploration, truncated at 1."""
    next_values: Tensor
    is_done: Tensor
    is_learner: Tensor


def segment_log_softmax(logits: Tensor, segments: Tensor, count: int) -> Tensor:
    """Return the log-softmax within each of `count` segments. `segments` gives the segment of each logit."""
    maxima = logits.new_zeros(count).scatter_reduce(0, segments, logits.detach(), "amax", include_self=False)
    shifted = logits - maxima[segments]
    return shifted - segment_sum(shifted.clamp(min=MIN_LOG_PROB).exp(), segments, count).log()[segments]


def segment_sum(values: Tensor, segments: Tensor, count: int) -> Tensor:
    return values.new_zeros(count, *values.shape[1:]).index_add(0, segments, values)


def segment_sample(probs: Tensor, counts: Tensor) -> Tensor:
    """Return one index drawn from each segment. The segments lie in a row, with the sizes `counts`."""
    cumulative = probs.double().cumsum(0)
    lasts = counts.cumsum(0) - 1
    targets = cumulative[lasts] - torch.rand(len(counts), dtype=torch.double)
    return torch.searchsorted(cumulative, targets).clamp(lasts - counts + 1, lasts)


def traced_errors(rollout: list[Transitions], decay: float) -> list[Tensor]:
    """Return for each step the sum of the TD errors that follow its move, decayed as in Retrace."""
    sums = [torch.zeros_like(rollout[-1].next_values)]
    for step, following in zip(rollout[-2::-1], rollout[:0:-1], strict=True):
        error = following.values + sums[-1] - step.next_values
        sums.append(decay * (step.importance_weights * ~step.is_done)[:, None] * error)
    return sums[::-1]


class ChampionLearner:
    """With a `rival`, that model plays all sides but that of seat 0, and only the moves of that side are learned."""

    def __init__(
        self, deals: DealSource, model: ChampionModel, dtype: torch.dtype, rival: ChampionModel | None
    ) -> None:
        self._deals = deals
        self._model = model
        self._dtype = dtype
        self._rival = rival
        self._call_columns = model.layout.ply.columns("call")
        self._positions = [deals.deal() for _ in range(BATCH_SIZE)]
        layers = [layer for layer in model.modules() if isinstance(layer, nn.Linear)]
        self._adam = torch.optim.Adam(model.parameters(), betas=(0.9, 0.99))
        self._muon = Muon([layer.weight for layer in layers if layer not in model.output_layers()], WEIGHT_DECAY)

    def improve(self, progress: float, rate_scale: float) -> tuple[int, list[float]]:
        """Play a rollout and learn from each step. Return the number of decisions, and the last step's losses."""
        with torch.no_grad(), self._autocast():
            rollout = [self._play() for _ in range(ROLLOUT_STEPS)]
        self._adam.param_groups[0]["lr"] = ADAM_LEARNING_RATE * rate_scale
        critic_errors = traced_errors(rollout, CRITIC_LAMBDA)
        actor_errors = traced_errors(rollout, ACTOR_LAMBDA)
        for step, critic_error, actor_error in zip(rollout, critic_errors, actor_errors, strict=True):
            self._model.zero_grad()
            with self._autocast():
                losses = [self._critic_loss(step, critic_error), *self._actor_losses(step, actor_error, progress)]
            torch.stack(losses).sum().backward()  # type: ignore[no-untyped-call]
            nn.utils.clip_grad_norm_(self._model.parameters(), 1.0)
            with torch.no_grad(), self._autocast():
                self._muon.step(MUON_LEARNING_RATE * rate_scale)
            self._adam.step()
        return ROLLOUT_STEPS * BATCH_SIZE, [loss.item() for loss in losses]

    def _autocast(self) -> torch.autocast:
        return torch.autocast("cpu", enabled=self._dtype == torch.bfloat16)

    def _tensor(self, rows: inputs.Bytes) -> Tensor:
        return torch.from_numpy(rows).to(self._dtype)

    def _critic_values(self, positions: list[Position]) -> Tensor:
        rows = inputs.position_rows(positions, self._model.layout, with_secrets=True)
        chunks = [rows[start : start + CRITIC_CHUNK] for start in range(0, len(rows), CRITIC_CHUNK)]
        outputs = torch.cat([self._model.critic_outputs(self._tensor(chunk)) for chunk in chunks])
        return torch.from_numpy(ValueTerms.of(positions).values(outputs.numpy()))

    def _play(self) -> Transitions:
        """Make one decision in each deal, and replace the deals that end."""
        positions = self._positions
        features = self._tensor(inputs.position_rows(positions, self._model.layout, with_secrets=True))
        terms = ValueTerms.of(positions)
        move_rows, move_counts = inputs.candidate_rows(positions, self._model.layout)
        moves = self._tensor(move_rows)
        counts = torch.from_numpy(move_counts)
        first_moves = counts.cumsum(0) - counts
        position_of_move = torch.repeat_interleave(counts)

        logits = self._model.policy(features, moves, position_of_move)[0]
        is_learner = torch.ones(BATCH_SIZE, dtype=torch.bool)
        if self._rival:
            is_learner = torch.tensor([position.side_of(position.turn) == 0 for position in positions])
            rival_logits = RIVAL_SHARPNESS * self._rival.policy(features, moves, position_of_move)[0]
            logits = logits.where(is_learner[position_of_move], rival_logits)
        log_probs = segment_log_softmax(logits, position_of_move, BATCH_SIZE)
        probs = log_probs.clamp(min=MIN_LOG_PROB).exp()
        is_call = moves[first_moves + counts - 1, self._call_columns].sum(1) > 0
        epsilon = (CALL_EPSILON * (is_call & is_learner))[position_of_move]
        behaviour_probs = (1 - epsilon) * probs + epsilon / counts[position_of_move]
        played = segment_sample(behaviour_probs, counts)

        # An unlikely move is valued only now and then, and is then weighted by the inverse of that probability.
        sampling_probs = (behaviour_probs / ALWAYS_VALUED).clamp(max=1)
        is_valued = (torch.rand(len(probs)) < sampling_probs).index_fill(0, played, True)
        valued = is_valued.nonzero()[:, 0]
        inclusion_probs = (sampling_probs + (1 - sampling_probs) * behaviour_probs)[valued]
        parents = position_of_move[valued]
        children = successors(positions, parents.numpy(), (valued - first_moves[parents]).numpy())
        child_values = self._critic_values(children)
        weights = probs[valued] / inclusion_probs
        values = segment_sum(weights[:, None] * child_values, parents, BATCH_SIZE)
        values /= segment_sum(weights, parents, BATCH_SIZE)[:, None]
        movers = torch.from_numpy(terms.turns)[parents, None]
        advantages = torch.zeros_like(probs)
        advantages[valued] = (child_values - values[parents]).gather(1, movers)[:, 0] / inclusion_probs
        advantages /= torch.from_numpy(terms.stakes)[position_of_move]

        played_children = is_valued.cumsum(0)[played] - 1
        reached = [children[index] for index in played_children.tolist()]
        self._positions = [self._deals.deal() if position.over else position for position in reached]
        return Transitions(
            positions=features,
            value_terms=terms,
            moves=moves,
            position_of_move=position_of_move,
            is_call=is_call,
            advantages=advantages,
            values=values,
            played=played,
            log_probs=log_probs[played],
            importance_weights=(probs / behaviour_probs)[played].clamp(max=1),
            next_values=child_values[played_children],
            is_done=torch.tensor([position.over for position in reached]),
            is_learner=is_learner,
        )

    def _critic_loss(self, step: Transitions, traced_error: Tensor) -> Tensor:
        _, output_indices, stakes, leads = map(torch.from_numpy, step.value_terms)
        targets = (step.values + traced_error - leads) / stakes[:, None]
        outputs = self._model.critic_outputs(step.positions).gather(1, output_indices)
        return nn.functional.huber_loss(outputs, targets, delta=2.0)

    def _actor_losses(self, step: Transitions, traced_error: Tensor, progress: float) -> list[Tensor]:
        """Return the policy's loss and the belief's."""
        turns, _, stakes, _ = map(torch.from_numpy, step.value_terms)
        logits, trunk = self._model.policy(step.positions, step.moves, step.position_of_move)
        log_probs = segment_log_softmax(logits, step.position_of_move, BATCH_SIZE)
        entropy_weight = FIRST_ENTROPY_WEIGHT * (LAST_ENTROPY_WEIGHT / FIRST_ENTROPY_WEIGHT) ** progress
        barrier_weight = CALL_BARRIER * max(1 - progress / BARRIER_ENDS, 0) ** 3
        objective = log_probs.clamp(min=MIN_LOG_PROB).exp() * (step.advantages - entropy_weight * log_probs)
        objective += barrier_weight * step.is_call[step.position_of_move] * log_probs
        # PPO's clipped surrogate credits the played move with what the critic did not foresee.
        ratios = (log_probs[step.played] - step.log_probs).clamp(max=5).exp()
        residual = traced_error.gather(1, turns[:, None])[:, 0] / stakes
        surrogate = torch.minimum(ratios * residual, ratios.clamp(1 - CLIP_RANGE, 1 + CLIP_RANGE) * residual)
        by_position = segment_sum(objective, step.position_of_move, BATCH_SIZE) + surrogate
        return [-(by_position * step.is_learner).mean(), BELIEF_LOSS_WEIGHT * self._belief_loss(step, trunk)]

    def _belief_loss(self, step: Transitions, trunk: Tensor) -> Tensor:
        """Return the cross-entropy of the holders of the hidden cards."""
        layout = self._model.layout
        secrets = step.positions[:, layout.public.size :]
        counts = secrets[:, layout.secret.columns("hidden_cards")].float() / BYTE_SCALE
        # With the holders first, the softmax runs over long rows, which is far quicker.
        counts = counts.view(-1, layout.holders).T
        logits = self._model.belief(trunk).float().view(-1, layout.holders).T.contiguous()
        loss: Tensor = -(counts * logits.log_softmax(0)).sum() / counts.sum()
        return loss
