import sys
from contextlib import closing
from pathlib import Path

import click

from arena.apps.cli import console


@click.command()
@console.run_argument
@click.option(
    "--level",
    type=click.Choice(("match", "deal", "decision"), case_sensitive=False),
    default="match",
    help="Print one line per match, deal or decision. Default: match.",
)
@click.option(
    "--bot",
    metavar="NAME",
    shell_complete=console.complete_player,
    help="Print only this bot's matches, deals or decisions.",
)
@console.formats("json", "csv")
def export(folder: Path | None, level: str, bot: str | None, form: str) -> None:
    """Print a run's matches, deals or decisions as JSON Lines or CSV.

    RUN is a run's folder. The default is the latest run under results/.

    \b
    Example:
      arena export --level decision --bot my_bot > decisions.jsonl
    """
    from arena.analysis.export_text import Export, export_text
    from arena.analysis.sources import full_name
    from arena.tournament.store.folders import find_run
    from arena.tournament.store.reader import RunReader

    with RunReader(find_run(folder)) as stored:
        name = None if bot is None else full_name(stored, bot)
        with closing(export_text(stored, Export(level, name, form))) as text:
            sys.stdout.buffer.writelines(text)
