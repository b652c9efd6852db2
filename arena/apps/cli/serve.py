from pathlib import Path
from typing import Any

import click

from arena.apps.cli import console

SECONDS = click.IntRange(0, 86_400)


@click.command()
@console.address_options
@click.option("--bot", "bots", multiple=True, metavar="BOT", help="Offer this bot as an opponent too. Repeatable.")
@click.option(
    "--adviser",
    "advisers",
    multiple=True,
    metavar="BOT",
    help="The bot that gives the hints in its game. Repeatable. Default: pera and maestro.",
)
@console.rule_option
@console.sandbox_option
@click.option(
    "--time-ms",
    type=console.Count(),
    default=5000,
    help="A bot's time limit per move, in milliseconds. Default: 5,000.",
)
@click.option(
    "--pace-ms",
    type=click.IntRange(0, 60_000),
    default=900,
    metavar="N",
    help="How long a bot pauses before it moves, in milliseconds. Default: 900.",
)
@click.option(
    "--grace-s",
    type=SECONDS,
    default=30,
    metavar="N",
    help="How many seconds until a bot stands in for a disconnected player. Default: 30.",
)
@click.option(
    "--idle-s",
    type=click.IntRange(1),
    default=86_400,
    metavar="N",
    help="How many seconds an unused room is kept. Default: 86,400, which is a day.",
)
@click.option(
    "--max-rooms",
    type=click.IntRange(1),
    default=500,
    metavar="N",
    help="The most rooms that may be open at once. Default: 500.",
)
@click.option(
    "--data",
    type=click.Path(path_type=Path),
    default="results/table",
    metavar="DIR",
    help="The folder for open rooms and the records of finished games. Default: results/table.",
)
def serve(
    host: str,
    port: int,
    bots: list[str],
    advisers: list[str],
    rules: list[str],
    sandbox: bool | None,
    time_ms: int,
    **options: Any,
) -> int:
    """Play in a browser, against bots or with friends.

    This starts a web server for both games and prints its address. For a contest's server, see `arena league serve`.

    \b
    Example:
      arena serve --port 8000
    """
    console.require_web("the web table", "segno")
    from arena.apps.table.options import ServerOptions, offers
    from arena.apps.table.server import run
    from arena.referee.setup import Limits

    limits = Limits(time_ms, sandbox=bool(sandbox))
    offered = offers(bots, rules, limits, sandbox, console.warn, advisers)
    run(ServerOptions(offered, limits, tell=console.tell, **options), host, port)
    return 0
