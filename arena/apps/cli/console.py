"""The options that the commands share, and their ways of writing to stdout and stderr."""

import glob
import sys
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeVar

import click

from arena.apps.display import tell as tell
from arena.apps.display import warn as warn

INTERRUPTED = 130
"""The exit status after Ctrl-C."""

CommandT = TypeVar("CommandT", bound=Callable[..., Any])


class Count(click.types.IntParamType):
    """A whole number, read and limited like the config's key of the same name."""

    name = "n"

    def convert(self, value: object, param: click.Parameter | None, ctx: click.Context | None) -> int:
        from arena.tournament.config.keys import RANGES
        from arena.tournament.config.values import parse_whole, span
        from arena.tournament.executors.cores import usable_cores

        assert param and param.name
        if param.name == "workers" and str(value).lower() == "auto":
            return usable_cores()
        number = parse_whole(str(value))
        if number is None or number not in RANGES[param.name]:
            self.fail(f"it must be {span(RANGES[param.name])}, not {value!r}", param, ctx)
        return number


class Whole(click.types.IntParamType):
    """A whole number in a range so wide that the help need not show it."""

    name = "n"

    def __init__(self, low: int, high: int) -> None:
        self.range = click.IntRange(low, high)

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> int:
        return int(self.range.convert(value, param, ctx))


INDEX = Whole(0, 1 << 62)


def complete_game(context: click.Context, parameter: click.Parameter, typed: str) -> list[str]:
    from arena.games.registry import game_names

    return [name for name in game_names() if name.startswith(typed)]


def complete_bot(context: click.Context, parameter: click.Parameter, typed: str) -> list[str]:
    from arena.tournament.config.bots import bundled_bots

    paths = sorted(glob.glob(f"{glob.escape(typed)}*"))
    return [name for name in bundled_bots() if name.startswith(typed)] + paths


def complete_player(context: click.Context, parameter: click.Parameter, typed: str) -> list[str]:
    """Complete the name of a bot in the run or league that the command names."""
    from arena.core.errors import ArenaError
    from arena.tournament.store.folders import find_run
    from arena.tournament.store.reader import RunReader

    with suppress(ArenaError), RunReader(find_run(context.params.get("folder") or context.params.get("source"))) as run:
        return [bot.name for bot in run.settings.bots if bot.name.startswith(typed) and bot.name.isprintable()]
    return []


def as_bot_argument(folder: Path) -> str:
    """Return a bot's folder as a command's argument, with `./` where a bundled bot has the same name."""
    from arena.tournament.config.bots import bundled_bots

    return f"./{folder}" if str(folder).lower() in bundled_bots() else str(folder)


def _cluster_address(context: click.Context, option: click.Parameter, given: str | None) -> str | None:
    if given is not None and not given.strip():
        raise click.BadParameter("it is empty")
    if given and context.params.get("workers"):
        warn("--workers does not apply to a cluster: every thread of its workers plays.")
    if given:
        _quieten_dask()
    return given and given.strip()


def _quieten_dask() -> None:
    """Silence Dask's logs and warnings, because the command itself says what went wrong, in one line."""
    import logging
    import warnings

    with suppress(ImportError):
        import distributed  # noqa: F401 - importing it sets up the handlers that are replaced here.

    for name in list(logging.root.manager.loggerDict):
        if name.partition(".")[0] in ("distributed", "tornado", "asyncio"):
            logging.getLogger(name).handlers = [logging.NullHandler()]
    warnings.filterwarnings("ignore", module="distributed")


def _out_folder(context: click.Context, option: click.Parameter, given: str | None) -> Path | None:
    if given == "":
        raise click.BadParameter("it is empty")
    return Path(given) if given else None


run_argument = click.argument("folder", metavar="[RUN]", required=False, type=click.Path(path_type=Path))
league_argument = click.argument("folder", metavar="DIR", type=click.Path(path_type=Path))
source_argument = click.argument(
    "source", metavar="[RUN|FILE]", required=False, type=click.Path(path_type=Path, allow_dash=True)
)
workers_option = click.option(
    "--workers",
    type=Count(),
    is_eager=True,
    help="How many worker processes play at once, or auto for one per core. Default: auto, unless a config sets it.",
)
seed_option = click.option(
    "--seed", type=Count(), help="The random seed. The same seed deals the same cards. Default: random."
)
out_option = click.option(
    "--out",
    metavar="DIR",
    callback=_out_folder,
    help="The folder to store the run in. Default: a new folder under results/.",
)
cluster_option = click.option(
    "--cluster",
    metavar="ADDRESS",
    callback=_cluster_address,
    help="Play on a Dask cluster, given its scheduler's address, such as tcp://HOST:8786.",
)
rule_option = click.option(
    "--rule",
    "rules",
    multiple=True,
    metavar="KEY=VALUE",
    help="Set an option of the game's rules, such as players=3 in Skopa or bula=20 in Preferans. Repeatable.",
)
game_option = click.option(
    "--game", required=True, metavar="GAME", shell_complete=complete_game, help="The game: skopa or preferans."
)

clock_option = click.option(
    "--time-ms", type=Count(), help="A bot's time limit per move, in milliseconds. Default: 1,000."
)
sandbox_option = click.option(
    "--sandbox/--no-sandbox",
    default=None,
    help="Run every bot in the sandbox, or none. Default: only bots from archives or from a config's patterns.",
)
branch_option = click.option(
    "--branch/--no-branch",
    default=None,
    help="Turn branching on or off. It plays out, both ways, only the deals in which the bots choose differently. "
    "Default: on when it saves time.",
)


def address_options(command: CommandT) -> CommandT:
    """Add --host, --port and --origin to a server's command."""
    port = click.IntRange(0, 65535)
    for option in (
        click.option(
            "--origin",
            "origins",
            multiple=True,
            metavar="URL",
            help="The URL at which visitors reach the server, such as that of a proxy. Repeatable.",
        ),
        click.option(
            "--port",
            type=port,
            default=8000,
            metavar="N",
            help="The port to listen on, or 0 for any free one. Default: 8000.",
        ),
        click.option(
            "--host",
            metavar="ADDRESS",
            default="127.0.0.1",
            help="The address to listen on. Use 0.0.0.0 to let other machines connect. Default: 127.0.0.1.",
        ),
    ):
        command = option(command)
    return command


def require_web(feature: str, *others: str) -> None:
    """Refuse to go on if a package that the servers need, or one of `others`, is not installed."""
    from importlib.util import find_spec

    from arena.core.errors import ArenaError
    from arena.core.installation import missing_package

    modules = {package: package.removesuffix("-py").replace("-", "_") for package in ("aiohttp", "psutil", *others)}
    if missing := [package for package, module in modules.items() if not find_spec(module)]:
        raise ArenaError(missing_package(feature, *missing))


def two_bot_options(command: CommandT) -> CommandT:
    """Add the arguments A and B to a command, with their options, names and game."""
    for parameter in reversed(
        [
            click.argument("first", metavar="A", shell_complete=complete_bot),
            click.argument("second", metavar="B", shell_complete=complete_bot),
            game_option,
            click.option(
                "--against",
                multiple=True,
                metavar="BOT",
                shell_complete=complete_bot,
                help="An opponent that A and B each play on the same cards. Repeatable. Default: each other.",
            ),
            rule_option,
            click.option(
                "--option-a",
                "options_a",
                multiple=True,
                metavar="KEY=VALUE",
                help="Set one of bot A's own options. Repeatable.",
            ),
            click.option(
                "--option-b",
                "options_b",
                multiple=True,
                metavar="KEY=VALUE",
                help="Set one of bot B's own options. Repeatable.",
            ),
            click.option("--name-a", metavar="NAME", help="The name of bot A in the results."),
            click.option("--name-b", metavar="NAME", help="The name of bot B in the results."),
        ]
    ):
        command = parameter(command)
    return command


def as_config_nodes(options: dict[str, Any]) -> dict[str, Any]:
    """Turn the flags that hold text into nodes, which carry the flags' names into the library's errors."""
    from arena.tournament.config.arguments import assignments, word, words

    nodes = dict(options)
    for flag in click.get_current_context().command.params:
        name = flag.name or ""
        place = flag.opts[0]
        if (value := options.get(name)) is None or name == "cluster":
            continue
        if isinstance(value, tuple):
            to_node = assignments if "=" in (flag.metavar or "") else words
            nodes[name] = to_node(place, value) if value else None
        elif isinstance(value, str):
            nodes[name] = word(place, value)
    return nodes


def formats(*forms: str) -> Callable[[CommandT], CommandT]:
    choice = click.Choice(forms, case_sensitive=False)
    return click.option(
        "--format", "form", type=choice, default=forms[0], help=f"The output format. Default: {forms[0]}."
    )


format_option = formats("table", "json", "csv", "markdown", "latex", "html")


def print_report(folder: Path, form: str, submitted: str | None = None, chosen: Sequence[int] = ()) -> None:
    from arena.analysis.reports.formats import format_report
    from arena.tournament.store.reader import RunReader

    with RunReader(folder) as stored:
        print_result(format_report(stored, form, submitted, chosen), form)


def print_result(text: str, form: str) -> None:
    if form == "table":
        sys.stdout.write(text)
    else:
        sys.stdout.buffer.write(text.encode())  # Files are UTF-8 whatever the terminal is.
