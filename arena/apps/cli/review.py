from functools import partial
from pathlib import Path
from typing import Any

import click

from arena.apps.cli import console


@click.command()
@console.source_argument
@click.option(
    "--bot",
    "name",
    required=True,
    metavar="NAME",
    shell_complete=console.complete_player,
    help="Whose decisions to judge.",
)
@click.option("--decisions", type=click.IntRange(1, 100_000), default=1500, metavar="N", help="Default: 1,500.")
@click.option("--kind", metavar="KIND", help="Show only positions of this kind, such as bid or trail.")
@click.option(
    "--top", type=click.IntRange(0, 1000), default=10, metavar="N", help="The number of positions to show. Default: 10."
)
@click.option("--judge", metavar="BOT", help="A bot that answers `judge`. Default: expert or zika.")
@click.option(
    "--judge-option", "judge_options", multiple=True, metavar="KEY=VALUE", help="For the judge, such as effort=100."
)
@click.option(
    "--player",
    metavar="BOT",
    shell_complete=console.complete_bot,
    help="Who plays both moves out on the true cards. Default: pera in Preferans, and nobody in Skopa.",
)
@click.option("--player-option", "player_options", multiple=True, metavar="KEY=VALUE", help="For the player.")
@click.option("--seed", type=console.Count(), default=0, help="Another seed judges another sample.")
@console.workers_option
@console.formats("table", "json", "csv", "markdown")
def review(
    source: Path | None,
    name: str,
    decisions: int,
    kind: str | None,
    top: int,
    seed: int,
    workers: int | None,
    form: str,
    **bots: Any,
) -> None:
    """Show where a bot loses its points, and its costliest positions.

    The matches come from a run, by default the latest, or from a file of records.

    \b
    Example:
      arena review --bot my_bot
    """
    from arena.analysis import output
    from arena.analysis.review import findings
    from arena.analysis.review.panel import panel
    from arena.analysis.review.sections import sections
    from arena.analysis.sources import open_matches
    from arena.apps.cli.watching import TerminalWatcher

    panel_of = partial(panel, warn=console.warn, **bots)
    kind = kind and " ".join(kind.lower().replace("-", " ").replace("_", " ").split())
    with open_matches(source) as matches, TerminalWatcher("Making", "judgement") as watcher:
        found = findings.review(matches, name, decisions, seed, workers, panel_of, watcher, kind, top)
        label = matches.label(found.bot)
    if form in ("json", "csv"):
        text = output.as_json(found) if form == "json" else output.structs_as_csv([*found.kinds, found.total])
    else:
        found.bot = label
        text = output.as_prose(sections(found, kind), form)
    console.print_result(text, form)
