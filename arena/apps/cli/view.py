from pathlib import Path

import click

from arena.apps.cli import console


@click.command()
@console.run_argument
@console.address_options
def view(folder: Path | None, host: str, port: int, origins: list[str]) -> None:
    """Browse a run or league in a browser, down to any position.

    It works while the run is still playing. Anyone who can reach the address sees everything, including the bots' logs.

    RUN is a run's folder. The default is the latest run under results/.

    \b
    Example:
      arena view --port 8000
    """
    console.require_web("`arena view`")
    from arena.apps.site import server
    from arena.tournament.store.folders import find_run

    server.view(find_run(folder), server.Address(host, port, origins))
