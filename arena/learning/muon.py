"""Muon moves a matrix by its gradient's momentum, with all singular values made about equal.

The method and the polynomial are Keller Jordan's (2024). PyTorch's own version works in bfloat16, which is slow on
most processors.
"""

from collections.abc import Sequence

import torch
from torch import Tensor

MOMENTUM = 0.95
ROUNDS = 4


class Muon:
    """Steps of a fixed size would grow the weights without end, and silence units. `decay` holds them back."""

    def __init__(self, matrices: Sequence[Tensor], decay: float) -> None:
        self._decay = decay
        self._momenta = {matrix: torch.zeros_like(matrix) for matrix in matrices}

    @torch.no_grad()
    def step(self, rate: float) -> None:
        """Use the matrices' gradients up, so that another optimiser of the same network passes them over."""
        for matrix, momentum in self._momenta.items():
            assert matrix.grad is not None
            step = matrix.grad.lerp(momentum.lerp_(matrix.grad, 1 - MOMENTUM), MOMENTUM)
            step /= step.norm() + 1e-7
            for _ in range(ROUNDS):
                square = step @ step.T
                step = 3.4445 * step + (2.0315 * square @ square - 4.775 * square) @ step
            matrix -= rate * (step + self._decay * matrix)
            matrix.grad = None
