"""Train a small Skopa policy by self-play in the PettingZoo environment, and save it as an ordinary bot.

Usage: python bots/examples/train_policy.py FOLDER [DEALS]
"""

import shutil
import sys
from pathlib import Path
from typing import Any

import numpy as np
from policy_bot import FEATURES, features, logits_of

from arena.envs import env

BATCH = 20
LEARNING_RATE = 0.05

game = env("skopa", {"max_deals": 1})
rng = np.random.default_rng(0)
weights = np.zeros((FEATURES, 80))


def play_deal(seed: int) -> Any:
    """Play a deal, and return the gradient of the log-probability of each side's actions, times the side's reward."""
    game.reset(seed)
    gradients = {agent: np.zeros_like(weights) for agent in game.agents}
    for agent in game.agent_iter():
        seen, reward, over, _, _ = game.last()
        if over:
            gradients[agent] *= reward
            game.step(None)
            continue
        logits = logits_of(seen, weights)
        # Gumbel noise picks an action in proportion to e^logit.
        action = int((logits + rng.gumbel(size=80)).argmax())
        odds = np.exp(logits - logits.max())
        gradients[agent] += features(seen) * ((np.arange(80) == action) - odds / odds.sum())
        game.step(action)
    return sum(gradients.values())


def train(deals: int) -> None:
    """Train by REINFORCE, with the steps of RMSProp.

    See Williams, "Simple Statistical Gradient-Following Algorithms for Connectionist Reinforcement Learning" (1992).
    """
    mean_squares = np.ones_like(weights)
    for first in range(0, deals, BATCH):
        gradient = np.sum([play_deal(seed) for seed in range(first, first + BATCH)], axis=0)
        # Part of each step is shared by all cards: what holds for one mostly holds for the others.
        gradient = gradient + gradient.mean(1, keepdims=True) * 10
        mean_squares += 0.05 * (gradient**2 - mean_squares)
        weights[:] += LEARNING_RATE * gradient / np.sqrt(mean_squares + 1e-8)
        print(f"\r{first + BATCH:,} of {deals:,} deals", end="", file=sys.stderr)


if __name__ == "__main__":
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    folder = Path(sys.argv[1])
    folder.mkdir()
    train(int(sys.argv[2]) if len(sys.argv) > 2 else 20_000)
    np.save(folder / "weights.npy", weights)
    shutil.copy(Path(__file__).with_name("policy_bot.py"), folder / "bot.py")
    (folder / "bot.yaml").write_text("run: bot.py\ngames: [skopa]\n")
    print(f"\nNow try: arena compare {folder} random --game skopa")
