"""A group of commands whose help lists them under headings."""

import inspect
from collections.abc import Mapping, Sequence
from typing import Any

import click


class HeadedGroup(click.Group):
    """A group that lists its commands by what the user is doing. `headings` gives the names under each heading."""

    def __init__(self, *arguments: Any, headings: Mapping[str, Sequence[str]], **options: Any) -> None:
        super().__init__(*arguments, **options)
        self.headings = headings

    def list_commands(self, ctx: click.Context) -> list[str]:
        return [name for names in self.headings.values() for name in names]

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        width = max(map(len, self.commands))
        for heading, names in self.headings.items():
            with formatter.section(heading):
                formatter.write_dl([(name.ljust(width), summary(self.commands[name])) for name in names])


def summary(command: click.Command) -> str:
    """Return the first line of a command's help. Click's own summary would cut it off in a narrow terminal."""
    return inspect.cleandoc(command.help or "").partition("\n")[0]
