"""The actor-critic network: a multilayer perceptron with a policy head, and a value head for the seat to act."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn

from arena.envs.vectorized import Vector

WIDTH = 256
"""The units in each of the two hidden layers."""
MASKED_LOGIT = -40.0
"""An illegal action's logit, where the best legal one has 0. `exp` is ten times as slow on far lower numbers."""


def weight_sharing(cards: Sequence[str], size: int, card_offsets: Sequence[int]) -> Tensor:
    """Return a 0/1 matrix that maps learned weights (rows) to the `size` inputs or actions that use them (columns).

    Each input or action has a row of its own. A block with one entry for each card begins at each of `card_offsets`,
    and has a further row for each rank and each suit.
    """
    ranks = sorted({card[:-1] for card in cards})
    suits = sorted({card[-1] for card in cards})
    groups = ranks + suits
    membership = torch.tensor([[group in (card[:-1], card[-1]) for card in cards] for group in groups])
    blocks = torch.zeros(len(card_offsets), len(groups), size)
    for block, offset in zip(blocks, card_offsets, strict=True):
        block[:, offset : offset + len(cards)] = membership
    return torch.cat([torch.eye(size), blocks.flatten(0, 1)])


class CardNetwork(nn.Module):
    """A network in which a card's weights are its own plus those of its rank and suit, so that it generalises.

    The names of the parameters are the keys of checkpoint.npz, and those of `layers` the keys of weights.npz.
    """

    input_sharing: Tensor
    action_sharing: Tensor

    def __init__(self, envs: Vector, width: int = WIDTH) -> None:
        super().__init__()
        input_sharing = weight_sharing(envs.cards, envs.observation_size, envs.observed_sets)
        action_sharing = weight_sharing(envs.cards, len(envs.action_names), envs.action_sets)
        self.register_buffer("input_sharing", input_sharing, persistent=False)
        self.register_buffer("action_sharing", action_sharing, persistent=False)
        self.first = nn.Linear(len(input_sharing), width)
        self.second = nn.Linear(width, width)
        self.ratings = nn.Linear(width, len(action_sharing), bias=False)
        """The policy head, which gives the logits."""
        self.value = nn.Linear(width, 1)
        self.worths = nn.Parameter(torch.zeros(len(envs.preview_names), width))
        """The head that weighs each feature of an action's preview. The weighted sum is added to that logit."""
        nn.init.normal_(self.first.weight, std=0.1)
        nn.init.zeros_(self.ratings.weight)

    def layers(self) -> dict[str, Tensor]:
        """Return the policy's weights with the sharing multiplied out, which is all that the bot needs."""
        return {
            "first": self.first.weight @ self.input_sharing,
            "first_bias": self.first.bias,
            "second": self.second.weight,
            "second_bias": self.second.bias,
            "worths": self.worths,
            "ratings": self.action_sharing.T @ self.ratings.weight,
        }

    def forward(
        self, observations: Tensor, masks: Tensor, previews: Tensor, layers: dict[str, Tensor]
    ) -> tuple[Tensor, Tensor]:
        """Return the actions' log-probabilities and the value. `layers` is passed in so that a rollout can reuse it."""
        hidden = nn.functional.linear(observations, layers["first"], layers["first_bias"]).relu()
        hidden = self.second(hidden).relu()

        rows, legal_actions = masks.nonzero().T
        preview_weights = (hidden @ self.worths.T)[rows]
        # The square root brings large counts and small ones to a similar scale.
        preview_logits = (preview_weights * previews[rows, legal_actions].sqrt()).sum(1)
        logits = (hidden @ layers["ratings"].T).index_put((rows, legal_actions), preview_logits, accumulate=True)

        best_legal_logit = logits.detach().masked_fill(~masks, -torch.inf).amax(1, keepdim=True)
        log_probs = (logits - best_legal_logit).masked_fill(~masks, MASKED_LOGIT).log_softmax(1)
        return log_probs, self.value(hidden).squeeze(1)
