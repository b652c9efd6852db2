import os
import shlex
from pathlib import Path

import click

from arena.apps.cli import console
from arena.apps.cli.starters import holds, path_in_the_way, write_starters
from arena.core.errors import InputError
from arena.core.text import printable
from arena.tournament.config.languages import LANGUAGES, starter_files, starter_folder

OPTIONAL_FILES = ("README.md", ".gitignore")
"""A new repository often has these already, and the bot runs without them."""


@click.command()
@click.argument("folder", metavar="DIR", type=click.Path(path_type=Path))
@click.option(
    "--lang",
    type=click.Choice(list(LANGUAGES), case_sensitive=False),
    default="python",
    help="The bot's programming language. Default: python.",
)
def new(folder: Path, lang: str) -> None:
    """Write a starter bot that plays both games.

    DIR is the folder to put it in. A README.md or .gitignore that is already there is kept.

    \b
    Example:
      arena new my_bot --lang rust
    """
    from arena.tournament.config.arguments import named_bot

    files = {folder / name: content for name, content in starter_files(lang).items()}
    if folder.exists() and not folder.is_dir():
        raise InputError(f"{folder} is a file, not a folder")
    kept = [path for name in OPTIONAL_FILES if _is_users(path := folder / name, files[path])]
    for path in kept:
        del files[path]
    if in_the_way := path_in_the_way(files):
        raise InputError(f"{in_the_way} already exists. Choose another folder.")
    write_starters(files)
    for path in kept:
        console.warn(f"{path} was already there, and is kept. The starter's own is {starter_folder(lang) / path.name}")
    word = console.as_bot_argument(folder)
    click.echo(printable(f"Wrote the bot. Change `choose` in {folder / LANGUAGES[lang].main_file}, then try:"))
    click.echo(printable(f"  arena check {shlex.quote(word)}"))
    click.echo(printable(f"  arena compare {shlex.quote(word)} random --game skopa"))
    try:
        named_bot("DIR", word, None, console.warn)
    except InputError as error:
        console.warn(f"it cannot run yet: {error}")


def _is_users(path: Path, content: bytes) -> bool:
    """Say whether something is at a path that is neither this starter's file nor the leftover of a killed attempt."""
    return os.path.lexists(path) and not (holds(path, content) or holds(path, b""))
