"""The network is a perceptron that rates each action, and values the position for the seat to act."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn

from arena.envs.vectorized import Vector

WIDTH = 256
MASKED = -40.0
"""A masked action is rated so far below the best legal one. The exponential of far less is ten times as slow."""


def kinship(names: Sequence[str], places: int, firsts: Sequence[int]) -> Tensor:
    """Return which places are kin: each rank and each suit of a set of cards that begins at one of `firsts`."""
    kinds = sorted({name[:-1] for name in names}) + sorted({name[-1] for name in names})
    of_cards = torch.tensor([[kind in (name[:-1], name[-1]) for name in names] for kind in kinds])
    groups = torch.zeros(len(firsts), len(kinds), places)
    for group, first in zip(groups, firsts, strict=True):
        group[:, first : first + len(names)] = of_cards
    return groups.flatten(0, 1)


class CardNetwork(nn.Module):
    """A card's weights are its own plus those of its rank and suit, so that what one card teaches serves its kin."""

    input_kin: Tensor
    action_kin: Tensor

    def __init__(self, matches: Vector, width: int = WIDTH) -> None:
        super().__init__()
        inputs = matches.observation_size
        actions = len(matches.action_names)
        input_kin = kinship(matches.cards, inputs, matches.observed_sets)
        action_kin = kinship(matches.cards, actions, matches.action_sets)
        self.register_buffer("input_kin", torch.cat([torch.eye(inputs), input_kin]), persistent=False)
        self.register_buffer("action_kin", torch.cat([torch.eye(actions), action_kin]), persistent=False)
        self.first = nn.Linear(len(self.input_kin), width)
        self.second = nn.Linear(width, width)
        self.ratings = nn.Linear(width, len(self.action_kin), bias=False)
        self.value = nn.Linear(width, 1)
        self.worths = nn.Parameter(torch.zeros(len(matches.preview_names), width))
        """With these the position says what each count in an action's preview is worth."""
        nn.init.normal_(self.first.weight, std=0.1)
        nn.init.zeros_(self.ratings.weight)

    def layers(self) -> dict[str, Tensor]:
        """Return the weights of the policy as those of a plain perceptron, which is all that the bot needs."""
        return {
            "first": self.first.weight @ self.input_kin,
            "first_bias": self.first.bias,
            "second": self.second.weight,
            "second_bias": self.second.bias,
            "worths": self.worths,
            "ratings": self.action_kin.T @ self.ratings.weight,
        }

    def forward(
        self, observations: Tensor, masks: Tensor, previews: Tensor, layers: dict[str, Tensor]
    ) -> tuple[Tensor, Tensor]:
        """Return the log-chance of each action, and the value."""
        hidden = nn.functional.linear(observations, layers["first"], layers["first_bias"]).relu()
        hidden = self.second(hidden).relu()
        rows, actions = masks.nonzero().T
        # The root brings large counts and small ones to a like size.
        worths = ((hidden @ self.worths.T)[rows] * previews[rows, actions].sqrt()).sum(1)
        ratings = (hidden @ layers["ratings"].T).index_put((rows, actions), worths, accumulate=True)
        ratings = ratings - ratings.detach().masked_fill(~masks, -torch.inf).amax(1, keepdim=True)
        return ratings.masked_fill(~masks, MASKED).log_softmax(1), self.value(hidden).squeeze(1)
