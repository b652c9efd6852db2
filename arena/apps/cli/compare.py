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
    help="The two gaps that the test decides between. 'Better' means that the gap is above LOW, and 'not "
    "better' that it is below HIGH. Default: 0 and 20, or less than 20 for short Preferans matches.",
)
@click.option("--alpha", metavar="RATE", help="The chance of a wrong 'better' when the true gap is LOW. Default: 0.05.")
@click.option(
    "--beta", metavar="RATE", help="The chance of a wrong 'not better' when the true gap is HIGH. Default: 0.05."
)
@click.option(
    "--matches",
    "--budget",
    type=console.Count(),
    help="Stop after this many matches, even without a verdict. Default: 20,000.",
)
@click.option(
    "--luck/--no-luck",
    default=None,
    help="Correct the results for the luck of the cards, so that fewer matches are needed. Default: on, where "
    "the rules allow it.",
)
@console.branch_option
@click.option(
    "--require",
    type=click.Choice(["better"], case_sensitive=False),
    help="Exit with status 1 unless the verdict is 'better'.",
)
@console.clock_option
@click.option(
    "--bank-ms",
    type=console.Count(),
    help="A bot's reserve of time for each match, in milliseconds, which pays for moves over the limit. Default: none.",
)
@console.sandbox_option
@console.seed_option
@console.out_option
@console.workers_option
@console.cluster_option
@console.format_option
def compare(first: str, second: str, form: str, require: str | None, **options: Any) -> int:
    """Find out whether bot A is stronger than bot B.

    The two play until a sequential test decides, and the verdict is 'better', 'not better' or 'inconclusive'. The gap
    is A's lead over B: in Elo for Skopa, and in mean score per match for Preferans.

    A and B are each a file, a folder, a zip or tar archive, or the name of a bundled bot. `arena resume` continues an
    interrupted comparison.

    \b
    Example:
      arena compare new_bot.py old_bot.py --game skopa --rule players=4
    """
    from arena.apps.cli.watching import play_and_print

    return play_and_print(arena.compare, form, first, second, required=require, **console.as_config_nodes(options))
