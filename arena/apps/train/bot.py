"""This bot plays the policy that `arena train` has saved beside it. It takes the action that is rated highest."""

from pathlib import Path

import numpy as np

from arena.envs import Observation, decide, vector
from arena.sdk import Hello, Refuse, serve


class TrainedPolicy:
    def __init__(self) -> None:
        self.layers = dict(np.load(Path(__file__).with_name("weights.npz")))

    def begin(self, hello: Hello) -> None:
        self.matches = vector(hello.game, hello.rules, 1)
        if self.matches.observation_size != self.layers["first"].shape[1]:
            raise Refuse("it was trained under rules that show it other things than these")

    def best_action(self, seen: Observation) -> int:
        layers = self.layers
        observation = seen["observation"]
        mask = seen["action_mask"]
        hidden = np.maximum(layers["first"] @ observation + layers["first_bias"], 0)
        hidden = np.maximum(layers["second"] @ hidden + layers["second_bias"], 0)
        (previews,) = self.matches.previews([observation], [mask])
        ratings = layers["ratings"] @ hidden + previews**0.5 @ (layers["worths"] @ hidden)
        return int(np.where(mask, ratings, -np.inf).argmax())


if __name__ == "__main__":
    policy = TrainedPolicy()
    serve(lambda ask: decide(ask, policy.best_action), on_hello=policy.begin)
