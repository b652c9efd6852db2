import shlex
from pathlib import Path
from typing import Any

import click

from arena.apps.cli import console, contest
from arena.apps.cli.groups import HeadedGroup
from arena.core.errors import InputError
from arena.core.text import listed, printable

allow_option = click.option(
    "--allow", multiple=True, metavar="PACKAGE", help="Allow submitted bots to require this Python package. Repeatable."
)


def _deadline(context: click.Context, option: click.Parameter, given: str | None) -> float | str | None:
    if given is None or given.strip().lower() == "none":
        return given and "none"
    from arena.league.contest.deadline import read_deadline

    return read_deadline(given)


def contest_options(command: console.CommandT) -> console.CommandT:
    count = console.Whole(1, 10**6)
    for option in (
        click.option(
            "--versions",
            type=click.IntRange(0, 1000),
            metavar="N",
            help="Keep only the latest N versions of each bot in play, or 0 for all. A new league keeps all.",
        ),
        click.option(
            "--per-day",
            type=count,
            metavar="N",
            help="The most uploads per entrant in any 24 hours. A new league allows 20.",
        ),
        click.option(
            "--deadline",
            metavar="TIME",
            callback=_deadline,
            help="When uploads close, such as '2027-01-31 18:00', or none for no deadline.",
        ),
    ):
        command = option(command)
    return command


def _pop_contest_terms(given: dict[str, Any]) -> dict[str, Any]:
    """Remove the contest's options from a command's, and return those that were given as fields of a league."""
    terms = {}
    for key in ("deadline", "per_day", "versions"):
        value = given.pop(key)
        if value is not None:
            terms[key] = None if value in ("none", 0) else value  # Both mean that there is no limit.
    return terms


HEADINGS = {
    "Keep a league": ("init", "run", "show", "retire", "set", "backup"),
    "Hold a contest": ("invite", "revoke", "serve", "choose", "final", "handout"),
}


@click.group(cls=HeadedGroup, headings=HEADINGS, commands=contest.COMMANDS)
def league() -> None:
    """Keep a ladder of submitted bots, or hold a contest.

    A league is a folder, DIR in the commands below, that holds the bots and all their matches. Bots join it with `arena
    submit`.

    \b
    Example:
      arena league init ladder --game skopa
      arena submit my_bot --league ladder
      arena league show ladder
    """


@league.command()
@console.league_argument
@console.game_option
@console.rule_option
@click.option(
    "--anchor",
    "anchors",
    multiple=True,
    metavar="BOT",
    help="A bundled bot that stays in the league as a reference. Give two or more; the first fixes the rating "
    "scale. Default: greedy, random and expert in Skopa; mika and zika in Preferans.",
)
@click.option("--name", metavar="NAME", help="The league's name. Default: the name of its folder.")
@click.option("--time-ms", type=console.Count(), help="A bot's time limit per move, in milliseconds. Default: 1,000.")
@click.option(
    "--start-ms",
    type=console.Count(),
    help="A bot's time limit for starting and answering `hello`, in milliseconds. Default: 10,000.",
)
@click.option(
    "--memory-mb",
    type=console.Count(),
    help="The memory limit of a bot's process with its children, in MB. Default: 1,024.",
)
@click.option(
    "--max-mb",
    type=click.IntRange(1, 4096),
    metavar="N",
    default=100,
    help="The size limit of a submission when unpacked, in MB. Default: 100.",
)
@click.option("--log-mb", type=console.Count(), help="The size limit of each bot's log, in MB. Default: 1.")
@allow_option
@click.option(
    "--precision",
    type=console.Whole(1, 10**6),
    help="A new bot plays placement matches until its gap to some opponent is known to within ±N, in Elo for "
    "Skopa and in points for Preferans. Default: 40, scaled to the length and stakes of a Preferans match.",
)
@click.option(
    "--placement",
    "matches",
    type=console.Count(),
    default=2000,
    help="The most placement matches that a new bot plays. Default: 2,000.",
)
@click.option(
    "--sandbox/--no-sandbox",
    default=True,
    help="Run every bot and its build in the sandbox. Turn it off only for bots that you trust. Default: on.",
)
@contest_options
def init(folder: Path, anchors: list[str], max_mb: int, allow: list[str], precision: int | None, **given: Any) -> None:
    """Create a league.

    DIR is the folder to create it in. It starts with bundled bots, called anchors, that newcomers are rated against.

    \b
    Example:
      arena league init ladder --game skopa --rule players=4 --time-ms 200
    """
    from arena.core.errors import ArenaError
    from arena.league import ladder
    from arena.league.allowance import package_names
    from arena.league.contest.intake import format_timestamp
    from arena.referee.launch.probe import require_sandbox
    from arena.tournament.config import values
    from arena.tournament.config.arguments import assignments, mapping, word, words
    from arena.tournament.config.bots import bundled_bots, pinned
    from arena.tournament.config.load import settings_of

    terms = _pop_contest_terms(given)
    game = values.game(word("--game", given["game"]))
    anchors = list(dict.fromkeys(values.choice(word("--anchor", name), "anchor", bundled_bots()) for name in anchors))
    if len(anchors) == 1:
        raise InputError(f"--anchor: a league needs two or more, of {listed(game.hosting.anchors)}")
    given |= {
        "bots": words("--anchor", list(map(pinned, anchors or game.hosting.anchors))),
        "rules": assignments("--rule", given["rules"]),
    }
    settings = settings_of(mapping("league", given | {"in_flight": 1}), folder.resolve().name, console.warn, Path("/"))
    try:
        if settings.limits.sandbox:
            require_sandbox()
    except ArenaError as error:
        raise ArenaError(f"{error}\nFor a league of bots that you trust, add --no-sandbox.") from None
    ladder.create(folder, settings, precision, max_mb, packages=tuple(sorted(package_names("--allow", allow))), **terms)
    names = listed(bot.name for bot in settings.bots)
    click.echo(printable(f"Made a league of {game.title(settings.rules)} in {folder}, anchored by {names}."))
    if deadline := terms.get("deadline"):
        click.echo(f"Deadline: {format_timestamp(deadline)}")
    click.echo(printable(f"To enter a bot: arena submit BOT --league {shlex.quote(str(folder))}"))


@league.command()
@console.league_argument
@click.option("--matches", type=console.Count(), default=1000, help="How many more matches to play. Default: 1,000.")
@console.workers_option
@console.cluster_option
@console.format_option
def run(folder: Path, matches: int, workers: int | None, cluster: str | None, form: str) -> int:
    """Play more matches, where the ranking is least certain.

    DIR is the league's folder.

    \b
    Example:
      arena league run ladder --matches 5000
    """
    from arena.apps.cli.watching import TerminalWatcher
    from arena.league import play

    with TerminalWatcher() as watcher:
        play.run(folder, matches, watcher, workers, cluster)
    console.print_report(folder, form)
    return console.INTERRUPTED if watcher.interrupted else 0


@league.command()
@console.league_argument
@console.format_option
def show(folder: Path, form: str) -> None:
    """Print the standings.

    DIR is the league's folder. The HTML and Markdown formats hold nothing private, so you can publish them.

    \b
    Example:
      arena league show ladder --format html > index.html
    """
    from arena.league import ladder

    ladder.read(folder).close()
    console.print_report(folder, form)


@league.command()
@console.league_argument
@click.argument("name", shell_complete=console.complete_player)
def retire(folder: Path, name: str) -> None:
    """Stop giving a bot matches, but keep its results.

    DIR is the league's folder. NAME is one version, such as my_bot@2, or my_bot for all its versions. Submitting the
    same files again brings a version back.

    \b
    Example:
      arena league retire ladder my_bot@1
    """
    from arena.apps.cli.watching import TerminalWatcher
    from arena.league import ladder

    with TerminalWatcher() as watcher, ladder.writing(folder, watcher) as store:
        retired = ladder.retire(store, name)
    click.echo(printable(f"Retired {listed(retired)}." if retired else f"{name} was retired already."))


@league.command("set")
@console.league_argument
@allow_option
@click.option(
    "--disallow", multiple=True, metavar="PACKAGE", help="Stop allowing this package in new submissions. Repeatable."
)
@click.option(
    "--max-mb", type=click.IntRange(1, 4096), metavar="N", help="The size limit of a submission when unpacked, in MB."
)
@click.option("--log-mb", type=console.Count(), help="The size limit of each bot's log, in MB.")
@contest_options
def change(
    folder: Path, allow: list[str], disallow: list[str], max_mb: int | None, log_mb: int | None, **given: Any
) -> None:
    """Change a league's limits, deadline or allowed packages.

    DIR is the league's folder. These settings are printed afterwards. Those that affect ratings, such as the rules and
    the time limit, cannot be changed.

    \b
    Example:
      arena league set ladder --allow scipy --deadline '2027-01-31 18:00'
    """
    from msgspec.structs import replace

    from arena.apps.cli.watching import TerminalWatcher
    from arena.league import ladder
    from arena.league.allowance import package_names
    from arena.league.contest.intake import format_timestamp
    from arena.tournament.config import values
    from arena.tournament.config.arguments import word
    from arena.tournament.config.keys import RANGES

    added = package_names("--allow", allow)
    removed = package_names("--disallow", disallow)
    if log_mb is not None:
        values.whole(word("--log-mb", log_mb), "log_mb", RANGES["log_mb"])
    with TerminalWatcher() as watcher, ladder.writing(folder, watcher) as store:
        before = ladder.league_of(store.settings)
        packages = tuple(sorted({*before.packages, *added} - removed))
        max_mb = max_mb or before.max_mb
        limits = replace(store.settings.limits, log_mb=log_mb or store.settings.limits.log_mb)
        settings = ladder.with_league(store.settings, packages=packages, max_mb=max_mb, **_pop_contest_terms(given))
        store.add(
            settings=replace(
                ladder.with_surplus_versions_retired(settings, store.discipline().disqualified), limits=limits
            )
        )
    terms = ladder.league_of(settings)
    click.echo(f"Packages allowed: {', '.join(packages) or 'none'}")
    click.echo(f"Largest submission: {max_mb:,} MB\nLargest log: {limits.log_mb:,} MB")
    click.echo(f"Deadline: {format_timestamp(terms.deadline) if terms.deadline else 'none'}")
    click.echo(f"Uploads per day: {terms.per_day:,}\nVersions in play per bot: {terms.versions or 'all'}")
