import sys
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
    help="The bot to review, by its name in the results.",
)
@click.option(
    "--decisions",
    type=click.IntRange(1, 100_000),
    default=1500,
    metavar="N",
    help="About how many decisions to sample; every kind gets a few. Default: 1,500.",
)
@click.option(
    "--kind",
    metavar="KIND",
    help="List only positions of this kind of decision, such as bid in Preferans or trail in Skopa.",
)
@click.option(
    "--top",
    type=click.IntRange(0, 1000),
    default=10,
    metavar="N",
    help="How many of the costliest positions to list. Default: 10.",
)
@click.option(
    "--pin",
    "pin_to",
    type=click.Path(path_type=Path),
    metavar="FILE",
    help="Add the listed positions to this file for `check --positions`, each with the move played as one to avoid.",
)
@click.option(
    "--judge",
    metavar="BOT",
    help="The judge, which can be any bot that answers `judge` requests. Default: expert in Skopa, and zika in "
    "Preferans.",
)
@click.option(
    "--judge-option",
    "judge_options",
    multiple=True,
    metavar="KEY=VALUE",
    help="Set one of the judge's options, such as effort=100. Repeatable.",
)
@click.option(
    "--player",
    metavar="BOT",
    shell_complete=console.complete_bot,
    help="Measure each loss by having this bot finish the deal after both moves, with the actual cards. "
    "Default: pera in Preferans; in Skopa the judge estimates the loss.",
)
@click.option(
    "--player-option",
    "player_options",
    multiple=True,
    metavar="KEY=VALUE",
    help="Set one of the options of the --player bot. Repeatable.",
)
@click.option(
    "--seed", type=console.Count(), default=0, help="The random seed. Another seed draws another sample. Default: 0."
)
@console.workers_option
@console.formats("table", "json", "csv", "markdown", "latex")
def review(
    source: Path | None,
    name: str,
    decisions: int,
    kind: str | None,
    top: int,
    pin_to: Path | None,
    seed: int,
    workers: int | None,
    form: str,
    **bots: Any,
) -> None:
    """Show where a bot loses points, and its costliest positions.

    A strong bot, the judge, is given a sample of the bot's decisions from matches that were already played. Where it
    prefers another move, the review measures what that move gains.

    RUN is a run's or league's folder, and FILE holds match records as JSON. The default is the latest run under
    results/.

    \b
    Example:
      arena review --bot my_bot
    """
    from arena.analysis import output
    from arena.analysis.pins.file import existing_pins
    from arena.analysis.pins.reviews import pin_review
    from arena.analysis.review import findings
    from arena.analysis.review.panel import panel
    from arena.analysis.review.sections import sections
    from arena.analysis.sources import open_matches
    from arena.apps.cli.watching import TerminalWatcher

    if pin_to:
        if str(source) == "-":
            raise click.UsageError("--pin reads the matches twice, so they cannot come from stdin")
        existing_pins(pin_to)  # A mistake in the file should show before the long wait.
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
    if pin_to:
        sys.stdout.flush()
        with open_matches(matches.path) as matches:
            console.tell(pin_review(found, matches, pin_to))
