"""Turning the arguments of `arena train` into a new training, or into changes to the one that its folder holds."""

import secrets
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from arena.apps.train import folder as files
from arena.apps.train.bot_files import WEIGHTS, champion_weights
from arena.apps.train.folder import Training
from arena.apps.train.teachers import stored_examples
from arena.core.errors import InputError
from arena.core.text import quoted
from arena.games.registry import find_game
from arena.games.rules import Game, RulesError
from arena.learning.examples import Examples
from arena.learning.layouts import network_layout
from arena.learning.weights import Arrays, checked_arrays, initial_arrays, read_weights, trainable
from arena.referee.launch.files import LOCK_FILE
from arena.tournament.config import values
from arena.tournament.config.arguments import assignments, named_bot, word
from arena.tournament.config.bots import pinned
from arena.tournament.config.document import Warn
from arena.tournament.config.load import read_rules

DEFAULT_MINUTES = 10
DEFAULT_WIDTH = 128


class Arguments(NamedTuple):
    """The options of the command. Each is None, empty or false if it was not given."""

    game: str | None
    rules: Sequence[str]
    all_rules: bool
    minutes: float | None
    start: str | None
    imitate: Path | None
    bot: str | None
    width: int | None
    exploit: str | None
    against: str | None
    options: Sequence[str]
    time_ms: int | None
    sandbox: bool | None
    seed: int | None


class Plan(NamedTuple):
    training: Training
    arrays: Arrays
    examples: Examples | None = None
    """The decisions to imitate before all else."""


def plan_training(folder: Path, given: Arguments, warn: Warn) -> Plan:
    _require_no_conflict(given)
    is_stored = (folder / files.CHECKPOINT).exists()
    training, arrays = _stored_training(folder, given, warn) if is_stored else _new_training(folder, given, warn)
    if given.minutes or not is_stored or (training.seconds >= training.planned_seconds and training.has_result):
        training.planned_seconds = training.seconds + 60 * (given.minutes or DEFAULT_MINUTES)
    if given.sandbox is not None:
        training.sandbox = given.sandbox
    training.time_ms = given.time_ms or training.time_ms
    before = training.against, training.against_options
    _set_opponent(training, given, warn)
    if training.steps and training.exploits and before != (training.against, training.against_options):
        raise InputError(f"{folder} is being trained to exploit {before[0]}. For another opponent, use a new folder.")
    if is_stored or not given.imitate:
        return Plan(training, arrays)
    examples = stored_examples(given.imitate, given.bot, find_game(training.game), training.rules, int(training.seed))
    return Plan(training, arrays, examples)


def _require_no_conflict(given: Arguments) -> None:
    if given.bot and not given.imitate:
        raise InputError("--bot names the bot to imitate, so it needs --imitate")
    if given.width and (given.start or given.exploit):
        raise InputError("--width is for a new network. With --start or --exploit, the first weights set it")
    for flag, value in (("--against", given.against), ("--imitate", given.imitate), ("--all-rules", given.all_rules)):
        if given.exploit and value:
            raise InputError(f"--exploit does not go with {flag}")


def _set_opponent(training: Training, given: Arguments, warn: Warn) -> None:
    use = given.exploit or given.against
    flag = "--exploit" if training.exploits else "--against"
    options = assignments("--option", given.options)
    opponent = named_bot(flag, use or pinned(training.against), training.game, warn, options)
    if use:
        is_bundled = opponent.kind == "bundled"
        use = Path(opponent.home).name if is_bundled else str(opponent.revision or Path(use).expanduser().resolve())
    if given.options or use not in (None, training.against):
        training.against_options = dict(opponent.options)
    training.against = use or training.against


def _new_training(folder: Path, given: Arguments, warn: Warn) -> tuple[Training, Arrays]:
    if folder.exists() and (not folder.is_dir() or not all(map(_is_leftover, folder.iterdir()))):
        raise InputError(f"{folder} already exists, and holds no training. Choose another folder.")
    game = _game(folder, given, warn)
    rules = read_rules(game, assignments("--rule", given.rules))
    game.position(rules)  # This refuses a game that cannot be learned.
    seed = secrets.randbits(128) if given.seed is None else given.seed
    start = _weights_of(given.start, warn) if given.start else champion_weights(game) if given.exploit else None
    if given.exploit and not champion_weights(game):
        raise InputError(f"--exploit measures against a champion, and {game.name} has none")
    training = Training(
        game=game.name,
        rules_version=game.rules_version,
        rules=rules,
        all_rules=given.all_rules,
        against=game.hosting.anchors[0],
        exploits=bool(given.exploit),
        started_from=str(start) if start else None,
        imitated=_teacher(given),
        seed=str(seed),
        planned_seconds=0,
    )
    if not start:
        return training, initial_arrays(network_layout(game), given.width or DEFAULT_WIDTH, seed)
    return training, trainable(read_weights(start).fitted(network_layout(game)))


def _game(folder: Path, given: Arguments, warn: Warn) -> Game:
    """Return the game that was named, or else the only one that the bot to exploit or to start from plays."""
    if given.game:
        return values.game(word("--game", given.game))
    for flag, use in (("--exploit", given.exploit), ("--start", given.start)):
        if use:
            games = () if use.endswith(".npz") else named_bot(flag, use, None, warn).games or ()
            if len(games) != 1:
                raise InputError(f"--game is missing, and {quoted(use)} has no bot.yaml that names a single game")
            return find_game(games[0])
    raise InputError(f"--game is missing, and {folder} holds no training to go on with")


def _weights_of(start: str, warn: Warn) -> Path:
    if start.endswith(".npz"):
        path = Path(start).expanduser()
    else:
        path = Path(named_bot("--start", start, None, warn).home, WEIGHTS)
    if not path.is_file():
        raise InputError(f"--start: {quoted(start)} is not a champion, a trained bot, or a file of their weights")
    return path.resolve()


def _teacher(given: Arguments) -> str | None:
    return f"{given.bot or 'the bot'} in {given.imitate.resolve()}" if given.imitate else None


def _is_leftover(path: Path) -> bool:
    """Say whether a file is one that a training leaves if it is killed before its first checkpoint is whole."""
    return path.name == LOCK_FILE or path.match(f"{files.CHECKPOINT}.*.new")


def _stored_training(folder: Path, given: Arguments, warn: Warn) -> tuple[Training, Arrays]:
    """Return a folder's training. What was fixed at its start may be given again, but not changed."""
    training, arrays = files.load(folder)
    try:
        game = find_game(training.game)
        training.rules = game.stored_rules(training.rules, training.rules_version)
    except RulesError as error:
        raise InputError(f"{folder} was trained under rules that are not installed here: {error}") from None
    is_same_game = not given.game or values.game(word("--game", given.game)) is game
    if not is_same_game or (given.rules and read_rules(game, assignments("--rule", given.rules)) != training.rules):
        raise InputError(
            f"{folder} is being trained for {game.title(training.rules)}. For other rules, use a new folder."
        )
    if given.seed is not None:
        training.seed = str(given.seed)
    layout = network_layout(game)
    if training.format == 1:
        arrays = initial_arrays(layout, given.width or DEFAULT_WIDTH, int(training.seed))
    else:
        arrays = checked_arrays(folder / files.CHECKPOINT, arrays, layout)
    changes = {
        "--all-rules": given.all_rules and not training.all_rules,
        "--exploit": given.exploit and not training.exploits,
        "--start": given.start and str(_weights_of(given.start, warn)) != training.started_from,
        "--imitate": given.imitate and _teacher(given) != training.imitated,
        "--width": given.width and given.width != len(arrays["actor.first.bias"]),
    }
    if flag := next((flag for flag, is_changed in changes.items() if is_changed), None):
        raise InputError(f"{folder} holds a training that began without this {flag}. Use a new folder.")
    return training, arrays
