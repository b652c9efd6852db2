"""This script trains the network of `maestro` or `pera` by self-play, or an exploiter against one."""

import gc
import secrets
from pathlib import Path
from time import process_time

import click
import numpy as np
import torch
from deals import DealSource
from learner import ChampionLearner
from network import ChampionModel

from arena.games.registry import find_game, game_names
from arena.learning.layouts import network_layout
from arena.learning.weights import WeightsError

SAVE_SECONDS = 60
WARMUP_DECISIONS = 200_000
File = click.Path(dir_okay=False, exists=True, path_type=Path)


@click.command()
@click.argument("game", type=click.Choice(game_names()))
@click.argument("out", type=click.Path(dir_okay=False, path_type=Path))
@click.option("--minutes", type=click.FloatRange(0, min_open=True), required=True)
@click.option("--start", type=File, help="Go on from these weights.")
@click.option(
    "--progress", type=click.FloatRange(0, 1, max_open=True), default=0.0, help="Begin at this point of the schedule."
)
@click.option("--focus", type=click.FloatRange(0, 1), default=0.0, help="This share of deals has the default rules.")
@click.option("--against", type=File, help="Train an exploiter of these weights.")
@click.option("--bfloat16", is_flag=True, help="Twice as quick on a processor that has it, and far slower on others.")
def main(
    game: str,
    out: Path,
    minutes: float,
    start: Path | None,
    progress: float,
    focus: float,
    against: Path | None,
    bfloat16: bool,
) -> None:
    """Train on one core, and save the weights to OUT every minute.

    The learning rate and the exploration fade as the progress nears 1. To resume, give OUT as --start,
    and the last progress shown.
    """
    torch.set_num_threads(1)
    torch.set_flush_denormal(True)
    layout = network_layout(find_game(game))
    try:
        model = ChampionModel(layout).load(start) if start else ChampionModel(layout)
        rival = ChampionModel(layout).load(against) if against else None
    except WeightsError as error:
        raise click.ClickException(str(error)) from None
    deals = DealSource(find_game(game), secrets.randbits(64), focus)
    learner = ChampionLearner(deals, model, torch.bfloat16 if bfloat16 else torch.float32, rival)
    gc.disable()  # Positions are many and hold no cycles.
    first = progress
    started = process_time()
    decisions = 0
    while progress < 1:
        saved = process_time()
        losses = []
        while progress < 1 and process_time() < saved + SAVE_SECONDS:
            rate_scale = min((1 - progress) + 0.005, (decisions + 10_000) / WARMUP_DECISIONS)
            count, latest = learner.improve(progress, rate_scale)
            decisions += count
            progress = first + (1 - first) * (process_time() - started) / (60 * minutes)
            losses.append(latest)
        model.save(out)
        critic, actor, belief = np.mean(losses, 0)
        done = f"progress {progress:.3f}, {decisions / 1e6:.1f} million decisions"
        click.echo(f"{done}; losses: critic {critic:.4f}, actor {actor:.4f}, belief {belief:.4f}")


if __name__ == "__main__":
    main()
