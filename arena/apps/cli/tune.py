from pathlib import Path
from typing import Any

import click

import arena
from arena.apps.cli import console


@click.command()
@click.argument("bot", required=False, shell_complete=console.complete_bot)
@click.option("--game", metavar="GAME", shell_complete=console.complete_game, help="skopa or preferans.")
@click.option(
    "--param",
    "params",
    multiple=True,
    metavar="NAME=RANGE",
    help="An option to tune: 0.5:2.5 for any number, 1:8 for whole ones, or bold,safe for choices. Repeatable.",
)
@click.option(
    "--option",
    "options",
    multiple=True,
    metavar="KEY=VALUE",
    help="A starting value, or an option that stays as it is. Repeatable.",
)
@click.option(
    "--config",
    type=click.Path(path_type=Path, allow_dash=True),
    metavar="FILE",
    help="A file with any of these settings. The flags override it.",
)
@click.option(
    "--against",
    multiple=True,
    metavar="BOT",
    shell_complete=console.complete_bot,
    help="An opponent. Repeatable. Default: the bot itself.",
)
@console.rule_option
@click.option("--matches", "--budget", type=console.Count(), help="The budget, with the final test. Default: by game.")
@click.option("--optimiser", "--optimizer", metavar="NAME", help="cma, bayes or spsa. Default: by game.")
@console.branch_option
@console.clock_option
@console.sandbox_option
@console.seed_option
@console.out_option
@console.workers_option
@console.cluster_option
@console.format_option
def tune(bot: str | None, form: str, **options: Any) -> int:
    """Find good values for a bot's options, and test them against the start.

    BOT is a bundled bot, a file, a folder, or a zip or tar. `arena resume` goes on with an interrupted tuning.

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
