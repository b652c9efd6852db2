"""This benchmark gives the steps a second of the environments on one core, with random actions.

Only `step` is timed, and not the choice of the actions. The PettingZoo environment is the baseline.
"""

from time import process_time
from typing import Any

import numpy as np
from tabulate import tabulate

from arena.envs import env, vector

FORMS: list[tuple[str, dict[str, Any]]] = [
    ("skopa", {}),
    ("skopa", {"players": 4}),
    ("skopa", {"preset": "escoba"}),
    ("preferans", {}),
    ("preferans", {"preset": "traditional"}),
]
COUNT = 1024
STEPS = 1000
chance = np.random.default_rng(1)


def vector_rate(game: str, rules: dict[str, Any]) -> float:
    matches = vector(game, rules, COUNT)
    seconds = 0.0
    batch = matches.reset(1)
    for _ in range(STEPS):
        actions = (batch.masks * (1 + chance.random(batch.masks.shape, np.float32))).argmax(1)
        started = process_time()
        batch = matches.step(actions)
        seconds += process_time() - started
    return COUNT * STEPS / seconds


def single_rate(game: str, rules: dict[str, Any]) -> float:
    match = env(game, rules)
    seconds = 0.0
    action = None
    match.reset(1)
    for _ in range(10 * STEPS):
        started = process_time()
        if action is not None:
            match.step(action)
        if any(match.terminations.values()):
            match.reset()
        seen, *_ = match.last()
        seconds += process_time() - started
        action = chance.choice(np.flatnonzero(seen["action_mask"]))
    return 10 * STEPS / seconds


def main() -> None:
    rows = []
    for game, rules in FORMS:
        many = vector_rate(game, rules)
        one = single_rate(game, rules)
        rows.append([game, rules or "", many, one, many / one])
    print(tabulate(rows, ["Game", "Rules", "Vector", "PettingZoo", "Ratio"], floatfmt=",.0f"))


if __name__ == "__main__":
    main()
