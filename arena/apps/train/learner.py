"""PPO with self-play: one network plays every seat, and each deal is an episode whose reward is its points.

See Schulman et al., "Proximal Policy Optimization Algorithms" (2017), and arXiv 2502.08938 for its use in games with
hidden cards.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from arena.apps.train.network import CardNetwork
from arena.envs.vectorized import Vector
from arena.learning.muon import Muon

PARALLEL_MATCHES = 1024
ROLLOUT_STEPS = 48
"""The decisions that each match makes between two updates."""
MINIBATCH_SIZE = 2048
ADAM_LEARNING_RATE = 0.002
MUON_LEARNING_RATE = 0.02
MIN_LEARNING_RATE_SCALE = 0.02
"""Both learning rates are annealed linearly, down to this fraction of their first values."""
WEIGHT_DECAY = 0.05
MAX_GRAD_NORM = 1.0
CLIP_EPSILON = 0.2
GAE_LAMBDA = 0.55
ENTROPY_WEIGHT = 0.02
BID_ENTROPY_WEIGHT = 0.4
"""The extra entropy bonus in bids and other calls. A beginner loses by every bid, and would soon make none."""


class Experience(NamedTuple):
    """The training samples of one rollout. Each tensor has a row for each step."""

    observations: Tensor
    masks: Tensor
    previews: Tensor
    actions: Tensor
    log_probs: Tensor
    """The log-probability of the action, under the policy that chose it."""
    advantages: Tensor
    returns: Tensor


class StepOutcome(NamedTuple):
    """What advantage estimation needs of one step. Each array has a row for each match."""

    seats: np.ndarray
    """The seat that acted."""
    values: np.ndarray
    """The value estimate for that seat, before it acted."""
    rewards: np.ndarray
    """The scaled reward, with a column for each seat."""
    deal_ended: np.ndarray


class Learner:
    """The PPO loop. Rewards are divided by `reward_scale`."""

    def __init__(self, envs: Vector, network: CardNetwork, reward_scale: float, seed: int) -> None:
        self.envs = envs
        self.network = network
        self._reward_scale = reward_scale
        self._adam = torch.optim.Adam(network.parameters(), betas=(0.9, 0.99))
        self._muon = Muon([network.first.weight, network.second.weight], WEIGHT_DECAY)
        self._batch = envs.reset(seed)
        self._device = network.input_sharing.device
        # An action that plays no card shares no weights with a rank or a suit.
        self._is_call_action = network.action_sharing.sum(0) == 1

    def improve(self, progress: float) -> int:
        """Collect one rollout, train on it for one epoch, and return the number of environment steps.

        The learning rates and the entropy bonus are annealed as `progress` goes from 0 to 1.
        """
        experience = self.collect_rollout()
        learning_rate_scale = max(1 - progress, MIN_LEARNING_RATE_SCALE)
        self._adam.param_groups[0]["lr"] = ADAM_LEARNING_RATE * learning_rate_scale
        sample_count = len(experience.actions)
        minibatch_count = sample_count // MINIBATCH_SIZE + 1
        for rows in torch.randperm(sample_count).tensor_split(minibatch_count):
            minibatch = Experience(*(column[rows] for column in experience))
            self.network.zero_grad()
            self.loss(minibatch, progress).backward()  # type: ignore[no-untyped-call]
            torch.nn.utils.clip_grad_norm_(self.network.parameters(), MAX_GRAD_NORM)
            self._muon.step(MUON_LEARNING_RATE * learning_rate_scale)  # It goes first, so Adam skips its matrices.
            self._adam.step()
        return ROLLOUT_STEPS * self.envs.count

    def loss(self, batch: Experience, progress: float) -> Tensor:
        """Return the value loss, less PPO's clipped surrogate objective and the entropy bonus."""
        log_probs, values = self.network(batch.observations, batch.masks, batch.previews, self.network.layers())
        action_log_probs = log_probs.gather(1, batch.actions[:, None])[:, 0]
        ratios = (action_log_probs - batch.log_probs).exp()
        unclipped = ratios * batch.advantages
        clipped = ratios.clamp(1 - CLIP_EPSILON, 1 + CLIP_EPSILON) * batch.advantages
        surrogate = torch.minimum(unclipped, clipped)

        entropy = -(log_probs.exp() * log_probs).sum(1)
        is_call = (batch.masks & self._is_call_action).any(1)
        entropy_weight = ENTROPY_WEIGHT * (1 - 0.8 * progress) + is_call * BID_ENTROPY_WEIGHT * (1 - progress) ** 3

        value_loss = (values - batch.returns) ** 2
        loss: Tensor = (value_loss - surrogate - entropy_weight * entropy).mean()
        return loss

    @torch.no_grad()
    def collect_rollout(self) -> Experience:
        """Play ROLLOUT_STEPS in every match, and return the steps whose advantage can be estimated."""
        layers = self.network.layers()
        steps = []
        outcomes = []
        for _ in range(ROLLOUT_STEPS):
            batch = self._batch
            observations = self._tensor(batch.observations)
            masks = self._tensor(batch.masks)
            previews = self._tensor(self.envs.previews(batch.observations, batch.masks))
            seats = batch.seats.copy()  # The environment reuses its arrays.

            log_probs, values = self.network(observations, masks, previews, layers)
            actions = _sample_actions(log_probs, masks)
            action_log_probs = log_probs.gather(1, actions[:, None])[:, 0]
            steps.append((observations, masks, previews, actions, action_log_probs, values))

            self._batch = self.envs.step(actions.cpu().numpy())
            rewards = self._batch.rewards / self._reward_scale
            outcomes.append(StepOutcome(seats, values.cpu().numpy(), rewards, self._batch.scored.copy()))

        observations, masks, previews, actions, log_probs, values = map(torch.cat, zip(*steps, strict=True))
        advantages = self._tensor(gae_advantages(outcomes)).flatten()
        experience = Experience(observations, masks, previews, actions, log_probs, advantages, values + advantages)
        has_advantage = ~advantages.isnan()
        return Experience(*(column[has_advantage] for column in experience))

    def _tensor(self, array: np.ndarray) -> Tensor:
        return torch.tensor(array, device=self._device)


def _sample_actions(log_probs: Tensor, masks: Tensor) -> Tensor:
    """Draw a legal action for each row by inverse transform sampling, which is ten times as fast as multinomial."""
    cumulative = (log_probs.exp() * masks).cumsum(1)
    uniform = 1 - torch.rand_like(cumulative[:, :1])  # It is never 0, which would select a masked first action.
    return torch.searchsorted(cumulative, cumulative[:, -1:] * uniform)[:, 0]


def gae_advantages(outcomes: Sequence[StepOutcome]) -> np.ndarray:
    """Return the generalized advantage estimate (GAE, with no discount) by step and match.

    A seat's trajectory is its own steps within one deal. Its last step in an unfinished deal has nothing to bootstrap
    from, and gets NaN.
    """
    matches = np.arange(len(outcomes[0].seats))
    # By match and seat: the λ-return of the seat's next step, or its reward if the deal ends before that.
    next_returns = np.full_like(outcomes[0].rewards, np.nan)
    advantages = []
    for seats, values, rewards, deal_ended in reversed(outcomes):
        next_returns[deal_ended] = rewards[deal_ended]
        advantage = next_returns[matches, seats] - values
        next_returns[matches, seats] = values + GAE_LAMBDA * np.nan_to_num(advantage)
        advantages.append(advantage)
    return np.stack(advantages[::-1])
