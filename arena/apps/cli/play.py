import getpass
import io
import shlex
import sys
from contextlib import suppress
from pathlib import Path
from typing import Any

import click

from arena.apps.cli import console
from arena.core.errors import InputError
from arena.core.text import printable


@click.command()
@click.argument("game", required=False, shell_complete=console.complete_game)
@click.option(
    "--against",
    multiple=True,
    metavar="BOT",
    shell_complete=console.complete_bot,
    help="A bot to play against. Repeatable. Default: mika and zika in Preferans, and expert in Skopa.",
)
@click.option(
    "--adviser",
    metavar="BOT",
    shell_complete=console.complete_bot,
    help="The bot that gives the hints. Default: pera in Preferans, and maestro in Skopa.",
)
@console.rule_option
@click.option("--seat", type=console.INDEX, metavar="N", help="Your seat, counting from 0. Default: 0, which starts.")
@click.option("--name", metavar="NAME", help="Your name in the match record. Default: your login name.")
@console.seed_option
@click.option(
    "--resume",
    is_flag=False,
    flag_value="",
    metavar="[FILE]",
    help="Continue a saved game. Without FILE, continue the latest.",
)
@click.option(
    "--time-ms",
    type=console.Count(),
    default=5000,
    help="A bot's time limit per move, in milliseconds. Default: 5,000.",
)
@console.sandbox_option
def play(
    game: str | None, resume: str | None, adviser: str | None, time_ms: int, sandbox: bool | None, **new: Any
) -> int:
    """Play against bots in the terminal.

    GAME is preferans or skopa. Ctrl-C saves the game, and --resume continues it.

    \b
    Example:
      arena play preferans --rule bula=20
    """
    from arena.apps.play import local, saved
    from arena.games.registry import find_game, game_names
    from arena.tournament.config import values
    from arena.tournament.config.arguments import assignments, word
    from arena.tournament.config.load import read_rules

    if resume and not game and resume.lower() in game_names() and not Path(resume).is_file():
        game = resume
        resume = ""
    game = game and values.choice(word("GAME", game), "game", game_names())
    earlier = local.unfinished(game)
    path = None
    if resume is not None:
        if any(value not in (None, ()) for value in new.values()):
            raise click.UsageError("a saved game keeps its own players, rules and seed")
        if not resume and not earlier:
            raise InputError(f"there is no saved game under {local.FOLDER}/")
        path = Path(resume) if resume else earlier[0]
        match = saved.load(path, saved.SavedGame)
        if game and game != match.game.strip().lower():
            raise InputError(f"{path} is a game of {match.game}, not {game}")
    elif not game:
        raise click.UsageError("name the game: preferans or skopa")
    else:
        rules = read_rules(find_game(game), assignments("--rule", new["rules"]))
        name = values.text(word("--name", new["name"] or _login()), "a name")[:100]
        match = local.new_game(
            find_game(game), rules, new["against"], name, new["seat"] or 0, new["seed"], console.warn
        )
        if earlier:
            console.tell(f"You also have a saved game: arena play {game} --resume {shlex.quote(str(earlier[0]))}")
    match.sandbox |= bool(sandbox)
    if isinstance(sys.stdin, io.TextIOWrapper):
        sys.stdin.reconfigure(errors="replace")
    table = local.LocalGame(match, path, time_ms, sandbox, console.warn, adviser)
    try:
        table.play()
    except (EOFError, KeyboardInterrupt) as ending:
        if table.path.exists():
            words = [
                "arena",
                "play",
                match.game,
                "--resume",
                str(table.path),
                *(["--adviser", adviser] if adviser else []),
            ]
            console.tell(f"\nSaved. To go on: {shlex.join(words)}")
        return 0 if isinstance(ending, EOFError) else console.INTERRUPTED
    record = shlex.quote(str(table.record_path))
    seat = [player.bot for player in match.players].index(None)
    person = (table.match.record().seats or [])[seat]
    click.echo(printable(f"With open cards: arena replay {record}"))
    click.echo(printable(f"Where you lost points: arena review {record} --bot {shlex.quote(person)}"))
    return 0


def _login() -> str:
    with suppress(KeyError, OSError):
        return getpass.getuser()
    return "player"
