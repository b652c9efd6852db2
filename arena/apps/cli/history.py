from typing import Any

import click

import arena
from arena.apps.cli import console


@click.command()
@click.argument("bot", shell_complete=console.complete_bot)
@console.game_option
@click.option(
    "--against", required=True, metavar="BOT", shell_complete=console.complete_bot, help="The opponent of every commit."
)
@click.option(
    "--commits",
    default="10",
    metavar="N|RANGE",
    help="How many of the latest commits that changed the bot, or a range such as v1..main. Default: 10.",
)
@console.rule_option
@click.option(
    "--option", "options", multiple=True, metavar="KEY=VALUE", help="Set one of the bot's own options. Repeatable."
)
@click.option("--matches", type=console.Count(), help="How many matches each commit plays. Default: 600.")
@console.clock_option
@console.sandbox_option
@click.option("--seed", type=console.Count(), help="The random seed. Default: the one that this history used before.")
@click.option(
    "--out", metavar="DIR", help="The folder that keeps the commits' runs. Default: results/history-NAME, by the bot's."
)
@console.workers_option
@console.format_option
def history(bot: str, commits: str, out: str | None, form: str, **options: Any) -> int:
    """Rate a bot's git commits, and find those that gained or lost.

    Each commit plays the same cards against the same opponent. The runs are kept, so after a new commit only that one
    is played. A commit that does not build or start is shown and skipped.

    BOT is a file or a folder in a git repository.

    \b
    Example:
      arena history my_bot --game preferans --against mika
    """
    from arena.apps.cli.watching import TerminalWatcher

    try:
        with TerminalWatcher() as watcher:
            found = arena.history(bot, commits=commits, out=out, **console.as_config_nodes(options), progress=watcher)
    except arena.Interrupted:
        console.tell("Interrupted. The same command goes on from here.")
        return console.INTERRUPTED
    console.print_result(found.render(form), form)
    return 0
