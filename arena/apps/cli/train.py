import shlex
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import click

from arena.apps.cli import console
from arena.core.errors import ArenaError
from arena.core.installation import missing_package
from arena.core.text import counted, printable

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
    help="The game: skopa or preferans. Required for a new training.",
)
@console.rule_option
@click.option(
    "--minutes",
    type=float,
    callback=_minutes,
    metavar="N",
    help="How many minutes to train. Default: the rest of an interrupted training, or else 10.",
)
@click.option(
    "--against",
    metavar="BOT",
    shell_complete=console.complete_bot,
    help="The bot to measure progress against. Training uses only self-play. Default: greedy in Skopa, and "
    "mika in Preferans.",
)
@console.seed_option
@click.option("--workers", type=console.Count(), help="How many cores to use. Default: all.")
@console.formats("table", "json")
def train(folder: Path, workers: int | None, form: str, **given: Any) -> int:
    """Train a neural-network bot by self-play.

    DIR is the folder for the bot and its checkpoints. If it already holds a training, that continues from its last
    checkpoint.

    \b
    Example:
      arena train learner --game skopa --minutes 10
    """
    if not find_spec("torch"):
        raise ArenaError(missing_package("training", "torch"))
    from arena import Interrupted
    from arena.analysis import output
    from arena.apps.cli.watching import TerminalWatcher
    from arena.apps.train import folder as files
    from arena.apps.train.plan import plan_training
    from arena.games.registry import find_game
    from arena.tournament.executors.cores import usable_cores
    from arena.tournament.store.locks import take_lock

    training, parameters = plan_training(folder, **given, warn=console.warn)
    game = find_game(training.game)
    bot_argument = shlex.quote(console.as_bot_argument(folder))
    threads = workers or usable_cores()
    folder.mkdir(parents=True, exist_ok=True)
    with take_lock(folder):
        from arena.apps.train.session import Session

        with TerminalWatcher() as watcher:
            session = Session(folder, training, parameters, threads, watcher)
            console.tell(
                f"Training for {game.title(training.rules)}, "
                f"{(training.planned_seconds - training.seconds) / 60:.3g} minutes on "
                f"{'the GPU' if session.device == 'cuda' else counted(threads, 'core')}, into {folder}"
            )
            try:
                session.train()
            except Interrupted:
                console.tell(f"Interrupted, and saved. To go on: arena train {bot_argument}")
                return console.INTERRUPTED
    if form == "json":
        console.print_result(output.as_json(training), form)
    else:
        click.echo(printable(f"The bot is in {folder}, and the plot of its ratings in {folder / files.PLOT}. Try:"))
        rules = "".join(f" --rule {rule}" for rule in game.stated(training.rules))
        click.echo(
            printable(f"  arena compare {bot_argument} {shlex.quote(training.against)} --game {game.name}{rules}")
        )
    return 0
