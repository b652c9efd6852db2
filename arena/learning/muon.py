"""The Muon optimiser: Nesterov momentum, orthogonalised so that the update's singular values are all near 1.

The method and the polynomial are Keller Jordan's (2024). PyTorch's own version works in bfloat16, which is slow on
most processors.
"""

from collections.abc import Sequence

import torch
from torch import Tensor

MOMENTUM = 0.95
NEWTON_SCHULZ_STEPS = 4


class Muon:
    """Muon for weight matrices, with decoupled weight decay.

    Without the decay, updates of a fixed size would grow the weights without bound, and leave dead units.
    """

    def __init__(self, matrices: Sequence[Tensor], weight_decay: float) -> None:
        self._weight_decay = weight_decay
        self._momenta = {matrix: torch.zeros_like(matrix) for matrix in matrices}

    @torch.no_grad()
    def step(self, learning_rate: float) -> None:
        """Update the matrices and clear their gradients, so that another optimiser of the network skips them."""
        for matrix, momentum in self._momenta.items():
            assert matrix.grad is not None
            momentum.lerp_(matrix.grad, 1 - MOMENTUM)
            update = _orthogonalised(matrix.grad.lerp(momentum, MOMENTUM))
            matrix -= learning_rate * (update + self._weight_decay * matrix)
            matrix.grad = None


def _orthogonalised(matrix: Tensor) -> Tensor:
    """Push every singular value towards 1, by a quintic Newton-Schulz iteration."""
    matrix = matrix / (matrix.norm() + 1e-7)
    for _ in range(NEWTON_SCHULZ_STEPS):
        gram = matrix @ matrix.T
        matrix = 3.4445 * matrix + (2.0315 * gram @ gram - 4.775 * gram) @ matrix
    return matrix
