"""The Jinja templates of pages, which escape everything that is not marked safe."""

from pathlib import Path

import jinja2

from arena.core.text import printable


def templates(*folders: Path) -> jinja2.Environment:
    """Return the report's templates, along with those in these folders."""
    loader = jinja2.FileSystemLoader([*folders, Path(__file__).parent])
    environment = jinja2.Environment(loader=loader, autoescape=True, undefined=jinja2.StrictUndefined, trim_blocks=True)
    environment.filters["printable"] = printable
    return environment
