import sys
from contextlib import closing
from pathlib import Path
from typing import Any

import click
from click.core import ParameterSource

import arena
from arena.apps.cli import console
from arena.core.errors import InputError

OF_A_RUN = {"folder": "RUN", "level": "--level", "bot": "--bot"}
OF_VECTORS = {"game": "--game", "rules": "--rule", "deals": "--deals", "seed": "--seed"}


@click.command()
@console.run_argument
@click.option(
    "--level",
    type=click.Choice(("match", "deal", "decision"), case_sensitive=False),
    default="match",
    help="Print one line per match, deal or decision. Default: match.",
)
@click.option(
    "--bot",
    metavar="NAME",
    shell_complete=console.complete_player,
    help="Print only this bot's matches, deals or decisions.",
)
@console.formats("json", "csv")
@click.option("--vectors", is_flag=True, help="Print rule test vectors for --game, and not a run.")
@click.option(
    "--game", metavar="GAME", shell_complete=console.complete_game, help="The game of the vectors: skopa or preferans."
)
@console.rule_option
@click.option(
    "--deals",
    type=console.Whole(0, 1_000_000),
    default=10,
    help="The number of whole deals among the vectors. Default: 10.",
)
@click.option("--seed", type=console.Count(), default=0, help="The random seed of the vectors. Default: 0.")
def export(folder: Path | None, level: str, bot: str | None, form: str, vectors: bool, **of_vectors: Any) -> None:
    """Print a run's matches, deals or decisions as JSON Lines or CSV.

    RUN is a run's folder. The default is the latest run under results/.

    With --vectors, it prints test cases for your own model of a game's rules. Each line has an open position, its legal
    moves, a move, the next position and the points. They cover whole deals and the rare situations.

    \b
    Example:
      arena export --level decision --bot my_bot > decisions.jsonl
      arena export --vectors --game skopa --rule players=3 > vectors.jsonl
    """
    if vectors:
        _refuse(OF_A_RUN, "does not go with --vectors, which are made from the rules alone")
        _print_vectors(form, **of_vectors)
    else:
        _refuse(OF_VECTORS, "needs --vectors")
        _print_run(folder, level, bot, form)


def _refuse(parameters: dict[str, str], problem: str) -> None:
    context = click.get_current_context()
    for name, word in parameters.items():
        if context.get_parameter_source(name) is ParameterSource.COMMANDLINE:
            raise InputError(f"{word} {problem}")


def _print_vectors(form: str, game: str | None, rules: list[str], deals: int, seed: int) -> None:
    import msgspec

    from arena.tournament.config.arguments import assignments, word

    if not game:
        raise InputError("--vectors needs --game")
    if form != "json":
        raise InputError("--vectors are printed only as JSON Lines")
    # As nodes, the values carry their flags into the library's errors.
    given: dict[str, Any] = {"game": word("--game", game), "rules": rules and assignments("--rule", rules)}
    for vector in arena.rule_vectors(**given, deals=deals, seed=seed, progress=True):
        sys.stdout.buffer.write(msgspec.json.encode(vector) + b"\n")


def _print_run(folder: Path | None, level: str, bot: str | None, form: str) -> None:
    from arena.analysis.export_text import Export, export_text
    from arena.analysis.sources import full_name
    from arena.tournament.store.folders import find_run
    from arena.tournament.store.reader import RunReader

    with RunReader(find_run(folder)) as stored:
        name = None if bot is None else full_name(stored, bot)
        with closing(export_text(stored, Export(level, name, form))) as text:
            sys.stdout.buffer.writelines(text)
