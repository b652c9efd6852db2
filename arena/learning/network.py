"""Run a champion's network with numpy. model.py has the same network for PyTorch."""

from os import PathLike

import numpy as np
from numpy.typing import NDArray

from arena.games.parts.features import BYTE_SCALE
from arena.games.parts.position import Position
from arena.learning import inputs
from arena.learning.batches import play_all
from arena.learning.inputs import ValueTerms
from arena.learning.layouts import NetworkLayout
from arena.learning.weights import INPUT_LAYERS, read_weights

Floats = NDArray[np.float32]
MIN_BELIEF_LOGIT = -9
"""No holder is less likely to have a card than this, in log odds against the likeliest."""


class Network:
    """A champion's network, to hand to an `Outlook`.

    `path` is the `weights.npz` of `maestro` or `pera`, or of a bot from `arena train`. The network has an
    actor, with a policy and a belief about the hidden cards, and a critic that values a deal with open cards.
    """

    def __init__(self, path: str | PathLike[str]) -> None:
        self._stored = read_weights(path)
        self._layout: NetworkLayout | None = None

    def bind(self, layout: NetworkLayout) -> None:
        """Prepare for the positions of a game. Raise WeightsError if the weights were not trained for it."""
        if layout is self._layout:
            return
        arrays = self._stored.fitted(layout)
        self._weights = {name: np.ascontiguousarray(values.T, np.float32) for name, values in arrays.items()}
        for layer in INPUT_LAYERS:
            self._weights[f"{layer}.weight"] /= BYTE_SCALE  # This is less work than to scale every input.
        self._layout = layout

    @property
    def layout(self) -> NetworkLayout:
        assert self._layout, "bind the network to a layout first"
        return self._layout

    def log_probs(self, position: Position) -> dict[int, float]:
        """Return the policy's log-probability of each candidate."""
        logits = self.logits([position])[0].astype(float)
        return dict(zip(position.candidates(), (logits - np.logaddexp.reduce(logits)).tolist(), strict=True))

    def belief(self, position: Position) -> Floats:
        """Return by slot and holder the odds that a hidden card lies there."""
        hidden = self._trunk("actor", inputs.position_rows([position], self.layout, with_secrets=False))
        logits = self._linear("belief", hidden).reshape(position.slots, position.holders)
        odds: Floats = np.exp(np.maximum(logits - logits.max(1, keepdims=True), MIN_BELIEF_LOGIT))
        return odds

    def play_on(self, positions: list[Position], depth: int) -> None:
        """Play `depth` more decisions in each position, each the policy's first choice."""
        unfinished = positions
        for _ in range(depth):
            unfinished = [position for position in unfinished if not position.over]
            if not unfinished:
                break
            play_all(unfinished, self._greedy_choices(unfinished))

    def rollout_values(self, positions: list[Position], depth: int) -> Floats:
        """Play `depth` more decisions in each position, and return the lead that each seat can then expect."""
        self.play_on(positions, depth)
        rows = [row for row, position in enumerate(positions) if not position.over]
        outputs = np.zeros((len(positions), inputs.MAX_SEATS), np.float32)
        if rows:
            features = inputs.position_rows([positions[row] for row in rows], self.layout, with_secrets=True)
            outputs[rows] = self._linear("value", self._trunk("critic", features))
        return ValueTerms.of(positions).values(outputs)

    def _greedy_choices(self, positions: list[Position]) -> NDArray[np.int64]:
        """Return the index of each position's likeliest candidate."""
        logits, counts = self.logits(positions)
        padded = np.full((len(counts), counts.max()), -np.inf, np.float32)
        padded[np.arange(counts.max()) < counts[:, None]] = logits
        choices: NDArray[np.int64] = padded.argmax(1)
        return choices

    def logits(self, positions: list[Position]) -> tuple[Floats, NDArray[np.int64]]:
        """Return the logits of all candidates in one array, and how many each position has."""
        candidates, counts = inputs.candidate_rows(positions, self.layout)
        trunk = self._trunk("actor", inputs.position_rows(positions, self.layout, with_secrets=False))
        hidden = self._linear("move", candidates.astype(np.float32))
        hidden += self._linear("context", trunk).repeat(counts, 0)
        hidden = _relu(self._linear("weighing", _relu(hidden)))
        return self._linear("rating", hidden)[:, 0], counts

    def _trunk(self, name: str, rows: inputs.Bytes) -> Floats:
        hidden = _relu(self._linear(f"{name}.first", rows.astype(np.float32)))
        hidden += _relu(self._linear(f"{name}.second", hidden))
        hidden += _relu(self._linear(f"{name}.third", hidden))
        return hidden

    def _linear(self, name: str, values: Floats) -> Floats:
        result: Floats = values @ self._weights[f"{name}.weight"]
        result += self._weights[f"{name}.bias"]
        return result


def _relu(values: Floats) -> Floats:
    """Apply the ReLU in place."""
    np.maximum(values, 0, out=values)
    return values
