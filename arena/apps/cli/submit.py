from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING

import click

from arena.apps.cli import console
from arena.core.errors import ArenaError
from arena.core.text import counted

if TYPE_CHECKING:
    from arena.apps.site.client import Client


@click.command()
@click.argument("sources", metavar="BOT...", nargs=-1, required=True, shell_complete=console.complete_bot)
@click.option(
    "--league",
    required=True,
    metavar="DIR|URL",
    type=click.Path(),
    help="The league's folder, or the URL of its server.",
)
@click.option(
    "--token",
    metavar="TOKEN",
    envvar="ARENA_TOKEN",
    help="Your token for a server, from the organiser. Default: the environment variable ARENA_TOKEN.",
)
@click.option(
    "--allow-http", is_flag=True, help="Allow sending the token unencrypted, to an http:// URL on another machine."
)
@click.option(
    "--name",
    metavar="NAME",
    help="The bot's name in the league. Default: the name in its bot.yaml, or else that of its file or folder.",
)
@console.workers_option
@console.format_option
def submit(
    sources: list[str],
    league: str,
    token: str | None,
    allow_http: bool,
    name: str | None,
    workers: int | None,
    form: str,
) -> int:
    """Enter a bot in a league or contest.

    The bot is copied, built and checked, and then plays placement matches to get its first rating.

    BOT is a file, a folder, or a zip or tar archive. If its name is already in the league, it becomes the next version,
    such as my_bot@2. Submitting the same files as a retired version brings that version back. A league's folder accepts
    several bots at once, each named after its file or folder.

    \b
    Example:
      arena submit my_bot --league ladder
      arena submit my_bot --league https://cards.example --token TOKEN
    """
    from arena.referee.launch.revisions import resolved

    is_remote = league.strip().lower().startswith(("http://", "https://"))
    sources = list(map(resolved, sources))
    source, *others = sources
    if others and (is_remote or name):
        raise click.UsageError(f"{'a server' if is_remote else '--name'} takes one BOT. Put a bot's files in a folder.")
    if form == "html" and (is_remote or others):
        raise click.UsageError("--format html is only for one BOT and a league's folder")
    if is_remote:
        from arena.apps.site.client import Client

        with closing(Client(league, token, console.tell, allow_http)) as client:
            return _send(client, source, name, form)
    if others:
        return _enter_all(sources, Path(league), workers, form)
    return _enter(source, Path(league), name, workers, form)


def _enter(source: str, folder: Path, name: str | None, workers: int | None, form: str) -> int:
    from arena.apps.cli.watching import TerminalWatcher
    from arena.league.contest.entering import enter
    from arena.league.submission import Submission

    try:
        with TerminalWatcher(total_is_budget=True) as watcher:
            _, entered = enter(Submission(source, name, workers), folder, watcher)
    except KeyboardInterrupt:
        console.tell("Interrupted. The league is as it was.")
        return console.INTERRUPTED
    if isinstance(entered, ArenaError):
        raise entered
    if entered.outcome == "unsettled":
        console.warn("its placement matches ran out before its rating settled. `arena league run` plays more.")
    elif entered.remark:
        console.tell(entered.remark)
    console.print_report(folder, form, entered.name)
    return 1 if entered.state == "refused" else 0


def _enter_all(sources: list[str], folder: Path, workers: int | None, form: str) -> int:
    from arena.analysis.intake_table import format_tickets
    from arena.apps.cli.watching import TerminalWatcher
    from arena.league.contest.entering import enter_all

    tickets = []
    try:
        with TerminalWatcher(total_is_budget=True) as watcher:
            for ticket in enter_all(sources, folder, workers, watcher):
                tickets.append(ticket)
    except KeyboardInterrupt:
        left = counted(len(sources) - len(tickets), "bot")
        console.tell(f"Interrupted with {left} left. The same command enters them, and none twice.")
    console.print_result(format_tickets(tickets, form), form)
    if len(tickets) < len(sources):
        return console.INTERRUPTED
    return 1 if any(ticket.state == "refused" for ticket in tickets) else 0


def _send(client: "Client", source: str, name: str | None, form: str) -> int:
    from arena.analysis.reports.formats import report_text, with_submitted
    from arena.analysis.reports.model import Report

    receipt = client.submit(source, name)
    try:
        receipt = client.follow(receipt)
    except KeyboardInterrupt:
        console.tell("Interrupted. The server goes on with the submission.")
        return console.INTERRUPTED
    if receipt.state != "placed" or not receipt.entry:
        log = f"\nIts log is on {client.url}/submissions/{receipt.id}" if receipt.has_log else ""
        raise ArenaError(receipt.message + log)
    if receipt.message:
        console.tell(receipt.message)
    console.print_result(report_text(with_submitted(client.ask("/api/standings", Report), receipt.entry), form), form)
    return 0
