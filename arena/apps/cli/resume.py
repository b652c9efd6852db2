from pathlib import Path
from typing import Any

import click

import arena
from arena.apps.cli import console


@click.command()
@console.run_argument
@console.workers_option
@console.cluster_option
@click.option(
    "--skip-broken",
    is_flag=True,
    help="If a bot cannot start, play the other bots' matches and leave its own for later.",
)
@console.format_option
def resume(folder: Path | None, form: str, **options: Any) -> int:
    """Finish an interrupted run, comparison, diff or tuning.

    RUN is a run's folder. The default is the latest run under results/.

    \b
    Example:
      arena resume --workers 4
    """
    from arena.apps.cli.watching import play_and_print

    return play_and_print(arena.resume, form, folder, **options)
