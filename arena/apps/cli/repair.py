import shlex
from pathlib import Path

import click

from arena.apps.cli import console
from arena.core.text import counted, printable


@click.command()
@console.run_argument
def repair(folder: Path | None) -> None:
    """Recover what is intact in a damaged run or league.

    The damaged file is kept. Afterwards `arena resume` plays a run's lost matches again; a league continues without
    them.

    RUN is a run's folder. The default is the latest run under results/.

    \b
    Example:
      arena repair && arena resume
    """
    from arena.tournament.store import repair as repairing
    from arena.tournament.store.folders import find_run

    found = find_run(folder)
    done = repairing.repair(found)
    if done is None:
        click.echo(printable(f"{found} is not damaged, and is left as it was."))
        return
    lost = "It does not say how many it had." if done.lost is None else f"Left out: {counted(done.lost, 'block')}."
    lines = [
        f"The store was damaged: {done.problem}. It is kept as {done.original}.",
        f"Saved {counted(done.matches, 'match')} in {counted(done.blocks, 'block')}. {lost}",
    ]
    if done.is_league:
        lines.append(f"To play more, with new cards: arena league run {shlex.quote(str(found))}")
    elif not done.is_finished:
        lines.append(f"To finish the run: arena resume {shlex.quote(str(found))}")
    click.echo("\n".join(map(printable, lines)))
