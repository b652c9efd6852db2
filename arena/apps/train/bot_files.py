"""The files that make a training's folder a bot."""

import shutil
from itertools import count
from pathlib import Path

from arena.apps.train.folder import CHECKPOINT, Training
from arena.core.files import digest, draft_folder, sync_tree, write_atomically
from arena.core.resources import bundled
from arena.games.registry import find_game
from arena.games.rules import Game
from arena.learning.layouts import network_layout
from arena.learning.weights import Arrays, write_weights
from arena.referee.launch.files import LOCK_FILE

WEIGHTS = "weights.npz"
PROGRAM = "bot.py"
MANIFEST = "bot.yaml"
FORMAT_1_COPY = "format-1"
"""This subfolder keeps a training of format 1 as it was before its migration."""


def champion_weights(game: Game) -> Path | None:
    path = bundled("bots") / game.hosting.adviser / WEIGHTS
    return path if path.is_file() else None


def write_bot(folder: Path, training: Training, arrays: Arrays) -> None:
    """Write the weights, and any other file that is missing. The user may have changed those that are there.

    A program of format 1 cannot play the new weights, so it is replaced while the old ones still show that it is one.
    """
    is_of_format_1 = any(_has_copy(folder, kept, WEIGHTS) for kept in folder.glob(f"{FORMAT_1_COPY}*/"))
    for name, text in _sources(training).items():
        if is_of_format_1 or not (folder / name).exists():
            write_atomically(folder / name, text.encode())
    write_weights(folder / WEIGHTS, arrays, network_layout(find_game(training.game)))


def keep_format_1(folder: Path) -> Path:
    """Return a subfolder with a copy of a training of format 1. One from an earlier try serves if it is the same."""
    kept = folder / FORMAT_1_COPY
    tries = count(2)
    while kept.exists():
        if all(_has_copy(folder, kept, name) for name in (CHECKPOINT, WEIGHTS, PROGRAM, MANIFEST)):
            return kept
        kept = folder / f"{FORMAT_1_COPY}-copy-{next(tries)}"
    with draft_folder(folder, FORMAT_1_COPY) as draft:
        skipped = shutil.ignore_patterns(LOCK_FILE, draft.parent.name, f"{FORMAT_1_COPY}*", "__pycache__")
        shutil.copytree(folder, draft, ignore=skipped, ignore_dangling_symlinks=True, dirs_exist_ok=True)
        sync_tree(draft)
        draft.rename(kept)
    return kept


def _has_copy(folder: Path, kept: Path, name: str) -> bool:
    return digest(folder / name) == digest(kept / name)


def _sources(training: Training) -> dict[str, str]:
    """Return a copy of the champion's program if there is one, and else a plain program that searches only if asked.

    An exploiter gets the plain one, since a search takes every seat to play as the network does.
    """
    game = find_game(training.game)
    champion = None if training.exploits else champion_weights(game)
    manifest = (
        f"run: {PROGRAM}\ngames: [{game.name}]\noptions: [{'effort, language, explain' if champion else 'effort'}]\n"
    )
    if not champion:
        return {PROGRAM: Path(__file__).with_name("bot.py").read_text("utf-8"), MANIFEST: manifest}
    sources = {path.name: path.read_text("utf-8") for path in champion.parent.glob("*.py")}
    name = game.hosting.adviser
    _, program = sources.pop(f"{name}.py").split("\n", 1)
    heading = f'"""A bot from `arena train`: the program of `{name}`, with the network that is saved beside it."""'
    return sources | {PROGRAM: f"{heading}\n{program}", MANIFEST: manifest}
