"""A champion's network is computed here with numpy. training/champion/network.py has the same for PyTorch."""

from collections.abc import Sequence
from os import PathLike

import numpy as np
from numpy.typing import NDArray

from arena.games.parts import inputs
from arena.games.parts.inputs import Sizes, Standings
from arena.games.parts.pen import ONE
from arena.games.parts.playout import Playout, play_all

Floats = NDArray[np.float32]
FIRST_LAYERS = "actor.first", "critic.first", "move"


class Network:
    """A network rates moves and guesses hidden cards from what a seat knows, and values a deal with all cards open."""

    def __init__(self, path: str | PathLike[str]) -> None:
        with np.load(path) as stored:
            self._weights = {name: np.ascontiguousarray(values.T, np.float32) for name, values in stored.items()}
        for layer in FIRST_LAYERS:
            self._weights[f"{layer}.weight"] /= ONE
        self._sizes: Sizes | None = None

    def log_chances(self, playout: Playout) -> dict[int, float]:
        """Return how likely the network is to choose each of the playout's moves."""
        ratings = self._rate([playout])[0].astype(float)
        return dict(zip(playout.moves(), (ratings - np.logaddexp.reduce(ratings)).tolist(), strict=True))

    def guesses(self, playout: Playout, count: int, seed: int) -> list[Playout]:
        """Return so many deals that look the same to the seat to move, as likely as the network believes them."""
        hidden = self._trunk("actor", inputs.positions([playout], self._measured(playout), False))
        beliefs = self._layer("belief", hidden).reshape(playout.places, playout.holders)
        return playout.guesses(np.exp(np.maximum(beliefs - beliefs.max(1, keepdims=True), -9)), count, seed)

    def outcomes(self, playouts: Sequence[Playout], decisions: int) -> Floats:
        """Play so many more decisions in each playout, and return the lead that each seat can then expect."""
        going = list(playouts)
        for _ in range(decisions):
            if going := [playout for playout in going if not playout.over]:
                play_all(going, self.best(going))
        rows = [row for row, playout in enumerate(playouts) if not playout.over]
        outputs = np.zeros((len(playouts), inputs.SEATS), np.float32)
        if going := [playouts[row] for row in rows]:
            hidden = self._trunk("critic", inputs.positions(going, self._measured(going[0]), True))
            outputs[rows] = self._layer("value", hidden)
        return Standings.of(playouts).values(outputs)

    def best(self, playouts: list[Playout]) -> NDArray[np.int64]:
        """Return the place of the best option of each playout."""
        ratings, counts = self._rate(playouts)
        table = np.full((len(counts), counts.max()), -np.inf, np.float32)
        table[np.arange(counts.max()) < counts[:, None]] = ratings
        places: NDArray[np.int64] = table.argmax(1)
        return places

    def _rate(self, playouts: list[Playout]) -> tuple[Floats, NDArray[np.int64]]:
        sizes = self._measured(playouts[0])
        moves, counts = inputs.options(playouts, sizes)
        context = self._layer("context", self._trunk("actor", inputs.positions(playouts, sizes, False)))
        each = self._layer("move", moves.astype(np.float32))
        each += context.repeat(counts, 0)
        return self._layer("rating", _cut(self._layer("weighing", _cut(each))))[:, 0], counts

    def _measured(self, playout: Playout) -> Sizes:
        self._sizes = self._sizes or Sizes.of(playout)
        return self._sizes

    def _trunk(self, name: str, rows: inputs.Bytes) -> Floats:
        hidden = _cut(self._layer(f"{name}.first", rows.astype(np.float32)))
        hidden += _cut(self._layer(f"{name}.second", hidden))
        hidden += _cut(self._layer(f"{name}.third", hidden))
        return hidden

    def _layer(self, name: str, values: Floats) -> Floats:
        found: Floats = values @ self._weights[f"{name}.weight"]
        found += self._weights[f"{name}.bias"]
        return found


def _cut(values: Floats) -> Floats:
    """Set what is below zero to zero."""
    np.maximum(values, 0, out=values)
    return values
