from pathlib import Path
from typing import Any

import click

import arena
from arena.apps.cli import console
from arena.core.text import printable


@click.command()
@console.source_argument
@click.option("--match", type=console.INDEX, required=True, metavar="N", help="The match's number, counting from 0.")
@click.option("--deal", type=console.INDEX, required=True, metavar="N", help="The deal, counting from 0.")
@click.option("--move", type=console.INDEX, required=True, metavar="N", help="The move in that deal, counting from 0.")
@click.option("--want", multiple=True, metavar="MOVE", help="A move that passes. All others then fail. Repeatable.")
@click.option("--avoid", multiple=True, metavar="MOVE", help="A move that fails. Repeatable.")
@click.option("--comment", default="", metavar="TEXT", help="Why the position matters. `check` shows it.")
@click.option(
    "--to",
    type=click.Path(path_type=Path),
    required=True,
    metavar="FILE",
    help="The file of positions, which is created if necessary.",
)
def pin(source: Path | None, to: Path, want: tuple[str, ...], avoid: tuple[str, ...], **others: Any) -> None:
    """Keep a position in a file, as a test for `check --positions`.

    The file is YAML that you can edit and commit, and it does not need the run. Write moves as the protocol does.

    RUN is a run's or league's folder, and FILE holds match records as JSON. The default is the latest run under
    results/.

    \b
    Example:
      arena pin --match 20 --deal 0 --move 32 --want 1D --to positions.yaml
    """
    from arena.tournament.config.arguments import words

    # As nodes, the moves carry their flags into the library's errors.
    moves: dict[str, Any] = {"want": words("--want", want), "avoid": words("--avoid", avoid)}
    is_new = arena.pin(source, to=to, **moves, **others, progress=True)
    click.echo(printable(f"Pinned 1 position to {to}." if is_new else f"{to} has this position already."))
