"""Turning the arguments of `arena train` into a new training, or into changes to the one that its folder holds."""

import secrets
from collections.abc import Sequence
from pathlib import Path

from arena.apps.train import folder as files
from arena.apps.train.folder import Training
from arena.core.errors import InputError
from arena.games.registry import find_game
from arena.games.rules import RulesError
from arena.referee.launch.files import LOCK_FILE
from arena.tournament.config import values
from arena.tournament.config.arguments import assignments, named_bot, word
from arena.tournament.config.bots import pinned
from arena.tournament.config.document import Warn
from arena.tournament.config.load import read_rules

DEFAULT_MINUTES = 10


def plan_training(
    folder: Path,
    game: str | None,
    rules: Sequence[str],
    minutes: float | None,
    against: str | None,
    seed: int | None,
    warn: Warn,
) -> tuple[Training, files.Arrays]:
    """Return the training to run, and its network's parameters, which are empty for a new one."""
    if (folder / files.CHECKPOINT).exists():
        training, parameters = _stored_training(folder, game, rules, seed)
    else:
        training = _new_training(folder, game, rules, seed)
        parameters = {}
    if minutes or training.seconds >= training.planned_seconds:
        training.planned_seconds = training.seconds + 60 * (minutes or DEFAULT_MINUTES)
    opponent = named_bot("--against", against or pinned(training.against), training.game, warn)
    if against:
        training.against = (
            Path(opponent.home).name
            if opponent.kind == "bundled"
            else str(opponent.revision or Path(against).resolve())
        )
    return training, parameters


def _new_training(folder: Path, game_name: str | None, rules: Sequence[str], seed: int | None) -> Training:
    if folder.exists() and (not folder.is_dir() or not all(map(_is_leftover, folder.iterdir()))):
        raise InputError(f"{folder} already exists, and holds no training. Choose another folder.")
    if not game_name:
        raise InputError(f"--game is missing, and {folder} holds no training to go on with")
    game = values.game(word("--game", game_name))
    chosen = read_rules(game, assignments("--rule", rules))
    game.position(chosen)  # This refuses a game that cannot be learned.
    return Training(
        game=game.name,
        rules_version=game.rules_version,
        rules=chosen,
        against=game.hosting.anchors[0],
        seed=str(secrets.randbits(128) if seed is None else seed),
        planned_seconds=0,
    )


def _is_leftover(path: Path) -> bool:
    """Say whether a file is one that a training leaves if it is killed before its first checkpoint is whole."""
    return path.name == LOCK_FILE or path.match(f"{files.CHECKPOINT}.*.new")


def _stored_training(
    folder: Path, game_name: str | None, rules: Sequence[str], seed: int | None
) -> tuple[Training, files.Arrays]:
    training, parameters = files.load(folder)
    try:
        game = find_game(training.game)
        training.rules = game.stored_rules(training.rules, training.rules_version)
    except RulesError as error:
        raise InputError(f"{folder} was trained under rules that are not installed here: {error}") from None
    is_same_game = not game_name or values.game(word("--game", game_name)) is game
    if not is_same_game or (rules and read_rules(game, assignments("--rule", rules)) != training.rules):
        raise InputError(
            f"{folder} is being trained for {game.title(training.rules)}. For other rules, use a new folder."
        )
    if seed is not None:
        training.seed = str(seed)
    return training, parameters
