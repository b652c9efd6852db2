"""A champion's network has an actor, which sees what a seat sees, and a critic, which is also told the hidden cards.

arena/games/parts/network.py computes the same from the saved weights, with numpy.
"""

import io
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn

from arena.core.files import write_whole
from arena.games.parts.inputs import SEATS, Sizes
from arena.games.parts.pen import ONE

WIDTH = 256
MOVE_WIDTH = 128


class Trunk(nn.Module):
    def __init__(self, inputs: int) -> None:
        super().__init__()
        self.first, self.second, self.third = (nn.Linear(size, WIDTH) for size in (inputs, WIDTH, WIDTH))

    def forward(self, inputs: Tensor) -> Tensor:
        hidden = from_bytes(self.first, inputs).relu()
        hidden = hidden + self.second(hidden).relu()
        found: Tensor = hidden + self.third(hidden).relu()
        return found


class Network(nn.Module):
    def __init__(self, sizes: Sizes) -> None:
        super().__init__()
        self.sizes = sizes
        self.actor = Trunk(sizes.seen)
        self.critic = Trunk(sizes.seen + sizes.secret)
        self.context = nn.Linear(WIDTH, MOVE_WIDTH)
        self.move = nn.Linear(sizes.move, MOVE_WIDTH)
        self.weighing = nn.Linear(MOVE_WIDTH, MOVE_WIDTH)
        self.rating = nn.Linear(MOVE_WIDTH, 1)
        self.belief = nn.Linear(WIDTH, sizes.places * sizes.holders)
        self.value = nn.Linear(WIDTH, SEATS)
        for output in self.outputs():
            nn.init.zeros_(output.weight)

    def outputs(self) -> list[nn.Linear]:
        return [self.rating, self.belief, self.value]

    def act(self, positions: Tensor, moves: Tensor, owners: Tensor) -> tuple[Tensor, Tensor]:
        """Return the rating of each move of the position that `owners` names, and the actor's last hidden layer."""
        hidden = self.actor(positions[:, : self.sizes.seen])
        each = (from_bytes(self.move, moves) + self.context(hidden).index_select(0, owners)).relu()
        return self.rating(self.weighing(each).relu()).float().squeeze(1), hidden

    def judge(self, positions: Tensor) -> Tensor:
        found: Tensor = self.value(self.critic(positions)).float()
        return found

    def save(self, path: Path) -> None:
        halves = {name: values.cpu().half().numpy() for name, values in self.state_dict().items()}
        np.savez_compressed(buffer := io.BytesIO(), **halves)
        write_whole(path, buffer.getvalue())

    def load(self, path: Path) -> "Network":
        with np.load(path) as stored:
            self.load_state_dict({name: torch.tensor(values) for name, values in stored.items()})
        return self


def from_bytes(layer: nn.Linear, inputs: Tensor) -> Tensor:
    """Apply a first layer to inputs as a pen writes them. Scaling the weights is less work than scaling those."""
    return nn.functional.linear(inputs, layer.weight / ONE, layer.bias)
