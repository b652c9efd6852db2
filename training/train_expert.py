"""This script trains `expert` for one form of Skopa by self-play, and writes its weights into bots/expert/.

    python training/train_expert.py PLAYERS [--family napoletana|asso|escoba] [--steps N] [--out FOLDER]

A family's network starts from the usual one for that many players, and each deck draws the family's other options.

It is REINFORCE with an entropy bonus: see Williams, "Simple Statistical Gradient-Following Algorithms for Connectionist
Reinforcement Learning" (1992). Each deck is played several times and a game is judged against the others of its deck,
which takes the luck of the cards out of the gradient. No other bot takes part.
"""

import json
from array import array
from pathlib import Path

import click
import numpy as np

from arena.core.resources import bundled
from arena.games.registry import find_game
from arena.games.rng import Rng
from arena.games.skopa.ai.policy import Policy, weight_count
from arena.games.skopa.rules.kernel import Deal
from arena.games.skopa.rules.points import deal_points
from arena.games.skopa.rules.variants import variant_of

STEPS = {2: 3000, 3: 3000, 4: 7000}
FAMILY_STEPS = {2: 2500, 3: 800, 4: 800}
FAMILIES = {
    "napoletana": {"napola": 0.85, "re_bello": 0.75},
    "asso": {"ace_takes_all": 1, "ace_sweeps": 0.2, "napola": 0.2, "re_bello": 0.2},
    "escoba": {"fifteen": 1, "opening_sweep": 1, "napola": 0.15, "re_bello": 0.15},
}
"""Each option of a family is on with this probability."""
FOLDER = bundled("bots") / "expert"
DECKS_PER_STEP = 48
GAMES_PER_DECK = 6
LEARNING_RATE = 0.012
ENTROPY_WEIGHT = 0.04
"""This is the worth in points of a unit of entropy, and at the optimum of a unit of a move's logit."""


def train(players: int, family: str | None, steps: int) -> "array[float]":
    rules = find_game("skopa").rules({"players": players})
    sides = 3 if players == 3 else 2
    size = weight_count(bool(family))
    rng = np.random.default_rng(players)
    explorer = Rng(players)
    stored = array("d", rng.normal(0, 0.15, size))
    weights = np.frombuffer(stored)
    policy = Policy(stored)
    if family:
        usual = json.loads((FOLDER / f"weights-{players}.json").read_text())
        weights[: len(usual)] = np.array(usual) * (0.3 if family == "escoba" else 1)  # Escoba must unlearn the most.
    buffers = [array("d", bytes(8 * size * (sides + 1))) for _ in range(GAMES_PER_DECK)]
    gradients = [np.frombuffer(buffer).reshape(sides + 1, size) for buffer in buffers]
    first_moment = np.zeros(size)
    second_moment = np.zeros(size)
    for step in range(1, steps + 1):
        gradient = np.zeros(size)
        for _ in range(DECKS_PER_STEP):
            deck = rng.permutation(40).astype(np.uint8).tobytes()
            results = []
            variant = variant_of({key: rng.random() < on for key, on in FAMILIES.get(family or "", {}).items()})
            for buffer in buffers:
                deal = Deal(deck, players, rules["hand_size"], rules["table_cards"], players - 1, variant)
                policy.explore(deal, explorer, buffer, sides, ENTROPY_WEIGHT)
                results.append(list(map(sum, deal_points(deal.piles[:sides], deal.sweeps, variant))))
            leads = np.array(results) @ ((sides * np.eye(sides) - 1) / (sides - 1))
            advantages = (leads - leads.mean(0)) * GAMES_PER_DECK / (GAMES_PER_DECK - 1)
            for advantage, by_side in zip(advantages, gradients, strict=True):
                gradient += advantage @ by_side[:sides] + by_side[sides]
                by_side.fill(0)
        # The step is from Kingma and Ba, "Adam: A Method for Stochastic Optimization" (2015), with a rate that falls to
        # nothing.
        first_moment += 0.1 * (gradient - first_moment)
        second_moment += 0.005 * (gradient**2 - second_moment)
        rate = LEARNING_RATE * (1 - step / steps)
        weights += rate * first_moment / (1 - 0.9**step) / (np.sqrt(second_moment / (1 - 0.995**step)) + 1e-3)
    return stored


@click.command(help=__doc__)
@click.argument("players", type=click.IntRange(2, 4))
@click.option("--family", type=click.Choice(list(FAMILIES)))
@click.option("--steps", type=click.IntRange(1))
@click.option("--out", type=click.Path(exists=True, file_okay=False, path_type=Path), default=FOLDER)
def main(players: int, family: str | None, steps: int | None, out: Path) -> None:
    weights = train(players, family, steps or (FAMILY_STEPS if family else STEPS)[players])
    name = f"weights-{players}-{family}.json" if family else f"weights-{players}.json"
    (out / name).write_text(json.dumps([round(weight, 3) for weight in weights], separators=(",", ":")) + "\n")


if __name__ == "__main__":
    main()
