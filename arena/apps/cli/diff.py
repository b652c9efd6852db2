from typing import Any

import click

import arena
from arena.apps.cli import console


@click.command()
@console.two_bot_options
@click.option(
    "--matches",
    type=console.Count(),
    help="How many matches to play. Default: until there are enough differences to measure, at most 2,000.",
)
@console.clock_option
@console.sandbox_option
@console.seed_option
@console.out_option
@console.workers_option
@console.cluster_option
@console.format_option
def diff(first: str, second: str, form: str, **options: Any) -> int:
    """Show where two bots choose differently, and which gains by it.

    Both bots are asked for every move of the same matches. Where they differ, the deal is played to its end both ways.

    A and B are each a file, a folder, a zip or tar archive, or the name of a bundled bot.

    \b
    Example:
      arena diff new_bot.py old_bot.py --game preferans
    """
    from arena.apps.cli.watching import play_and_print

    return play_and_print(arena.diff, form, first, second, **console.as_config_nodes(options))
