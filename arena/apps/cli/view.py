from pathlib import Path

import click

from arena.apps.cli import console


@click.command()
@console.run_argument
@console.address_options
def view(folder: Path | None, host: str, port: int, origins: list[str]) -> None:
    """Browse a run, comparison or league, down to any position, even while it plays.

    RUN defaults to the latest. Whoever reaches the address sees everything, logs too.

    \b
    Example:
      arena view --port 8000
    """
    console.require_web("`arena view`")
    from arena.apps.site import server
    from arena.tournament.store.folders import find_run

    server.view(find_run(folder), server.Address(host, port, origins))
