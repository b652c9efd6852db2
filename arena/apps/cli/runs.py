from pathlib import Path

import click

from arena.apps.cli import console


@click.command()
@click.argument("folder", metavar="[DIR]", required=False, type=click.Path(path_type=Path))
@click.option(
    "--kind",
    metavar="KIND",
    help="List only this kind: run, comparison, diff, tuning, league, final, training, game, rooms or unreadable.",
)
@click.option("--game", metavar="GAME", shell_complete=console.complete_game, help="List only this game.")
@click.option("--bot", metavar="TEXT", help="List only what has a bot with this text in its name or revision.")
@click.option("--last", type=console.Whole(1, 1_000_000_000), metavar="N", help="List only the newest N.")
@console.format_option
def runs(folder: Path | None, kind: str | None, game: str | None, bot: str | None, last: int | None, form: str) -> None:
    """List the stored runs, with their bots and results.

    DIR is the folder to search. The default is results/. Comparisons, diffs, tunings, leagues, trainings and people's
    games are listed too, the newest first.

    \b
    Example:
      arena runs --kind comparison --last 10
    """
    from arena.apps.library.listing import listing
    from arena.apps.listing.formats import format_listing

    console.print_result(format_listing(listing(folder, kind, game, bot, last), form), form)
