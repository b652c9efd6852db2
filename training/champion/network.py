"""A champion's network has an actor, which sees what a seat sees, and a critic, which is also told the hidden cards.

arena/learning/network.py runs the same network with numpy. The layers' names are those of the stored weights.
"""

from pathlib import Path

import torch
from torch import Tensor, nn

from arena.games.parts.features import BYTE_SCALE
from arena.learning.inputs import MAX_SEATS
from arena.learning.layouts import NetworkLayout
from arena.learning.weights import read_weights, write_weights

WIDTH = 256
MOVE_WIDTH = 128


class Trunk(nn.Module):
    """Three ReLU layers, the last two with residual connections."""

    def __init__(self, inputs: int) -> None:
        super().__init__()
        self.first = nn.Linear(inputs, WIDTH)
        self.second = nn.Linear(WIDTH, WIDTH)
        self.third = nn.Linear(WIDTH, WIDTH)

    def forward(self, inputs: Tensor) -> Tensor:
        hidden = on_quantised(self.first, inputs).relu()
        hidden = hidden + self.second(hidden).relu()
        result: Tensor = hidden + self.third(hidden).relu()
        return result


class ChampionModel(nn.Module):
    def __init__(self, layout: NetworkLayout) -> None:
        super().__init__()
        self.layout = layout
        self.actor = Trunk(layout.public.size)
        self.critic = Trunk(layout.public.size + layout.secret.size)
        # The policy head adds a position's context to the embedding of each of its moves, and ends in one logit.
        self.context = nn.Linear(WIDTH, MOVE_WIDTH)
        self.move = nn.Linear(layout.ply.size, MOVE_WIDTH)
        self.weighing = nn.Linear(MOVE_WIDTH, MOVE_WIDTH)
        self.rating = nn.Linear(MOVE_WIDTH, 1)
        self.belief = nn.Linear(WIDTH, layout.slots * layout.holders)
        self.value = nn.Linear(WIDTH, MAX_SEATS)
        for layer in self.output_layers():
            nn.init.zeros_(layer.weight)

    def output_layers(self) -> list[nn.Linear]:
        return [self.rating, self.belief, self.value]

    def policy(self, positions: Tensor, moves: Tensor, position_of_move: Tensor) -> tuple[Tensor, Tensor]:
        """Return the logit of each move, and the actor's last hidden layer for each position."""
        trunk = self.actor(positions[:, : self.layout.public.size])
        hidden = (on_quantised(self.move, moves) + self.context(trunk).index_select(0, position_of_move)).relu()
        return self.rating(self.weighing(hidden).relu()).float().squeeze(1), trunk

    def critic_outputs(self, positions: Tensor) -> Tensor:
        outputs: Tensor = self.value(self.critic(positions)).float()
        return outputs

    def save(self, path: Path) -> None:
        write_weights(path, {name: values.cpu().numpy() for name, values in self.state_dict().items()}, self.layout)

    def load(self, path: Path) -> "ChampionModel":
        weights = read_weights(path)
        weights.require(self.layout)
        self.load_state_dict({name: torch.tensor(values) for name, values in weights.arrays.items()})
        return self


def on_quantised(layer: nn.Linear, inputs: Tensor) -> Tensor:
    """Apply an input layer to quantised features. To scale the weights is less work than to scale every input."""
    return nn.functional.linear(inputs, layer.weight / BYTE_SCALE, layer.bias)
