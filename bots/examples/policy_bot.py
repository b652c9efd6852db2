"""This bot plays a linear Skopa policy, with the weights that train_policy.py saves beside it."""

from pathlib import Path
from typing import Any

import numpy as np

from arena.envs import Observation, decide
from arena.sdk import serve

FEATURES = 22


def features(seen: Observation) -> Any:
    """Return an array by feature and action: whether the card can take, times the table's count of each value."""
    _, takes, table = seen["observation"][:120].reshape(3, 40)
    counts = np.append(table.reshape(10, 4).sum(1), 1)
    return np.tile(np.concatenate([np.outer(counts, takes), np.outer(counts, 1 - takes)]), 2)


def logits_of(seen: Observation, weights: Any) -> Any:
    return np.where(seen["action_mask"], (features(seen) * weights).sum(0), -np.inf)


if __name__ == "__main__":
    trained = np.load(Path(__file__).with_name("weights.npy"))
    serve(lambda ask: decide(ask, lambda seen: logits_of(seen, trained).argmax()), games=["skopa"])
