from typing import Any

import click

import arena
from arena.apps.cli import console


@click.command()
@console.two_bot_options
@click.option("--matches", type=console.Count(), help="The number of matches. Default: until there is enough to judge.")
@console.clock_option
@console.sandbox_option
@console.seed_option
@console.out_option
@console.workers_option
@console.cluster_option
@console.format_option
def diff(first: str, second: str, form: str, **options: Any) -> int:
    """Show where bots A and B choose differently, and what that is worth.

    Both are asked for every move of the same matches, and a deal is played out both ways from where they differ.

    \b
    Example:
      arena diff new_bot.py old_bot.py --game preferans
    """
    from arena.apps.cli.watching import play_and_print

    return play_and_print(arena.diff, form, first, second, **console.as_config_nodes(options))
