"""The `arena` command group."""

import importlib

import click

from arena.apps.cli.groups import HeadedGroup
from arena.apps.cli.version import show_version

HEADINGS = {
    "Write a bot": ("new", "check", "replay", "retry", "pin"),
    "Improve a bot": ("compare", "review", "diff", "history", "tune", "train"),
    "Run a tournament": ("init", "run", "resume"),
    "Look at the results": ("runs", "report", "view", "export"),
    "Keep a league or hold a contest": ("league", "submit"),
    "Play yourself": ("play", "serve"),
    "Other tools": ("verify", "repair", "solve", "schema", "completion"),
}
COMMANDS = [name for names in HEADINGS.values() for name in names]
"""Each command is the function of its name in the module of its name."""


@click.group(
    cls=HeadedGroup,
    headings=HEADINGS,
    commands=[getattr(importlib.import_module(f"arena.apps.cli.{name}"), name) for name in COMMANDS],
    context_settings={"help_option_names": ["-h", "--help"]},
)
@click.option(
    "--version", is_flag=True, is_eager=True, expose_value=False, callback=show_version, help="Show the version."
)
def cli() -> None:
    """Tournaments for Skopa and Preferans bots.

    For a command's options and an example, run `arena COMMAND --help`.

    \b
    Example:
      arena new my_bot
      arena compare my_bot random --game skopa
    """
