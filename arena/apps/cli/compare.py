from typing import Any

import click

import arena
from arena.apps.cli import console


@click.command()
@console.two_bot_options
@click.option(
    "--bounds",
    nargs=2,
    metavar="LOW HIGH",
    help="The gaps to tell apart. Default: 0 and 20, in Elo for Skopa and in mean score for Preferans.",
)
@click.option("--alpha", metavar="RATE", help="The chance of 'better' at a gap of LOW. Default: 0.05.")
@click.option("--beta", metavar="RATE", help="The chance of 'not better' at a gap of HIGH. Default: 0.05.")
@click.option("--matches", "--budget", type=console.Count(), help="The most matches to play. Default: 20,000.")
@click.option("--luck/--no-luck", default=None, help="Take out the luck of the cards, where that pays. Default: yes.")
@console.branch_option
@click.option(
    "--require", type=click.Choice(["better"], case_sensitive=False), help="Exit with 1 on any other verdict."
)
@console.clock_option
@console.sandbox_option
@console.seed_option
@console.out_option
@console.workers_option
@console.cluster_option
@console.format_option
def compare(first: str, second: str, form: str, require: str | None, **options: Any) -> int:
    """Play until bot A is shown to be better than bot B, or not.

    Each is a bundled bot, a file, a folder, or a zip or tar. `arena resume` goes on with an interrupted comparison.

    \b
    Example:
      arena compare new_bot.py old_bot.py --game skopa --rule players=4
    """
    from arena.apps.cli.watching import play_and_print

    return play_and_print(arena.compare, form, first, second, required=require, **console.as_config_nodes(options))
