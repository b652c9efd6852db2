from typing import Any

import click

import arena
from arena.apps.cli import console
from arena.core.errors import InputError
from arena.core.text import printable


@click.command()
@click.argument("use", metavar="BOT", shell_complete=console.complete_bot)
@click.option("--game", metavar="GAME", shell_complete=console.complete_game, help="Default: every game that it plays.")
@console.rule_option
@click.option("--option", "options", multiple=True, metavar="KEY=VALUE", help="One of the bot's own options.")
@click.option("--time-ms", type=console.Count(), default=1000, help="The clock for each move. Default: 1,000.")
@click.option("--start-ms", type=console.Count(), default=10_000, help="The clock for hello. Default: 10,000.")
@console.sandbox_option
@console.formats("table", "json")
def check(use: str, game: str | None, rules: list[str], options: list[str], form: str, **limits: Any) -> int:
    """Try a bot in every phase and form of a game, and explain what is wrong.

    BOT is a file, a folder, a zip or tar, or a bundled bot. With --rule, only that form is tried.

    \b
    Example:
      arena check my_bot.py --game preferans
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
