import sys

import click


@click.command()
@click.argument(
    "name", type=click.Choice(["request", "reply", "record", "config", "tuning", "bot"], case_sensitive=False)
)
def schema(name: str) -> None:
    """Print the JSON Schema of a message or a file format.

    `request` and `reply` are the protocol's messages, `record` is a match record, `config` and `tuning` are the files
    of `arena run` and `arena tune`, and `bot` is a bot.yaml.

    \b
    Example:
      arena schema config > arena.schema.json
    """
    import msgspec

    from arena.apps.schemas import SCHEMAS

    sys.stdout.buffer.write(msgspec.json.format(msgspec.json.encode(SCHEMAS[name]())) + b"\n")
