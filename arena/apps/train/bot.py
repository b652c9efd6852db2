"""This bot plays the policy that `arena train` has saved beside it. It takes the action that is rated highest."""

from pathlib import Path

import numpy as np

from arena.envs import Observation, decide, vector
from arena.sdk import Hello, Refuse, serve


def check_rules(hello: Hello) -> None:
    if vector(hello.game, hello.rules, 1).observation_size != layers["first"].shape[1]:
        raise Refuse("it was trained under rules that show it other things than these")


def best_action(seen: Observation) -> int:
    hidden = np.maximum(layers["first"] @ seen["observation"] + layers["first_bias"], 0)
    hidden = np.maximum(layers["second"] @ hidden + layers["second_bias"], 0)
    return int(np.where(seen["action_mask"], layers["ratings"] @ hidden, -np.inf).argmax())


if __name__ == "__main__":
    layers = dict(np.load(Path(__file__).with_name("weights.npz")))
    serve(lambda ask: decide(ask, best_action), on_hello=check_rules)
