"""The `arena` command group."""

import importlib

import click

from arena.apps.cli.version import show_version

COMMANDS = (
    *("new", "check", "compare", "review", "tune", "diff", "replay", "init", "run", "resume", "report", "view"),
    *("export", "verify", "retry", "repair", "submit", "league", "play", "serve", "train", "solve", "schema"),
    "completion",
)
"""Each command is the function of its name in the module of its name."""


class _Commands(click.Group):
    """A group whose help lists the commands in the order of COMMANDS instead of alphabetically."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)


@click.group(
    cls=_Commands,
    commands=[getattr(importlib.import_module(f"arena.apps.cli.{name}"), name) for name in COMMANDS],
    context_settings={"help_option_names": ["-h", "--help"]},
)
@click.option(
    "--version", is_flag=True, is_eager=True, expose_value=False, callback=show_version, help="Show the version."
)
def cli() -> None:
    """Tournaments for Skopa and Preferans bots.

    \b
    Example:
      arena init && arena run arena.yaml
    """
