from pathlib import Path
from typing import Any

import click

import arena
from arena.apps.cli import console


@click.command()
@click.argument("bot", required=False, shell_complete=console.complete_bot)
@click.option(
    "--game",
    metavar="GAME",
    shell_complete=console.complete_game,
    help="The game: skopa or preferans. Required unless --config gives it.",
)
@click.option(
    "--param",
    "params",
    multiple=True,
    metavar="NAME=RANGE",
    help="An option to tune, with its range: 0.5:2.5 for real numbers, 1:8 for integers, or bold,safe for a "
    "list of choices. Repeatable.",
)
@click.option(
    "--option",
    "options",
    multiple=True,
    metavar="KEY=VALUE",
    help="Set a tuned option's starting value, or fix another option. Repeatable.",
)
@click.option(
    "--config",
    type=click.Path(path_type=Path, allow_dash=True),
    metavar="FILE",
    help="Read these settings from a YAML file. Options on the command line override it.",
)
@click.option(
    "--against",
    multiple=True,
    metavar="BOT",
    shell_complete=console.complete_bot,
    help="An opponent in the search and in the final test. Repeatable. Default: the bot itself.",
)
@console.rule_option
@click.option(
    "--matches",
    "--budget",
    type=console.Count(),
    help="How many matches to play at most, including the final test. Default: 30,000 in Skopa, and 15,000 in "
    "Preferans.",
)
@click.option(
    "--optimiser",
    "--optimizer",
    metavar="NAME",
    help="The search method: cma (CMA-ES), bayes (a Gaussian process) or spsa. Default: bayes in Skopa, and "
    "cma in Preferans.",
)
@console.branch_option
@console.clock_option
@console.sandbox_option
@console.seed_option
@console.out_option
@console.workers_option
@console.cluster_option
@console.format_option
def tune(bot: str | None, form: str, **options: Any) -> int:
    """Search for the best values of a bot's options.

    The search ends with a test of the best values against the starting ones, on fresh cards.

    BOT is a file, a folder, a zip or tar archive, or the name of a bundled bot. `arena resume` continues an interrupted
    tuning.

    \b
    Example:
      arena tune mika --game preferans --param bid=5.0:7.0 --param defend=1.0:3.0
    """
    from arena.apps.cli.watching import play_and_print
    from arena.tournament.config.folders import MANIFESTS

    path = Path(bot or "")
    is_config = bot == "-" or (path.suffix.lower() in (".yaml", ".yml") and path.name not in MANIFESTS)
    if is_config and not options["config"]:
        options["config"] = path
        bot = None
    return play_and_print(arena.tune, form, bot, **console.as_config_nodes(options))
