from pathlib import Path
from typing import Any

import click

import arena
from arena.apps.cli import console


@click.command()
@click.argument("config", type=click.Path(path_type=Path, allow_dash=True))
@console.rule_option
@console.out_option
@console.workers_option
@console.cluster_option
@console.seed_option
@click.option(
    "--matches",
    type=console.Count(),
    help="How many matches to play in total, rounded up to whole blocks. A block plays the same cards in every "
    "seating. In a study, the number is for each combination.",
)
@click.option(
    "--skip-broken", is_flag=True, help="Leave out bots that cannot be built or started, instead of stopping."
)
@console.sandbox_option
@console.format_option
def run(config: Path, form: str, **options: Any) -> int:
    """Play the tournament in a config file, and print the results.

    CONFIG is a YAML file such as `arena init` writes, or - to read it from stdin. The options override its keys. Every
    match is stored in the run's folder. A config with `vary` is a study, which tries every combination of some rules
    and options.

    \b
    Example:
      arena run arena.yaml --matches 5000 --seed 7
    """
    from arena.apps.cli.watching import play_and_print

    return play_and_print(arena.run, form, config, **console.as_config_nodes(options))
