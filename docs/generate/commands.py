"""Write docs/commands.md from the commands' own help: `python docs/generate/commands.py`.

The page is laid out here from the commands' attributes, and not by click's formatter, so that it is the same in any
terminal and with any version of click.
"""

import inspect
import re
import textwrap
from collections.abc import Iterator
from pathlib import Path

import click

from arena.apps.cli.commands import cli
from arena.apps.cli.groups import HeadedGroup, summary

PAGE = Path(__file__).resolve().parents[1] / "commands.md"
WIDTH = 120
OPENING = """\
# Commands

<!-- Do not edit: `python docs/generate/commands.py` writes this page from the help in arena/apps/cli. -->

This page lists every command and option. `arena COMMAND --help` prints the same text, and `arena --version` prints the
version and says whether the engine is compiled. The [glossary](glossary.md) defines the terms."""
CONVENTIONS = """\
## Runs, output and exit statuses

A run is a stored set of matches, such as `run`, `compare`, `diff` and `tune` write under `results/`. Where a command
takes `RUN`, give the run's folder, or just its name under `results/`. Without it, the command uses the latest run
there. A league's folder can be read as a run too.

Results go to stdout. Progress, warnings and errors go to stderr, so you can redirect the results to a file.

| Exit status | Meaning |
|---|---|
| 0 | The command finished. |
| 1 | The job failed, or a check found a fault. |
| 2 | The input was wrong, such as an unknown option or an invalid config. |
| 130 | The command was interrupted. |"""


def page() -> str:
    parts = [OPENING, *_contents("arena", cli), CONVENTIONS]
    for path, command in commands("arena", cli):
        parts += _section(path, command)
    return "\n\n".join(parts) + "\n"


def commands(path: str, group: click.Command) -> Iterator[tuple[str, click.Command]]:
    """Yield every command below a group, in the order of its help, with the words that call it."""
    if isinstance(group, HeadedGroup):
        for name in group.list_commands(click.Context(group)):
            yield f"{path} {name}", group.commands[name]
            yield from commands(f"{path} {name}", group.commands[name])


def _contents(path: str, group: click.Command) -> Iterator[str]:
    """Yield a table of a group's commands for each of its headings."""
    if isinstance(group, HeadedGroup):
        for heading, names in group.headings.items():
            rows = [(_link(f"{path} {name}"), summary(group.commands[name])) for name in names]
            yield _table((heading, "What it does"), rows)


def _link(path: str) -> str:
    return f"[`{path}`](#{path.replace(' ', '-')})"


def _section(path: str, command: click.Command) -> Iterator[str]:
    description, _, example = inspect.cleandoc(command.help or "").partition("\b\nExample:\n")
    options = [each for each in command.params if isinstance(each, click.Option) and not each.hidden]
    arguments = [_argument(each) for each in command.params if isinstance(each, click.Argument)]
    required = [_flags(each) for each in options if each.required]
    optional = ["[OPTIONS]"] * (len(options) > len(required))
    subcommand = ["COMMAND ..."] * isinstance(command, click.Group)
    yield f"## `{path}`"
    yield f"```text\n{' '.join([path, *arguments, *required, *optional, *subcommand])}\n```"
    for paragraph in description.strip().split("\n\n"):
        yield _wrapped(_prose(paragraph))
    if options:
        yield _table(
            ("Option", "Meaning"), [(f"`{_flags(each)}`".replace("|", "` or `"), _meaning(each)) for each in options]
        )
    yield from _contents(path, command)
    yield f"Example:\n\n```sh\n{textwrap.dedent(example)}\n```"


def _argument(argument: click.Argument) -> str:
    name = _choices(argument) or str(argument.name).upper()
    return argument.metavar or (name if argument.required else f"[{name}]")


def _choices(parameter: click.Parameter) -> str:
    return "|".join(map(str, parameter.type.choices)) if isinstance(parameter.type, click.Choice) else ""


def _flags(option: click.Option) -> str:
    flags = ", ".join([*option.opts, *option.secondary_opts])
    if option.is_flag:
        return flags
    is_number = isinstance(option.type, click.types.IntParamType)
    return f"{flags} {option.metavar or ('N' if is_number else str(option.opts[0]).lstrip('-').upper())}"


def _meaning(option: click.Option) -> str:
    sentences = [_prose(option.help or "")]
    if choices := _choices(option):
        sentences.append(f"Values: {', '.join(f'`{choice}`' for choice in choices.split('|'))}.")
    if isinstance(option.type, click.IntRange) and option.type.max is not None:
        sentences.append(f"Range: {option.type.min:,} to {option.type.max:,}.")
    if option.required:
        sentences.append("Required.")
    return " ".join(sentences)


def _prose(text: str) -> str:
    """Return help as Markdown on one line, with its options, addresses and names of versions set as code."""
    words = " ".join(text.split())
    return re.sub(
        r"`[^`]*`|(--[a-z-]+|\w+://[\w:]*|\w+@\d+)", lambda found: f"`{found[1]}`" if found[1] else found[0], words
    )


def _wrapped(text: str) -> str:
    """Break a paragraph into lines, but not inside a span of code."""
    joined = re.sub(r"`[^`]*`", lambda code: code[0].replace(" ", "\0"), text)
    return textwrap.fill(joined, WIDTH, break_on_hyphens=False).replace("\0", " ")


def _table(headers: tuple[str, str], rows: list[tuple[str, str]]) -> str:
    lines = ["| " + " | ".join(cell.replace("|", r"\|") for cell in row) + " |" for row in (headers, *rows)]
    return "\n".join([lines[0], "|---|---|", *lines[1:]])


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8")
