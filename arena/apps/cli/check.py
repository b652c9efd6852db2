from pathlib import Path
from typing import Any

import click

import arena
from arena.apps.cli import console
from arena.core.errors import InputError
from arena.core.text import printable


@click.command()
@click.argument("use", metavar="BOT", shell_complete=console.complete_bot)
@click.option(
    "--game",
    metavar="GAME",
    shell_complete=console.complete_game,
    help="Check only this game: skopa or preferans. Default: every game that the bot plays.",
)
@console.rule_option
@click.option(
    "--option", "options", multiple=True, metavar="KEY=VALUE", help="Set one of the bot's own options. Repeatable."
)
@click.option(
    "--positions",
    type=click.Path(path_type=Path),
    metavar="FILE",
    help="Test the bot's moves in the positions that `arena pin` has put in this file, instead of the protocol.",
)
@click.option(
    "--time-ms",
    type=console.Count(),
    help="A bot's time limit per move, in milliseconds. Default: 1,000, or what a position was pinned with.",
)
@click.option(
    "--start-ms",
    type=console.Count(),
    default=10_000,
    help="A bot's time limit for starting and answering `hello`, in milliseconds. Default: 10,000.",
)
@console.sandbox_option
@console.formats("table", "json")
def check(use: str, game: str | None, rules: list[str], options: list[str], form: str, **limits: Any) -> int:
    """Test that a bot follows the protocol, and explain any failure.

    BOT is a file, a folder, a zip or tar archive, or the name of a bundled bot. It is tried in each game's main
    variants, or only in the one that --rule gives. The exit status is 1 if a check fails.

    \b
    Example:
      arena check my_bot.py --game preferans
      arena check my_bot.py --positions positions.yaml
    """
    import msgspec

    from arena.analysis import output
    from arena.referee.check.checklist import Checklist
    from arena.tournament.config.arguments import assignments, word

    if rules and not game:
        raise InputError("--rule needs --game")
    # As nodes, the values carry their flags into the library's errors.
    given: dict[str, Any] = {
        "game": game and word("--game", game),
        "rules": rules and assignments("--rule", rules),
        "options": assignments("--option", options),
    }
    found = msgspec.convert(arena.check(use, **given, **limits, progress=True), Checklist)
    text = "".join(f"{printable(line)}\n" for line in found.lines())
    console.print_result(output.as_json(found) if form == "json" else text, form)
    return 0 if found.passed else 1
