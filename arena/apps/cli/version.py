"""`arena --version`, which names the release and says whether the engine is compiled."""

import click

import arena
from arena.core.installation import why_not_compiled


def show_version(context: click.Context, option: click.Parameter, asked: bool) -> None:
    if asked and not context.resilient_parsing:
        from arena.games.registry import COMPILED

        engine = "compiled" if COMPILED else f"not compiled, so it is slower: {why_not_compiled()}"
        click.echo(f"arena {arena.__version__} (engine {engine})")
        context.exit()
