import json
from pathlib import Path

import click

from arena.core.errors import InputError


@click.command()
@click.argument("file", type=click.Path(path_type=Path, allow_dash=True))
def solve(file: Path) -> None:
    """Solve Preferans positions in which all the cards are known.

    FILE holds the positions as JSON objects, or is - for stdin. Each has `hands`, `declarer` and `leader`, and may have
    `trump`, `betl`, `trick` and `playing`. One line of JSON is printed for each.

    \b
    Example:
      echo '{"hands": [["AS"], ["7H"], ["8S"]], "declarer": 0,
             "leader": 0, "trump": "H"}' | arena solve -
    """
    import msgspec

    from arena import search
    from arena.core.jsonfiles import read_objects

    class OpenPosition(msgspec.Struct):
        hands: list[list[str]]
        declarer: int
        leader: int
        trump: str | None = None
        betl: bool = False
        trick: list[str | tuple[int, str]] = []  # A trick lists cards, or pairs of seat and card as in a view.
        playing: tuple[int, ...] = (0, 1, 2)

    for place, fields in read_objects(file, "position"):
        try:
            position = msgspec.convert(fields, OpenPosition, strict=False)
            trick = []
            turn = position.leader
            for entry in position.trick:
                seat, card = (turn, entry) if isinstance(entry, str) else entry
                if seat != turn:
                    raise ValueError(f"the trick's seats must go round from the leader, seat {position.leader}")
                trick.append(card)
                turn = (turn + 1) % 3  # Only a trick of three has a second card on the table.
            contract = position.declarer, position.leader, position.trump, position.betl
            solution = search.solve(position.hands, *contract, trick, position.playing)
        except ValueError as error:
            raise InputError(f"{place}: {str(error).replace('$.', '')}") from None
        click.echo(json.dumps(solution._asdict()))
