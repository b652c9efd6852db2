"""This benchmark gives the learner's decisions a second in self-play, on one core and on all.

The target is a speed-up of 0.85 for each core, which is 1.7 on two.
"""

from contextlib import closing
from time import perf_counter

import click

from arena.apps.train.plan import DEFAULT_WIDTH
from arena.games.registry import BUNDLED, find_game
from arena.learning.layouts import network_layout
from arena.learning.learner import Learner
from arena.learning.schedule import FROM_NOTHING
from arena.learning.weights import initial_arrays
from arena.tournament.executors.cores import usable_cores

TARGET_A_CORE = 0.85


def decisions_a_second(name: str, workers: int, steps: int) -> float:
    game = find_game(name)
    arrays = initial_arrays(network_layout(game), DEFAULT_WIDTH, 1)
    with closing(Learner(name, arrays, workers, 1)) as learner:
        learner.play(arrays, game.rules({}))
        learner.step(*FROM_NOTHING.at(0))
        started = perf_counter()
        return sum(learner.step(*FROM_NOTHING.at(0)) for _ in range(steps)) / (perf_counter() - started)


@click.command(help=__doc__)
@click.option("--steps", default=100)
def main(steps: int) -> None:
    cores = usable_cores()
    for name in BUNDLED:
        alone, together = (decisions_a_second(name, workers, steps) for workers in (1, cores))
        ratio = f"{together / alone:.2f} times (target {TARGET_A_CORE * cores:.2f})"
        print(f"{name}: {alone:,.0f} on one core, {together:,.0f} on {cores}: {ratio}")


if __name__ == "__main__":
    main()
