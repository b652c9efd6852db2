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
    metavar="N",
    help="The match's number, counting from 0, or the `match` field of a request that a bot received. "
    "Default: the first match.",
)
@click.option(
    "--seat", type=console.INDEX, metavar="N", help="Show only what this seat could see. Default: show all the cards."
)
@click.option("--deal", type=console.INDEX, metavar="N", help="Show only this deal, counting from 0.")
@click.option(
    "--move", type=console.INDEX, metavar="N", help="With --deal: stop before this move, and show the position."
)
@click.option(
    "--branch",
    type=console.INDEX,
    metavar="N",
    help="With --deal, in a run of `arena diff`: show how the deal went after the other bot's choice at this move.",
)
def replay(
    source: Path | None, number: int | None, seat: int | None, deal: int | None, move: int | None, branch: int | None
) -> None:
    """Show one match move by move, with the bots' notes.

    RUN is a run's or league's folder, and FILE holds match records as JSON. The default is the latest run under
    results/.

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
        record = matches.record(matches.first_number() if number is None else number)
        if deal is not None and branch is not None:
            record = matches.branch(record, deal, branch)
        record = matches.labelled(record)
    sys.stdout.writelines(f"{line}\n" for line in Transcript(record, seat, wants_colour()).lines(deal, move))
