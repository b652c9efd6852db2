"""Read a tuning's settings from its arguments, which override its config file if it has one."""

import math
from collections.abc import Mapping
from pathlib import Path

from msgspec.structs import replace

from arena.referee.setup import Bot
from arena.tournament.config import values
from arena.tournament.config.arguments import from_python, mapping
from arena.tournament.config.bots import BotReader
from arena.tournament.config.document import Node, Warn, read_document
from arena.tournament.config.keys import MAX_NAME_CHARS, MAX_PARAMETERS, TuningConfig
from arena.tournament.config.load import settings_without_bots, stated_sandbox
from arena.tournament.config.parameters import read_parameter
from arena.tournament.settings import Settings
from arena.tournament.tuning.state import CANDIDATES, OPTIMISERS, Parameter, Tuning

TEST_SHARE = 0.2
"""The share of the budget that is kept for the final test."""
MIN_MATCHES = 40
MIN_ROUNDS = 2
MAX_ROUNDS = 60


def tuning_settings(config: Path | None, given: Mapping[str, Node], warn: Warn) -> Settings:
    """Return a tuning's settings. `given` holds the arguments, under the config's keys or as `options`."""
    root = read_document(config) if config else mapping("", {})
    written = values.section(root, "the config", TuningConfig.__struct_fields__, _misplaced)
    fields = written | {key: values.overridden(written.get(key), node) for key, node in given.items()}
    for required, flag in (("bot", "BOT"), ("game", "--game"), ("params", "--param NAME=LOW:HIGH")):
        if required not in fields:
            raise root.error(f"{flag} is missing" + (f", and so is `{required}` in the file" if config else ""))

    def folder_of(key: str) -> Path:
        return config.parent.resolve() if config and config.is_file() and key not in given else Path.cwd()

    tuning_fields = {
        key: fields.pop(key, None) for key in ("bot", "options", "params", "against", "optimiser", "branch")
    }
    assert tuning_fields["bot"] and tuning_fields["params"]
    source = str(config.resolve()) if config and config.is_file() else ""
    game = values.game(fields["game"])
    fields.setdefault("matches", from_python("", game.tuning_budget))
    settings = settings_without_bots(fields | {"stop": mapping("", {"branch": tuning_fields["branch"] or "auto"})}, "")
    sandbox = stated_sandbox(fields)
    bot_reader = BotReader(folder_of("bot"), source, settings.game, sandbox, warn)
    opponent_reader = BotReader(folder_of("against"), source, settings.game, sandbox, warn)
    start = bot_reader.read_one(tuning_fields["bot"], tuning_fields["options"])
    tuned = replace(start, name=f"{start.name[: MAX_NAME_CHARS - 6]} tuned")
    opponents = opponent_reader.read_opponents(tuning_fields["against"], (tuned, start))
    if settings.matches < MIN_MATCHES:
        raise fields["matches"].error(f"a tuning needs at least {MIN_MATCHES} matches, and thousands to be of use")
    optimiser = (
        values.choice(tuning_fields["optimiser"], "optimiser", OPTIMISERS)
        if tuning_fields["optimiser"]
        else game.optimiser
    )
    tuning = Tuning(
        _parameters(tuning_fields["params"], start, bot_reader),
        optimiser,
        planned_rounds=0,  # `_budgeted` sets this and the next.
        blocks_a_round=0,
        against=opponents,
    )
    name = settings.name or f"tuning {start.name}"
    return _budgeted(replace(settings, name=name, bots=(tuned, start, *opponents), against=len(opponents)), tuning)


def _misplaced(key: str) -> str | None:
    hints = {
        "bots": "A tuning has one `bot`, and its opponents go under `against`.",
        "options": "They go under `bot`, beside its `use`.",
    }
    return hints.get(key)


def _parameters(node: Node, start: Bot, reader: BotReader) -> tuple[Parameter, ...]:
    entries = node.entries()
    if not 1 <= len(entries) <= MAX_PARAMETERS:
        raise node.error(f"params must map 1 to {MAX_PARAMETERS} names to their ranges, as in {{risk: 0.5:2.5}}")
    for name, (key, _) in entries.items():
        reader.check_option(start, name, key)
    return tuple(read_parameter(name, value, start.options) for name, (_, value) in entries.items())


def _budgeted(settings: Settings, tuning: Tuning) -> Settings:
    """Split the budget between the rounds and the final test. A larger budget gives both more and larger rounds."""
    blocks = int(settings.matches * (1 - TEST_SHARE)) // CANDIDATES
    rounds = min(max(round(math.sqrt(blocks / 2)), MIN_ROUNDS), MAX_ROUNDS)
    tuning = replace(tuning, planned_rounds=rounds, blocks_a_round=blocks // rounds)
    # What the search leaves of the budget becomes `matches`, for the final test.
    left = settings.matches - tuning.matches_in(rounds)
    return replace(settings, matches=left - left % settings.shape.block_matches, tuning=tuning)
