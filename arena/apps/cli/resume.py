from pathlib import Path
from typing import Any

import click

import arena
from arena.apps.cli import console


@click.command()
@console.run_argument
@click.option(
    "--matches",
    type=console.Count(),
    help="Extend the run to this many matches in total, or raise a comparison's budget to it.",
)
@console.workers_option
@console.cluster_option
@click.option(
    "--skip-broken",
    is_flag=True,
    help="If a bot cannot start, play the other bots' matches and leave its own for later.",
)
@console.format_option
def resume(folder: Path | None, form: str, **options: Any) -> int:
    """Finish an interrupted run, or extend a finished one.

    RUN is a run's folder. The default is the latest run under results/. It may also be a study, a comparison, a diff
    or a tuning. With --matches it ends as if it had been planned at that size. A tuning, a league's final and a
    comparison whose test has ended cannot be extended.

    \b
    Example:
      arena resume --workers 4
      arena resume results/my-run --matches 5000
    """
    from arena.apps.cli.watching import play_and_print

    return play_and_print(arena.resume, form, folder, **options)
