import shlex
from pathlib import Path

import click

from arena.apps.cli import console
from arena.apps.cli.starters import path_in_the_way, write_starters
from arena.core.errors import InputError
from arena.core.text import printable


@click.command()
@click.argument("given", default="arena.yaml", metavar="[PATH]")
@click.option(
    "--game",
    default="skopa",
    metavar="GAME",
    shell_complete=console.complete_game,
    help="The game: skopa or preferans. Default: skopa.",
)
def init(given: str, game: str) -> None:
    """Write a starter config for a tournament.

    PATH is the file to write, or a folder to put arena.yaml in. The default is arena.yaml in the current folder.

    \b
    Example:
      arena init --game preferans
    """
    from arena.core.resources import bundled
    from arena.games.registry import find_game, game_names

    name = find_game(game).name
    starter = bundled("configs") / f"{name}.yaml"
    text = starter.read_bytes() if starter.exists() else f"game: {name}\nbots: [random, random]\n".encode()
    path = Path(given)
    if path.is_dir() or not path.suffix or given.endswith("/"):
        path /= "arena.yaml"
    if path_in_the_way({path: text}):
        raise InputError(f"{path} already exists. Give another name: arena init other.yaml")
    write_starters({path: text})
    if given.lower() in game_names() and given.lower() != name:
        console.warn(f"{given} was taken as a folder, and the config is for {name}. To choose the game, use --game.")
    click.echo(printable(f"Wrote {path}. To play it: arena run {shlex.quote(str(path))}"))
