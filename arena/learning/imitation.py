"""The loss of imitation, or behavioural cloning: the cross-entropy of the moves that a bot chose."""

import numpy as np
import torch
from torch import Tensor

from arena.learning import inputs
from arena.learning.examples import Examples
from arena.learning.model import BELIEF_LOSS_WEIGHT, Model, as_array
from arena.learning.shared import Imitate


class Imitation:
    def __init__(self, task: Imitate) -> None:
        self._examples = task.examples
        self._rng = np.random.default_rng(task.seed)
        self.batch_size = task.batch_size

    def loss(self, model: Model, progress: float) -> Tensor:
        batch = self._examples.picked(self._rng.integers(self._examples.size, size=self.batch_size))
        trunk = model.actor(batch.rows)
        chosen = _log_probs(model, trunk, batch)[model.tensor(inputs.firsts(batch.counts) + batch.chosen)]
        return BELIEF_LOSS_WEIGHT * model.belief_loss(trunk, batch.rows) - chosen.mean()


@torch.no_grad()
def agreement(model: Model, examples: Examples) -> float:
    """Return the share of the examples in which the model's likeliest move is the one that was chosen."""
    log_probs = as_array(_log_probs(model, model.actor(examples.rows), examples))
    firsts = inputs.firsts(examples.counts)
    is_best = log_probs == np.maximum.reduceat(log_probs, firsts).repeat(examples.counts)
    # Moves that the model cannot tell apart share the credit.
    return float(np.mean(is_best[firsts + examples.chosen] / np.add.reduceat(is_best, firsts)))


def _log_probs(model: Model, trunk: Tensor, examples: Examples) -> Tensor:
    return model.log_probs(trunk, examples.candidates, inputs.owners(examples.counts))
