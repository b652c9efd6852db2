import sys
from pathlib import Path

import click

from arena.apps.cli import console
from arena.core.text import json_for_terminal, printable, printable_lines


@click.command()
@console.run_argument
@click.option(
    "--match",
    "number",
    type=console.INDEX,
    required=True,
    metavar="N",
    help="The number of the match in which the bot faulted.",
)
@click.option("--seat", type=int, metavar="N", help="The bot's seat, if several bots faulted in that match.")
@click.option(
    "--print",
    "only_print",
    is_flag=True,
    help="Do not run the bot. Print `hello` and the request, for you to pipe into it.",
)
def retry(folder: Path | None, number: int, seat: int | None, only_print: bool) -> int:
    """Resend the request on which a bot faulted, to debug it.

    A fault is a failure that forfeits a match, such as a crash, a timeout or an illegal move. The exit status is 1 if
    the bot faults again.

    In a run, the bot's current files are used, so this also shows whether a fix works. A league uses its stored copy of
    the bot: to try a fix there, pipe the output of --print into your own.

    RUN is a run's folder. The default is the latest run under results/.

    \b
    Example:
      arena retry --match 12 --print | python my_bot.py
    """
    from arena.analysis import retry as faults
    from arena.apps.cli.watching import TerminalWatcher
    from arena.core import protocol
    from arena.tournament.store.folders import find_run
    from arena.tournament.store.reader import RunReader

    with RunReader(find_run(folder)) as stored:
        fault = faults.find_fault(stored, number, seat)
        setup = stored.settings.setup
    if only_print:
        sys.stdout.buffer.write(
            json_for_terminal(protocol.encode(setup.hello(fault.bot)) + f"\n{fault.request}\n".encode())
        )
        return 0
    with TerminalWatcher() as watcher:
        result = faults.retry(setup, stored.folder, fault, watcher)
    if result is None:
        return console.INTERRUPTED
    click.echo(f"> {printable(fault.request)}")
    for line in result.lines:
        click.echo(f"< {printable(line.decode(errors='replace').strip())}")
    if result.log:
        click.echo(f"Its log:\n{printable_lines(result.log[-8000:].decode(errors='replace').rstrip())}")
    click.echo(printable(f"It faults again: {result.problem}" if result.problem else "This time its reply is good."))
    return 1 if result.problem else 0
