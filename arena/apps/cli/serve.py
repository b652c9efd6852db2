from pathlib import Path
from typing import Any

import click

from arena.apps.cli import console

SECONDS = click.IntRange(0, 86_400)


@click.command()
@console.address_options
@click.option("--bot", "bots", multiple=True, metavar="BOT", help="A bot that visitors may choose. Repeatable.")
@console.rule_option
@console.sandbox_option
@click.option("--time-ms", type=console.Count(), default=5000, help="The bots' clock for each move. Default: 5,000.")
@click.option(
    "--pace-ms", type=click.IntRange(0, 60_000), default=900, metavar="N", help="A computer's pause. Default: 900."
)
@click.option("--grace-s", type=SECONDS, default=30, metavar="N", help="Until a computer stands in. Default: 30.")
@click.option(
    "--idle-s", type=click.IntRange(1), default=86_400, metavar="N", help="Until a room expires. Default: a day."
)
@click.option("--max-rooms", type=click.IntRange(1), default=500, metavar="N", help="Default: 500.")
@click.option(
    "--data", type=click.Path(path_type=Path), default="results/table", metavar="DIR", help="Default: results/table."
)
def serve(
    host: str, port: int, bots: list[str], rules: list[str], sandbox: bool | None, time_ms: int, **options: Any
) -> int:
    """Open a web table for both games, against computers or with friends.

    \b
    Example:
      arena serve --port 8000
    """
    console.require_web("the web table", "segno")
    from arena.apps.table.options import ServerOptions, offers
    from arena.apps.table.server import run
    from arena.referee.setup import Limits

    limits = Limits(time_ms, sandbox=bool(sandbox))
    offered = offers(bots, rules, limits, sandbox, console.warn)
    run(ServerOptions(offered, limits, tell=console.tell, **options), host, port)
    return 0
