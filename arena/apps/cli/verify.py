from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

import click

from arena.apps.cli import console
from arena.core.text import counted

if TYPE_CHECKING:
    from arena.core.records import Record


@click.command()
@console.source_argument
def verify(source: Path | None) -> None:
    """Check that recorded matches follow the rules.

    Each match is replayed, and the first wrong move or score is reported.

    RUN is a run's or league's folder, and FILE holds match records as JSON. The default is the latest run under
    results/. Give - to read records from stdin.

    \b
    Example:
      arena verify matches.jsonl
    """
    from arena.analysis.verify import verify_record

    matches = 0
    moves = 0
    for place, record in _records(source):
        moves += verify_record(record, place)
        matches += 1
    click.echo(f"Verified {counted(matches, 'match')}, {counted(moves, 'move')}: all follow the rules.")


def _records(source: Path | None) -> Iterator[tuple[str, "Record"]]:
    from arena.analysis.sources import is_run_path
    from arena.core.recordfiles import read_records
    from arena.tournament.store.folders import find_run
    from arena.tournament.store.reader import RunReader

    if source is None or is_run_path(source):
        with RunReader(find_run(source)) as stored:
            stored.check_pages()
            yield from ((str(stored.folder), record) for record in stored.records())
    else:
        yield from read_records(source)
