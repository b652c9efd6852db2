"""The network in PyTorch, for training. network.py runs the same one with numpy, so that a bot needs no PyTorch.

Its actor sees what a seat sees. Its critic is also told the hidden cards.
"""

from collections.abc import Mapping
from typing import Any

import torch
from numpy.typing import NDArray
from torch import Tensor

from arena.games.parts.features import BYTE_SCALE
from arena.learning.inputs import Bytes
from arena.learning.layouts import NetworkLayout
from arena.learning.weights import INPUT_LAYERS, ROLES

BELIEF_LOSS_WEIGHT = 0.1
MIN_LOG_PROB = -40
"""The exponential of a far lower number would take ten times as long."""


class Model:
    """The network with given weights. It takes numpy arrays, and returns tensors on the device of its weights."""

    def __init__(self, layout: NetworkLayout, weights: Mapping[str, Tensor], dtype: torch.dtype) -> None:
        self.layout = layout
        self._weights = {name: values.to(dtype) for name, values in weights.items()}
        self._dtype = dtype
        self._device = weights["value.bias"].device

    def tensor(self, array: NDArray[Any]) -> Tensor:
        return torch.from_numpy(array).to(self._device)

    def actor(self, rows: Bytes) -> Tensor:
        """Return the actor's last hidden layer. Any secrets at the end of the rows are cut off."""
        public = self.tensor(rows[:, : self.layout.public.size])
        return self._trunk("actor", self._linear("actor.first", public))

    def log_probs(self, trunk: Tensor, candidates: Bytes, owners: NDArray[Any]) -> Tensor:
        """Return the log-probability of each candidate. `owners` gives the row of `trunk` that it belongs to."""
        segments = self.tensor(owners)
        hidden = self._linear("move", self.tensor(candidates))
        hidden += self._linear("context", trunk).index_select(0, segments)
        logits = self._linear("rating", self._linear("weighing", hidden.relu_()).relu_()).float()[:, 0]
        zeros = logits.new_zeros(len(trunk))
        shifted = logits - zeros.scatter_reduce(0, segments, logits.detach(), "amax", include_self=False)[segments]
        return shifted - zeros.index_add(0, segments, probabilities(shifted)).log()[segments]

    def belief_loss(self, trunk: Tensor, rows: Bytes) -> Tensor:
        """Return the mean cross-entropy of the holders of the hidden cards, which are among the rows' secrets."""
        layout = self.layout
        secrets = rows[:, layout.public.size :]
        counts = self.tensor(secrets[:, layout.secret.columns("hidden_cards")]).float() / BYTE_SCALE
        # With the holders first, the softmax runs over long rows, which is far quicker.
        counts = counts.reshape(-1, layout.holders).T
        logits = self._linear("belief", trunk).float().view(-1, layout.holders).T.contiguous()
        return -(counts * logits.log_softmax(0)).sum() / counts.sum().clamp(min=1)

    def critic(self, rows: Bytes, sides: NDArray[Any] | None = None) -> Tensor:
        """Return the critic's outputs. Where the sides play differently, `sides` says which is to move in each row."""
        hidden = self._linear("critic.first", self.tensor(rows))
        if sides is not None:
            hidden += self._weights[ROLES].index_select(0, self.tensor(sides))
        return self._linear("value", self._trunk("critic", hidden)).float()

    def _trunk(self, name: str, first: Tensor) -> Tensor:
        hidden = first.relu_()
        hidden = hidden + self._linear(f"{name}.second", hidden).relu_()
        return hidden + self._linear(f"{name}.third", hidden).relu_()

    def _linear(self, name: str, values: Tensor) -> Tensor:
        scale = 1 / BYTE_SCALE if name in INPUT_LAYERS else 1
        weight = self._weights[f"{name}.weight"]
        return torch.addmm(self._weights[f"{name}.bias"], values.to(self._dtype), weight.T, alpha=scale)


def probabilities(log_probs: Tensor) -> Tensor:
    return log_probs.clamp(min=MIN_LOG_PROB).exp()


def as_array(tensor: Tensor) -> NDArray[Any]:
    return tensor.detach().cpu().numpy()
