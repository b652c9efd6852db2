from pathlib import Path

import click

import arena
from arena.apps.cli import console


@click.command()
@click.argument("folders", metavar="[RUN]...", nargs=-1, type=click.Path(path_type=Path))
@console.format_option
@click.option(
    "--match",
    "matches",
    type=console.INDEX,
    multiple=True,
    metavar="N",
    help="With --format html: include a replay of this match. Repeatable.",
)
def report(folders: tuple[Path, ...], form: str, matches: list[int]) -> None:
    """Print a run's results, even while it is still playing.

    RUN is the folder of a run or a study. The default is the latest under results/. Several runs are set side by side.

    \b
    Example:
      arena report --format markdown > standings.md
      arena report results/before results/after
    """
    from arena.tournament.store.folders import find_run

    if matches and form != "html":
        raise click.UsageError("--match needs --format html. To see a match in the terminal, use `arena replay`.")
    if not matches:
        console.print_result(arena.open_run(*folders).render(form), form)
    elif len(folders) > 1:
        raise click.UsageError("--match needs a single run.")
    else:
        console.print_report(find_run(folders[0] if folders else None), form, chosen=matches)
