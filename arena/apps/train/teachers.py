"""Gather the decisions of a bot that is to be imitated."""

from collections.abc import Iterable, Iterator
from itertools import islice, takewhile
from pathlib import Path
from random import Random
from time import monotonic

import msgspec

from arena.analysis.sources import is_run_path, open_matches
from arena.core.errors import InputError
from arena.core.jsonfiles import read_objects
from arena.core.records import Record
from arena.core.text import counted, listed, quoted
from arena.games.rules import Game, Rules
from arena.games.views import read_view
from arena.learning.examples import Choice, Examples, choices_in, choices_of
from arena.learning.layouts import network_layout

MIN_EXAMPLES = 100
MAX_EXAMPLES = 300_000
"""Each takes about a kilobyte."""


def stored_examples(source: Path, name: str | None, game: Game, rules: Rules, seed: int) -> Examples:
    """Read a bot's choices from a run, a file of records, or a file of `arena export --level decision`."""
    rng = Random(seed)
    if not is_run_path(source) and not source.is_file():
        raise InputError(f"--imitate reads {source} twice, so it must be a run or a file, and not a pipe")
    if not is_run_path(source) and "legal" in next(read_objects(source, "record or decision"))[1]:
        choices = _exported_choices(source, name, game, rules, rng)
        examples = Examples.of(islice(choices, MAX_EXAMPLES), network_layout(game), knows_secrets=False)
    elif name is None:
        raise InputError(f"--bot is missing: say which bot of {source} to imitate")
    else:
        with open_matches(source) as matches:
            name = matches.full_name(name)
            choices = choices_in(_of_game(matches.played_by(name, rng), game, source), name, rng)
            examples = Examples.of(islice(choices, MAX_EXAMPLES), network_layout(game))
    if examples.size < MIN_EXAMPLES:
        found = counted(examples.size, "choice")
        raise InputError(f"{source} holds {found} to imitate, and {MIN_EXAMPLES} are the fewest")
    return examples


def played_examples(records: Iterable[Record], name: str, game: Game, seconds: float) -> Examples:
    """Return as many of a bot's choices in these matches as can be read in about this time."""
    deadline = monotonic() + seconds
    choices = islice(enumerate(choices_in(records, name, Random(0))), MAX_EXAMPLES)
    in_time = takewhile(lambda pair: pair[0] < 10 * MIN_EXAMPLES or monotonic() < deadline, choices)
    return Examples.of((choice for _, choice in in_time), network_layout(game))


def _of_game(records: Iterable[Record], game: Game, source: Path) -> Iterator[Record]:
    for record in records:
        if record.game.strip().lower() != game.name:
            raise InputError(f"{source} holds matches of {quoted(record.game)}, not of {game.name}")
        yield record


def _exported_choices(path: Path, name: str | None, game: Game, rules: Rules, rng: Random) -> Iterator[Choice]:
    bots: dict[str, None] = {}
    # The reader leaves out every null.
    nulls = {field.name: None for field in msgspec.structs.fields(game.view_type) if field.required}
    for place, decision in read_objects(path, "decision"):
        bot = str(decision.get("bot"))
        bots[bot] = None
        if name is None and len(bots) > 1:
            raise InputError(f"--bot is missing: {path} holds decisions of {listed(map(quoted, bots))}")
        if name not in (None, bot):
            continue
        view = decision.get("view")
        try:
            position = read_view(nulls | view if isinstance(view, dict) else view, rules, game).position_to_move(
                decision.get("seat")
            )
        except ValueError as error:
            raise InputError(f"{place}: {error}") from None
        played = next((move for move in position.legal_moves() if move.text == decision.get("played")), None)
        if played is None:
            raise InputError(f"{place}: {quoted(decision.get('played'))} is not legal in {game.title(rules)}")
        yield from choices_of(position, played, rng)
    if name is not None and name not in bots:
        raise InputError(f"{path} has no bot {quoted(name)}. It has {listed(map(quoted, bots), 100)}.")
