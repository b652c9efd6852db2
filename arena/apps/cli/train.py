import shlex
from collections.abc import Iterator
from contextlib import closing
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from arena.apps.cli import console
from arena.core.errors import ArenaError
from arena.core.files import digest
from arena.core.installation import missing_package
from arena.core.text import assigned, counted

if TYPE_CHECKING:
    from arena.analysis.output import Section
    from arena.apps.cli.watching import TerminalWatcher
    from arena.apps.train.folder import Training
    from arena.apps.train.plan import Plan

MAX_MINUTES = 100_000


def _minutes(context: click.Context, option: click.Parameter, given: float | None) -> float | None:
    if given is not None and not 0 < given <= MAX_MINUTES:
        raise click.BadParameter(f"it must be above 0, and at most {MAX_MINUTES:,}")
    return given


@click.command()
@click.argument("folder", metavar="DIR", type=click.Path(path_type=Path))
@click.option(
    "--game",
    metavar="GAME",
    shell_complete=console.complete_game,
    help="The game: skopa or preferans. Default: that of the training in DIR, or of --exploit or --start.",
)
@console.rule_option
@click.option("--all-rules", is_flag=True, help="Learn every form of the game, as the champions do. That takes longer.")
@click.option(
    "--minutes",
    type=float,
    callback=_minutes,
    metavar="N",
    help="How many minutes to train. Default: the rest of an interrupted training, or else 10.",
)
@click.option(
    "--start",
    metavar="BOT",
    shell_complete=console.complete_bot,
    help="Start from the network of a champion or a trained bot, or from a weights.npz.",
)
@click.option(
    "--imitate",
    metavar="SOURCE",
    type=click.Path(path_type=Path),
    help="Start by imitating a bot's decisions, from a run, a file of records or a file of exported decisions.",
)
@click.option("--bot", metavar="NAME", help="The bot to imitate, by its name in SOURCE.")
@click.option(
    "--width",
    type=click.IntRange(16, 1024),
    metavar="N",
    help="The units in each hidden layer of a new network. Default: 128. The champions have 256.",
)
@click.option(
    "--exploit",
    metavar="BOT",
    shell_complete=console.complete_bot,
    help="Train against this bot, and report how much more can be won from it than a champion wins.",
)
@click.option(
    "--against",
    metavar="BOT",
    shell_complete=console.complete_bot,
    help="The bot to measure the progress of self-play against. Default: greedy in Skopa, and mika in Preferans.",
)
@click.option(
    "--option",
    "options",
    multiple=True,
    metavar="KEY=VALUE",
    help="Set an option of the bot of --exploit or --against. Repeatable.",
)
@console.clock_option
@console.sandbox_option
@console.seed_option
@click.option("--workers", type=console.Count(), help="How many cores to use. Default, and at most: all.")
@console.formats("table", "json")
def train(folder: Path, workers: int | None, form: str, **given: Any) -> int:
    """Train a neural-network bot, by self-play or against another bot.

    DIR is the folder for the bot and its checkpoints. If it already holds a training, that continues from its last
    checkpoint.

    \b
    Example:
      arena train learner --game skopa --minutes 10
      arena train hunter --exploit mika --minutes 5
    """
    if not find_spec("torch"):
        raise ArenaError(missing_package("training", "torch"))
    from arena import Interrupted
    from arena.analysis import output
    from arena.apps.cli.watching import TerminalWatcher
    from arena.apps.train import folder as files
    from arena.apps.train.plan import Arguments, plan_training

    checkpoint = digest(folder / files.CHECKPOINT)
    watcher = TerminalWatcher()
    plan = plan_training(folder, Arguments(**given), watcher.warn)
    bot_argument = shlex.quote(console.as_bot_argument(folder))
    try:
        _train(folder, plan, checkpoint, workers, watcher)
    except Interrupted:
        if plan.training.format == files.FORMAT and (folder / files.CHECKPOINT).exists():
            console.tell(f"Interrupted, and saved. To go on: arena train {bot_argument}")
        else:
            console.tell("Interrupted while it was imitating, so nothing was saved.")
        return console.INTERRUPTED
    if form == "json":
        console.print_result(output.as_json(plan.training), form)
    else:
        console.print_result(output.as_prose(_sections(folder, plan.training, bot_argument), form), form)
    return 0


def _train(folder: Path, plan: "Plan", checkpoint: str, workers: int | None, watcher: "TerminalWatcher") -> None:
    """Train by a plan, which was made when the folder's checkpoint had this digest."""
    from arena.apps.train.exploit import ExploitSession
    from arena.apps.train.folder import CHECKPOINT
    from arena.apps.train.session import Session
    from arena.games.dealer import derived_seed
    from arena.games.registry import find_game
    from arena.learning.learner import Learner
    from arena.tournament.executors.cores import usable_cores
    from arena.tournament.store.locks import take_lock

    training = plan.training
    cores = min(workers or usable_cores(), usable_cores())
    # A session that goes on from a checkpoint must not replay the cards of the one before.
    seed = derived_seed(int(training.seed), f"training from {training.steps}")
    folder.mkdir(parents=True, exist_ok=True)
    with (
        take_lock(folder),
        watcher,
        closing(Learner(training.game, plan.arrays, cores, seed)) as learner,
    ):
        if digest(folder / CHECKPOINT) != checkpoint:
            raise ArenaError(f"another arena has just trained in {folder}. Run the command again.")
        console.tell(
            f"Training for {find_game(training.game).title(training.rules)}, "
            f"{max(training.planned_seconds - training.seconds, 0) / 60:.3g} minutes on "
            f"{counted(learner.workers, 'core')}{' and the GPU' * learner.uses_gpu}, into {folder}"
        )
        (ExploitSession if training.exploits else Session)(folder, plan, learner, cores, watcher).train()


def _sections(folder: Path, training: "Training", bot_argument: str) -> "Iterator[Section]":
    from arena.apps.train.exploit import exploit_sections
    from arena.apps.train.folder import PLOT
    from arena.games.registry import find_game

    if training.exploitation:
        yield from exploit_sections(training)
        yield f"The exploiter is in {folder}. The diff shows how often it departs from the champion, and where:"
        yield f"  arena report {shlex.quote(training.exploitation.folder)}"
        return
    rules = "".join(f" --rule {rule}" for rule in find_game(training.game).stated(training.rules))
    options = "".join(
        f" --option-b {shlex.quote(assigned({key: value}))}" for key, value in training.against_options.items()
    )
    yield f"The bot is in {folder}, and the plot of its ratings in {folder / PLOT}. Try:"
    yield f"  arena compare {bot_argument} {shlex.quote(training.against)} --game {training.game}{rules}{options}"
