from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING

import click

from arena.apps.cli import console
from arena.core.errors import ArenaError
from arena.core.text import counted, duration

if TYPE_CHECKING:
    from arena.apps.site.client import Client
    from arena.league.contest.collected import Collection
    from arena.league.contest.file_names import FileNames
    from arena.league.contest.roster import Assigned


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
@click.option(
    "--pattern",
    metavar="PATTERN",
    help="How collected files are named, such as '{name}_{id}_*'. It may also have {version}. "
    "Default: as Moodle or Canvas names them, or else after their entrants.",
)
@click.option("--dry-run", is_flag=True, help="Show which entrant each file belongs to, and enter nothing.")
@click.option(
    "--only-check",
    is_flag=True,
    help="Build and check one bot as the league would, and do not enter it. It does not count as an upload.",
)
@console.workers_option
@console.format_option
def submit(
    sources: list[str],
    league: str,
    token: str | None,
    allow_http: bool,
    name: str | None,
    pattern: str | None,
    dry_run: bool,
    only_check: bool,
    workers: int | None,
    form: str,
) -> int:
    """Enter a bot in a league or contest.

    The bot is copied, built and checked, and then plays placement matches to get its first rating.

    BOT is a file, a folder, or a zip or tar archive. If its name is already in the league, it becomes the next version,
    such as my_bot@2. Submitting the same files as a retired version brings that version back.

    A league's folder also accepts a whole class's bots: several paths, or a download from Moodle or Canvas as one zip
    or folder. Each bot is entered under the name that its file or folder gives.

    \b
    Example:
      arena submit my_bot --league ladder
      arena submit my_bot --league https://cards.example --token TOKEN
      arena submit submissions.zip --league ladder --dry-run
    """
    from arena.referee.launch.revisions import resolved

    is_remote = league.strip().lower().startswith(("http://", "https://"))
    sources = list(map(resolved, sources))
    source, *others = sources
    if others and (is_remote or name):
        raise click.UsageError(f"{'a server' if is_remote else '--name'} takes one BOT. Put a bot's files in a folder.")
    if only_check and (others or dry_run or pattern is not None or form != "table"):
        raise click.UsageError("--only-check takes one BOT, and none of --dry-run, --pattern and --format")
    if is_remote:
        from arena.apps.site.client import Client

        if dry_run or pattern is not None:
            raise click.UsageError("--pattern and --dry-run are only for a league's folder")
        _require_no_html(form)
        with closing(Client(league, token, console.tell, allow_http)) as client:
            return _send(client, source, name, only_check, form)
    if only_check:
        return _check(source, Path(league), name)
    from arena.league.contest.collected import collect
    from arena.league.contest.downloads import exists
    from arena.league.contest.file_names import FileNames

    if not (others or dry_run or exists(source)):
        return _enter(source, Path(league), name, workers, form)  # Its error suggests what may have been meant.
    names = FileNames(pattern)
    collection = collect(sources, names, is_named=bool(name))
    first = collection.bots[0]
    # With --name, it does not matter whose name a single file has.
    is_one_bot = first.is_ordinary or (name and first.files == [Path(source).name] and Path(source).is_file())
    if is_one_bot and len(collection.bots) == 1 and not (others or dry_run or collection.skipped):
        return _enter(source, Path(league), name, workers, form)
    _require_no_html(form)
    entrants = _show_plan(collection, Path(league), names, name, form if dry_run else None)
    return 0 if dry_run else _enter_all(entrants, Path(league), names, workers, form)


def _require_no_html(form: str) -> None:
    if form == "html":
        raise click.UsageError("--format html is only for one BOT and a league's folder")


def _show_plan(
    collection: "Collection", folder: Path, names: "FileNames", name: str | None, form: str | None
) -> list["Assigned"]:
    """Show whose each file is, on stdout if that has a `form` and else on stderr. Return the entrants."""
    from arena.analysis.intake_table import format_plan
    from arena.league.contest.roster import Assigned, Roster, assign

    roster = assign(collection.bots, folder, names)
    if name:
        if len(roster.entrants) > 1:
            raise click.UsageError(f"--name takes one entrant's files, not those of {len(roster.entrants):,}")
        roster = Roster([Assigned(name, collection.bots)], [])
    if form:
        console.print_result(format_plan(roster, collection.skipped, form), form)
    else:
        console.tell(format_plan(roster, collection.skipped, "table"))
    for doubt in collection.doubts:
        console.warn(doubt)
    return roster.entrants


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


def _check(source: str, folder: Path, name: str | None) -> int:
    from arena.apps.cli.watching import TerminalWatcher
    from arena.league.submission import Submission, submit

    with TerminalWatcher() as watcher:
        submit(Submission(source, name, only_check=True), folder, watcher)
    return 0


def _enter_all(entrants: list["Assigned"], folder: Path, names: "FileNames", workers: int | None, form: str) -> int:
    from arena.analysis.intake_table import format_outcomes
    from arena.apps.cli.watching import TerminalWatcher
    from arena.league.contest.batch import enter_all

    total = sum(len(each.bots) for each in entrants)
    outcomes = []
    try:
        with TerminalWatcher(total_is_budget=True) as watcher:
            for outcome in enter_all(entrants, folder, names, workers, watcher):
                outcomes.append(outcome)
    except KeyboardInterrupt:
        left = counted(total - len(outcomes), "bot")
        console.tell(f"Interrupted with {left} left. The same command enters them, and none twice.")
    console.print_result(format_outcomes(outcomes, form), form)
    if len(outcomes) < total:
        return console.INTERRUPTED
    return 1 if any(outcome.state == "refused" for outcome in outcomes) else 0


def _send(client: "Client", source: str, name: str | None, only_check: bool, form: str) -> int:
    from arena.analysis.reports.formats import report_text, with_submitted
    from arena.analysis.reports.model import Report

    receipt = client.submit(source, name, only_check)
    try:
        receipt = client.follow(receipt)
    except KeyboardInterrupt:
        console.tell("Interrupted. The server goes on with the submission.")
        return console.INTERRUPTED
    if receipt.state == "passed":
        console.tell(receipt.message)
        return 0
    if receipt.state != "placed" or not receipt.entry:
        log = f"\nIts log is on {client.url}{client.path}" if receipt.has_log else ""
        raise ArenaError(receipt.message + log)
    if receipt.message:
        console.tell(receipt.message)
    console.print_result(report_text(with_submitted(client.ask("/api/standings", Report), receipt.entry), form), form)
    if receipt.seconds_left is not None:
        page = client.url + client.path
        console.tell(f"Its placement goes on, and should take {duration(receipt.seconds_left)} more. See {page}")
    if receipt.final_note:
        console.tell(receipt.final_note)
    return 0
