import sys
from pathlib import Path

import click

from arena.apps.cli import console


@click.command()
@console.source_argument
@click.option(
    "--match",
    "number",
    type=console.INDEX,
    default=0,
    metavar="N",
    help="The match, by its number or by the `match` that a bot was given. Default: 0.",
)
@click.option("--seat", type=console.INDEX, metavar="N", help="Show only what this seat saw. Default: open cards.")
@click.option("--deal", type=console.INDEX, metavar="N", help="Show only this deal, counting from 0.")
@click.option(
    "--move", type=console.INDEX, metavar="N", help="Stop before this move of the deal, and show the position."
)
@click.option(
    "--branch", type=console.INDEX, metavar="N", help="In a diff, go the other bot's way from this move of the deal."
)
def replay(
    source: Path | None, number: int, seat: int | None, deal: int | None, move: int | None, branch: int | None
) -> None:
    """Show one match, with the bots' notes and the score sheet.

    It comes from a run, by default the latest, or from a file of records.

    \b
    Example:
      arena replay --match 12 --seat 0 --deal 3
    """
    from arena.analysis.replay.renderer import wants_colour
    from arena.analysis.replay.transcript import Transcript
    from arena.analysis.sources import open_matches

    if deal is None and (move, branch) != (None, None):
        raise click.UsageError(f"--{'branch' if move is None else 'move'} needs --deal")
    with open_matches(source) as matches:
        record = matches.record(number)
        if deal is not None and branch is not None:
            record = matches.branch(record, deal, branch)
        record = matches.labelled(record)
    sys.stdout.writelines(f"{line}\n" for line in Transcript(record, seat, wants_colour()).lines(deal, move))
