"""The optimisers, each for one array of weights, so that the workers can share the arrays out.

Muon is Keller Jordan's (2024). PyTorch's own version works in bfloat16, which is slow on most processors. Adam is from
Kingma and Ba, "Adam: A Method for Stochastic Optimization" (2015).
"""

import torch
from torch import Tensor

MUON_LEARNING_RATE = 0.015
MOMENTUM = 0.95
NEWTON_SCHULZ_STEPS = 4
WEIGHT_DECAY = 0.03
"""Without it, Muon's updates of a fixed size would grow the weights without bound, and leave dead units."""
ADAM_LEARNING_RATE = 0.003
ADAM_BETAS = 0.9, 0.99


class Muon:
    """Nesterov momentum, orthogonalised so that the update's singular values are all near 1. It suits hidden layers."""

    def __init__(self, weights: Tensor) -> None:
        self._momentum = torch.zeros_like(weights)

    def descent(self, weights: Tensor, gradient: Tensor) -> Tensor:
        """Return what to subtract from the weights, at the full learning rate."""
        self._momentum.lerp_(gradient, 1 - MOMENTUM)
        update = _orthogonalised(gradient.lerp(self._momentum, MOMENTUM))
        return MUON_LEARNING_RATE * update.add_(weights, alpha=WEIGHT_DECAY)


class Adam:
    def __init__(self, weights: Tensor) -> None:
        self._mean = torch.zeros_like(weights)
        self._mean_square = torch.zeros_like(weights)
        self._steps = 0

    def descent(self, weights: Tensor, gradient: Tensor) -> Tensor:
        first, second = ADAM_BETAS
        self._steps += 1
        mean = self._mean.lerp_(gradient, 1 - first) / (1 - first**self._steps)
        mean_square = self._mean_square.lerp_(gradient * gradient, 1 - second) / (1 - second**self._steps)
        return ADAM_LEARNING_RATE * mean / (mean_square.sqrt() + 1e-8)


def _orthogonalised(matrix: Tensor) -> Tensor:
    """Push every singular value towards 1, by a quintic Newton-Schulz iteration."""
    matrix = matrix / (matrix.norm() + 1e-7)
    for _ in range(NEWTON_SCHULZ_STEPS):
        gram = matrix @ matrix.T
        matrix = torch.addmm(matrix, torch.addmm(gram, gram, gram, beta=-4.775, alpha=2.0315), matrix, beta=3.4445)
    return matrix
