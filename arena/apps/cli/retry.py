import sys
from pathlib import Path
from typing import Any

import click

import arena
from arena.apps.cli import console
from arena.core.text import json_for_terminal, printable, printable_lines

LOG_CHARS = 8000


@click.command()
@console.source_argument
@click.option("--match", type=console.INDEX, required=True, metavar="N", help="The match's number, counting from 0.")
@click.option("--deal", type=console.INDEX, metavar="N", help="With --move: the decision's deal, counting from 0.")
@click.option("--move", type=console.INDEX, metavar="N", help="With --deal: the decision's move, counting from 0.")
@click.option("--seat", type=console.INDEX, metavar="N", help="The bot's seat, if several bots faulted in that match.")
@click.option(
    "--bot",
    metavar="BOT",
    shell_complete=console.complete_bot,
    help="Ask this bot instead: one of the run's by its name, or any file, folder or bundled bot.",
)
@click.option(
    "--option", "options", multiple=True, metavar="KEY=VALUE", help="Set one of the bot's own options. Repeatable."
)
@console.sandbox_option
@click.option(
    "--print",
    "only_print",
    is_flag=True,
    help="Do not run the bot. Print `hello` and the request, for you to pipe into it.",
)
def retry(source: Path | None, options: list[str], only_print: bool, **others: Any) -> int:
    """Put a stored decision or fault to a bot again, to debug it.

    With --deal and --move, the bot gets the request of that decision, and its old and new answers are shown. Without
    them, it gets the request on which it faulted in that match. A fault is a failure that forfeits a match, such as a
    crash, a timeout or an illegal move. The exit status is 1 if the bot faults now.

    In a run, the bot's current files are used, so this also shows whether a fix works. A league uses its stored copy of
    the bot: to try a fix there, name your own with --bot.

    RUN is a run's or league's folder, and FILE holds match records as JSON. The default is the latest run under
    results/.

    \b
    Example:
      arena retry --match 12 --deal 3 --move 17
      arena retry --match 12 --print | python my_bot.py
    """
    from arena.apps.cli.watching import TerminalWatcher
    from arena.tournament.config.arguments import assignments

    given: Any = assignments("--option", options) if options else None
    with TerminalWatcher() as watcher:
        result = arena.retry(source, options=given, send=not only_print, progress=watcher, **others)
    if only_print:
        sys.stdout.buffer.write(json_for_terminal(f"{result['hello']}\n{result['request']}\n".encode()))
        return 0
    click.echo(f"> {printable(result['request'])}")
    for line in result["replies"]:
        click.echo(f"< {printable(line)}")
    if result["log"]:
        click.echo(f"Its log:\n{printable_lines(result['log'][-LOG_CHARS:].rstrip())}")
    before = result["before"]
    now = result["now"]
    if others["deal"] is not None:
        width = max(len(printable(answer["bot"])) for answer in (before, now))
        for when, answer in (("before", before), ("now", now)):
            note = f"  “{answer['note']}”" if answer["note"] else ""
            name = printable(answer["bot"])
            click.echo(printable(f"{when:8}{name:{width}}  {answer['move'] or answer['fault']}{note}"))
    click.echo(printable(_verdict(before, now)))
    return 1 if now["fault"] else 0


def _verdict(before: dict[str, Any], now: dict[str, Any]) -> str:
    if now["fault"]:
        return f"It faults again: {now['fault']}" if before["fault"] else "It faults now."
    if before["fault"]:
        return "This time its reply is good."
    return "The move is the same." if now["move"] == before["move"] else "The move is different."
