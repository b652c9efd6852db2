"""One network plays every seat, and learns from each deal's points by PPO.

See Schulman et al., "Proximal Policy Optimization Algorithms" (2017), and arXiv 2502.08938 for its use in games with
hidden cards.
"""

from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from arena.apps.train.network import CardNetwork
from arena.envs.vectorized import Vector
from arena.learning.muon import Muon

MATCHES = 1024
STEPS = 48
MINIBATCH = 2048
ADAM_RATE = 0.002
MUON_RATE = 0.02
DECAY = 0.05
CLIP = 0.2
LAMBDA = 0.55
ENTROPY = 0.02
CALL_ENTROPY = 0.4
"""Variety is rewarded far more in calls than in cards. A beginner loses by every bid, and would soon make none."""


class Experience(NamedTuple):
    """Each tensor has a row for each step."""

    observations: Tensor
    masks: Tensor
    previews: Tensor
    actions: Tensor
    log_chances: Tensor
    advantages: Tensor
    returns: Tensor


class Learner:
    def __init__(self, matches: Vector, network: CardNetwork, reward_scale: float, seed: int) -> None:
        self.matches = matches
        self.network = network
        self._reward_scale = reward_scale
        self._adam = torch.optim.Adam(network.parameters(), betas=(0.9, 0.99))
        self._muon = Muon([network.first.weight, network.second.weight], DECAY)
        self._batch = matches.reset(seed)
        self._device = network.input_kin.device
        self._calls = network.action_kin.sum(0) == 1  # An action that is no card has no kin but itself.

    def improve(self, progress: float) -> int:
        """Play and learn once, and return the number of steps. Learning and exploring fade as `progress` nears 1."""
        experience = self.play()
        pace = max(1 - progress, 0.02)
        self._adam.param_groups[0]["lr"] = ADAM_RATE * pace
        for rows in torch.randperm(len(experience.actions)).tensor_split(len(experience.actions) // MINIBATCH + 1):
            self.network.zero_grad()
            loss = self.loss(Experience(*(column[rows] for column in experience)), progress)
            loss.backward()  # type: ignore[no-untyped-call]
            torch.nn.utils.clip_grad_norm_(self.network.parameters(), 1.0)
            self._muon.step(MUON_RATE * pace)
            self._adam.step()
        return STEPS * self.matches.count

    def loss(self, seen: Experience, progress: float) -> Tensor:
        log_chances, values = self.network(seen.observations, seen.masks, seen.previews, self.network.layers())
        ratios = (log_chances.gather(1, seen.actions[:, None])[:, 0] - seen.log_chances).exp()
        gains = torch.minimum(ratios * seen.advantages, ratios.clamp(1 - CLIP, 1 + CLIP) * seen.advantages)
        entropy = -(log_chances.exp() * log_chances).sum(1)
        is_call = (seen.masks & self._calls).any(1)
        entropy_weight = ENTROPY * (1 - 0.8 * progress) + is_call * CALL_ENTROPY * (1 - progress) ** 3
        loss: Tensor = ((values - seen.returns) ** 2 - gains - entropy_weight * entropy).mean()
        return loss

    @torch.no_grad()
    def play(self) -> Experience:
        layers = self.network.layers()
        steps = []
        outcomes = []
        for _ in range(STEPS):
            shown = *self._batch[:2], self.matches.previews(*self._batch[:2])
            observations, masks, previews = (torch.tensor(each, device=self._device) for each in shown)
            log_chances, values = self.network(observations, masks, previews, layers)
            running = (log_chances.exp() * masks).cumsum(1)  # This is ten times as quick as torch.multinomial.
            actions = torch.searchsorted(running, running[:, -1:] * (1 - torch.rand_like(running[:, :1])))
            steps.append((observations, masks, previews, actions[:, 0], log_chances.gather(1, actions)[:, 0], values))
            seats = self._batch.seats.copy()
            self._batch = batch = self.matches.step(actions[:, 0].cpu().numpy())
            outcomes.append((seats, values.cpu().numpy(), batch.rewards / self._reward_scale, batch.scored.copy()))
        *columns, values = map(torch.cat, zip(*steps, strict=True))
        advantages = torch.tensor(advantages_of(outcomes), device=self._device).flatten()
        known = ~advantages.isnan()
        returns = (values + advantages)[known]
        advantages = advantages[known]
        return Experience._make([*(column[known] for column in columns), advantages, returns])


def advantages_of(outcomes: list[tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]]) -> np.ndarray:
    """Return by how much each step did better than its value, going by the same seat's later steps in that deal.

    A seat's last step in a deal that is not yet over has nothing to go by, and gets NaN.
    """
    seats, _, rewards, _ = outcomes[0]
    rows = np.arange(len(seats))
    found = []
    later = np.full_like(rewards, np.nan)  # This is each seat's return as seen from its next step.
    for seats, values, rewards, scored in reversed(outcomes):
        later[scored] = rewards[scored]
        found.append(later[rows, seats] - values)
        later[rows, seats] = values + LAMBDA * np.nan_to_num(found[-1])
    return np.stack(found[::-1])
