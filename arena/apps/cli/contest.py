"""The subcommands of `arena league` that hold a contest."""

import shlex
from pathlib import Path
from typing import Any

import click

from arena.apps.cli import console
from arena.core.errors import InputError
from arena.core.text import counted, listed, printable, quoted, suggestion


def _encoding(context: click.Context, option: click.Parameter, given: str | None) -> str | None:
    try:
        "".encode(given or "utf-8")
    except (LookupError, ValueError):
        raise click.BadParameter(f"{quoted(given)} is unknown. Name one such as windows-1250 or windows-1251") from None
    return given


@click.command()
@console.league_argument
@click.argument("name", required=False)
@click.option(
    "--list", "class_list", metavar="FILE", type=click.Path(path_type=Path), help="Invite everyone in this class list."
)
@click.option(
    "--encoding",
    metavar="NAME",
    callback=_encoding,
    help="The encoding of a class list that is not in Unicode, such as windows-1250.",
)
@click.option(
    "--column",
    "columns",
    multiple=True,
    metavar="HEADING|N",
    help="The list's column of names, by its heading or its number from 1. Repeat it to join several, such as a first "
    "and a last name. Default: found by the header.",
)
@click.option(
    "--first-row",
    type=console.Whole(1, 10**9),
    metavar="N",
    help="The row of the list in which the names begin. Default: the one below the header.",
)
@click.option(
    "--last-row", type=console.Whole(1, 10**9), metavar="N", help="The row in which they end. Default: the last."
)
@click.option("--sheet", metavar="NAME", help="The sheet to read, if an .xlsx file has several.")
@click.option("--dry-run", is_flag=True, help="Show how the list is understood, and invite nobody.")
@click.option("--again", is_flag=True, help="Print the existing token of an entrant who is already invited.")
@click.option("--organiser", is_flag=True, help="Print your own token, which opens the site's page /organiser.")
def invite(
    folder: Path, name: str | None, class_list: Path | None, dry_run: bool, again: bool, organiser: bool, **layout: Any
) -> None:
    """Create the token with which an entrant submits bots.

    DIR is the league's folder. Give one entrant's NAME, or a class list with --list.

    A class list has one name per line, or is a CSV or .xlsx table with a header. The command says how it understood the
    list, and prints everyone's tokens as CSV. Those who were invited before keep theirs, and those whose tokens you
    have revoked are skipped.

    \b
    Example:
      arena league invite ladder "Ana Kovač"
      arena league invite ladder --list class.xlsx --dry-run
      arena league invite ladder --list class.csv > tokens.csv
    """
    from arena.league.contest import invitations
    from arena.league.registry import Registry

    if name and not class_list and name.lower().endswith((".csv", ".tsv", ".txt", ".xlsx", ".xls", ".ods")):
        class_list = Path(name)
        name = None
    if (name is not None) + (class_list is not None) + organiser != 1:
        raise click.UsageError("give either a NAME or --list FILE, or else --organiser")
    if class_list:
        _invite_class(folder, class_list, layout, dry_run)
        return
    if dry_run or any(layout.values()):
        raise click.UsageError("only --again goes with a NAME. The other options are for --list FILE")
    if organiser:
        click.echo(invitations.organiser_token(folder))
        return
    (invitation,) = invitations.invite(folder, {"NAME": name or ""}, again)
    try:
        click.echo(invitation.token)
    except OSError:
        if invitation.is_first:  # Nobody has seen it, so the same command must work once there is room.
            Registry(folder).revoke(invitation.name)
        raise


def _invite_class(folder: Path, path: Path, layout: dict[str, Any], dry_run: bool) -> None:
    from arena.analysis.output import as_csv
    from arena.league.contest import invitations
    from arena.league.contest.class_lists import Layout, read_class_list

    class_list = read_class_list(path, Layout(**layout))
    for line in class_list.summary():
        console.tell(line)
    roll = invitations.check_roll(folder, class_list.names)
    if roll.revoked:
        console.tell(
            f"Skipped {listed(map(quoted, roll.revoked))}, whose tokens are revoked. "
            f"To bring an entrant back: arena league invite {shlex.quote(str(folder))} NAME"
        )
    if known := len(roll.to_invite) - len(roll.new):
        new = listed(map(quoted, roll.new)) or "nobody"
        console.tell(f"{known:,} of {len(roll.to_invite):,} had a token already, which still works. New: {new}.")
    if dry_run:
        console.tell("This is a dry run, so nobody is invited.")
        rows = [(name, "") for name in roll.to_invite.values()]
    else:
        rows = [(each.name, each.token) for each in invitations.invite(folder, roll.to_invite, again=True)]
    console.print_result(as_csv([("name", "token"), *rows]), "csv")


@click.command()
@console.league_argument
@click.argument("name", required=False)
@click.option("--organiser", is_flag=True, help="Cancel your own token.")
def revoke(folder: Path, name: str | None, organiser: bool) -> None:
    """Cancel an entrant's token.

    DIR is the league's folder. The entrant NAME keeps their name and bots, and `arena league invite` gives them a new
    token.

    \b
    Example:
      arena league revoke ladder "Ana Kovač"
    """
    from arena.league import ladder
    from arena.league.registry import ORGANISER, Registry

    if (name is not None) == organiser:
        raise click.UsageError("give either a NAME or --organiser")
    ladder.read(folder).close()
    registry = Registry(folder)
    if name is None:
        registry.revoke(ORGANISER)
        click.echo("Revoked the organiser's token.")
        return
    if not registry.revoke(" ".join(name.split())):
        hint = suggestion(name, known) if (known := registry.entrants()) else "Nobody is invited yet."
        raise InputError(f"{folder} has no entrant {quoted(name)}. {hint}")
    click.echo(printable(f"Revoked the token of {name}."))


@click.command()
@console.league_argument
@console.address_options
@console.workers_option
@click.option(
    "--per-hour",
    type=console.Whole(0, 10**9),
    default=6000,
    metavar="N",
    help="How many matches to play per hour, not counting new bots' placement matches. With 0, only "
    "those are played. Default: 6,000.",
)
def serve(folder: Path, host: str, port: int, origins: list[str], workers: int | None, per_hour: int) -> None:
    """Serve the contest's website, and accept submissions.

    DIR is the league's folder. The server also plays the league's matches.

    \b
    Example:
      arena league serve ladder --port 8000
    """
    console.require_web("a league's server", "markdown-it-py", "mdit-py-plugins")
    from arena.apps.site import server

    server.hold_contest(folder, server.Address(host, port, origins), workers, per_hour, console.tell)


@click.command()
@console.league_argument
@click.argument("name", shell_complete=console.complete_player)
def choose(folder: Path, name: str) -> None:
    """Choose which version of an entrant's bot plays the final.

    DIR is the league's folder. NAME is one version, such as my_bot@2, or my_bot for whichever is the latest.

    \b
    Example:
      arena league choose ladder my_bot@2
    """
    from arena.league.contest.final import choose, latest_final

    entrant, is_version, _ = name.partition("@")
    finalist = choose(folder, entrant, name if is_version else None) or "no version"
    if latest_final(folder):
        click.echo(printable(f"The final has been played, and stays as it is. In a new one, {finalist} would play."))
    else:
        click.echo(printable(f"As things stand, {finalist} plays the final."))


@click.command()
@console.league_argument
@click.option(
    "--matches", type=console.Count(), help="How many matches to play in total. Default: about 500 per entrant."
)
@click.option("--ignore-queue", is_flag=True, help="Start even if some uploads are still waiting to be entered.")
@click.option("--skip-broken", is_flag=True, help="Leave out finalists that cannot start, instead of stopping.")
@click.option(
    "--trial", is_flag=True, help="Play a trial, which entrants do not see. Any final before the deadline is a trial."
)
@click.option("--withdraw", is_flag=True, help="Play nothing, and remove the finals from the website.")
@console.workers_option
@console.cluster_option
@console.format_option
def final(folder: Path, withdraw: bool, workers: int | None, cluster: str | None, form: str, **terms: Any) -> int:
    """Play the final: a round-robin of one bot per entrant.

    DIR is the league's folder. Each call plays a new final on fresh cards, and stores it as a run under DIR/finals. The
    website shows the latest final that is not a trial.

    \b
    Example:
      arena league final ladder --trial
    """
    from msgspec.structs import replace

    from arena.apps.cli.watching import TerminalWatcher
    from arena.league.contest.final import plan, withdraw_finals
    from arena.tournament import runner

    if withdraw:
        click.echo(printable(f"Withdrew {counted(withdraw_finals(folder), 'final')}. The site now shows none."))
        return 0
    settings, out = plan(folder, **terms, tell=console.tell)
    console.tell(f"The finalists are {listed(settings.names, 100)}.")
    with TerminalWatcher() as watcher:
        played = runner.run(replace(settings, workers=workers), out, watcher, cluster)
    if watcher.interrupted or played is None:
        console.tell("Interrupted." + (f" To finish the final: arena resume {shlex.quote(str(out))}" if played else ""))
        return console.INTERRUPTED
    console.print_report(out, form)
    console.tell(f"For this table in another format: arena report {shlex.quote(str(out))} --format csv")
    return 0


@click.command()
@console.league_argument
@click.option(
    "--out",
    metavar="FOLDER",
    type=click.Path(path_type=Path),
    help="The folder to write. Default: handout in the league's folder, which is updated each time.",
)
@click.option(
    "--matches",
    type=console.Count(),
    default=1000,
    help="How many of each version's latest matches to include. Default: 1,000.",
)
def handout(folder: Path, out: Path | None, matches: int) -> None:
    """Write a folder of logs, faults and matches for each entrant.

    DIR is the league's folder. Each entrant's folder covers only their own bots.

    \b
    Example:
      arena league handout ladder --out to-return
    """
    from arena.analysis.handout import hand_out

    written, count, kept = hand_out(folder, out, matches)
    if kept:
        console.tell(f"Kept what you or an earlier arena had written there: {listed(map(str, kept), 5)}.")
    click.echo(printable(f"Wrote the folders of {counted(count, 'entrant')} in {written}."))


@click.command()
@console.league_argument
@click.argument("copy", metavar="NEW", type=click.Path(path_type=Path))
def backup(folder: Path, copy: Path) -> None:
    """Copy a league, even while it is being served.

    DIR is the league's folder. NEW is the folder to create. The copy is a complete league, which can replace the
    original.

    \b
    Example:
      arena league backup ladder backups/monday
    """
    from arena.league.contest.backup import back_up

    back_up(folder, copy)
    click.echo(printable(f"Copied {folder} to {copy}."))


COMMANDS = invite, revoke, serve, choose, final, handout, backup
