"""A bot that plays the policy which `arena train` has saved beside it, taking the action with the highest logit."""

from pathlib import Path

import numpy as np

from arena.envs import Observation, decide, vector
from arena.sdk import Hello, Refuse, serve


def relu(values: np.ndarray) -> np.ndarray:
    activations: np.ndarray = np.maximum(values, 0)
    return activations


class TrainedPolicy:
    def __init__(self) -> None:
        self.layers = dict(np.load(Path(__file__).with_name("weights.npz")))

    def check_rules(self, hello: Hello) -> None:
        self.envs = vector(hello.game, hello.rules, 1)
        if self.envs.observation_size != self.layers["first"].shape[1]:
            raise Refuse("it was trained under rules that show it other things than these")

    def best_action(self, inputs: Observation) -> int:
        layers = self.layers
        observation = inputs["observation"]
        mask = inputs["action_mask"]
        hidden = relu(layers["first"] @ observation + layers["first_bias"])
        hidden = relu(layers["second"] @ hidden + layers["second_bias"])
        (previews,) = self.envs.previews([observation], [mask])
        # "ratings" is the policy head. "worths" weighs the features that preview each action's effect.
        preview_weights = layers["worths"] @ hidden
        logits = layers["ratings"] @ hidden + previews**0.5 @ preview_weights
        return int(np.where(mask, logits, -np.inf).argmax())


if __name__ == "__main__":
    policy = TrainedPolicy()
    serve(lambda ask: decide(ask, policy.best_action), on_hello=policy.check_rules)
