from pathlib import Path

import click

from arena.apps.cli import console


@click.command()
@console.run_argument
@console.format_option
@click.option(
    "--match",
    "matches",
    type=console.INDEX,
    multiple=True,
    metavar="N",
    help="With --format html: include a replay of this match. Repeatable.",
)
def report(folder: Path | None, form: str, matches: list[int]) -> None:
    """Print a run's results, even while it is still playing.

    RUN is a run's folder. The default is the latest run under results/.

    \b
    Example:
      arena report --format markdown > standings.md
    """
    from arena.tournament.store.folders import find_run

    if matches and form != "html":
        raise click.UsageError("--match needs --format html. To see a match in the terminal, use `arena replay`.")
    console.print_report(find_run(folder), form, chosen=matches)
