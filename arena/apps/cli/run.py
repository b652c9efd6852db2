from pathlib import Path
from typing import Any

import click

import arena
from arena.apps.cli import console


@click.command()
@click.argument("config", type=click.Path(path_type=Path, allow_dash=True))
@console.out_option
@console.workers_option
@console.cluster_option
@console.seed_option
@click.option("--matches", type=console.Count(), help="Matches in all, rounded up to whole blocks.")
@click.option("--skip-broken", is_flag=True, help="Play on without bots that cannot be built or started.")
@console.sandbox_option
@console.format_option
def run(config: Path, form: str, **options: Any) -> int:
    """Play a config's matches, store them and print the tables. With - for CONFIG, it is read from stdin.

    \b
    Example:
      arena run configs/quickstart.yaml --matches 5000 --seed 7
    """
    from arena.apps.cli.watching import play_and_print

    return play_and_print(arena.run, form, config, **options)
