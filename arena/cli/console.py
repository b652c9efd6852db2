"""What commands share: their common options, and their two streams."""

import sys
from contextlib import suppress
from pathlib import Path

import click

from arena.text import printable_lines

INTERRUPTED = 130


class Count(click.types.IntParamType):
    """A whole number as the config's key of the same name takes it."""

    name = "n"

    def convert(self, value: object, param: click.Parameter | None, ctx: click.Context | None) -> int:
        from arena.config.load import RANGES
        from arena.config.values import parse_whole, span
        from arena.executors.cores import usable_cores

        assert param and param.name
        if param.name == "workers" and str(value).lower() == "auto":
            return usable_cores()
        number = parse_whole(str(value))
        if number is None or number not in RANGES[param.name]:
            self.fail(f"it must be {span(RANGES[param.name])}, not {value!r}", param, ctx)
        return number


run_argument = click.argument("folder", metavar="[RUN]", required=False, type=click.Path(path_type=Path))
workers_option = click.option("--workers", type=Count(), help="Worker processes, or auto for one a core.")
format_option = click.option(
    "--format",
    "form",
    type=click.Choice(["table", "json", "csv", "markdown"], case_sensitive=False),
    default="table",
    help="How to print the results.",
)


def tell(message: str) -> None:
    """Progress, warnings and errors go to stderr. A closed terminal must not stop a run."""
    with suppress(OSError):
        print(printable_lines(message), file=sys.stderr, flush=True)


def warn(message: str) -> None:
    tell(f"Warning: {message}")


def print_report(folder: Path, form: str) -> None:
    from arena.reports.build import build_report
    from arena.reports.render import render
    from arena.store.reader import RunReader

    with RunReader(folder) as stored:
        text = render(build_report(stored), form)
    if form == "table":
        sys.stdout.write(text)
    else:
        sys.stdout.buffer.write(text.encode())  # Files are UTF-8 whatever the terminal is.
