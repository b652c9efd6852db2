import sys

import click


@click.command()
@click.argument(
    "name", type=click.Choice(["request", "reply", "record", "config", "tuning", "bot"], case_sensitive=False)
)
def schema(name: str) -> None:
    """Print the JSON Schema of a request, a reply, a match record, a config, a tuning or a bot.yaml.

    \b
    Example:
      arena schema config > arena.schema.json
    """
    import msgspec

    from arena.apps.schemas import SCHEMAS

    sys.stdout.buffer.write(msgspec.json.format(msgspec.json.encode(SCHEMAS[name]())) + b"\n")
