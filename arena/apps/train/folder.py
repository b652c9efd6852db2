"""A training's folder, which is a folder bot and also holds the checkpoint (format 1) to resume from."""

import io
import zipfile
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import msgspec
import numpy as np
from numpy.typing import NDArray

from arena.core.errors import InputError
from arena.core.files import write_atomically
from arena.games.rules import Rules

FORMAT = 1
CHECKPOINT = "checkpoint.npz"
WEIGHTS = "weights.npz"
PLOT = "progress.svg"
Arrays = Mapping[str, NDArray[Any]]
EstimateWithInterval = tuple[float | None, float | None, float | None]
"""An estimate, followed by the low and high ends of its 95% confidence interval."""


class Rating(msgspec.Struct):
    """One evaluation: the bot's lead over its opponent, after `seconds` and `steps` of training."""

    seconds: float
    steps: int
    opponent: str
    matches: int
    elo: EstimateWithInterval
    score: EstimateWithInterval


class Training(msgspec.Struct, kw_only=True):
    """The settings and progress of a training, as stored in its checkpoint."""

    format: int = FORMAT
    game: str
    rules_version: int
    rules: Rules
    against: str
    seed: str
    planned_seconds: float
    seconds: float = 0.0
    steps: int = 0
    ratings: list[Rating] = []


def load(folder: Path) -> tuple[Training, Arrays]:
    """Return a stored training, and its network's parameters."""
    path = folder / CHECKPOINT
    try:
        with np.load(path) as stored:
            arrays = dict(stored)
        fields = msgspec.json.decode(arrays.pop("training").tobytes())
        if fields["format"] > FORMAT:
            raise InputError(
                f"{path} has format {fields['format']}, newer than this arena's. Upgrade arena to open it."
            )
        return msgspec.convert(fields, Training), arrays
    except (ValueError, KeyError, TypeError, EOFError, zipfile.BadZipFile):
        raise InputError(f"{path} is damaged. The bot beside it still plays, but its training cannot go on.") from None


def save(folder: Path, training: Training, parameters: Arrays, layers: Arrays) -> None:
    """Write the checkpoint and the bot. A bot.py or bot.yaml that the user may have changed is left alone."""
    metadata = np.frombuffer(msgspec.json.encode(training), np.uint8)
    write_atomically(folder / CHECKPOINT, _npz_bytes({"training": metadata, **parameters}))
    write_atomically(folder / WEIGHTS, _npz_bytes(layers))
    manifest = f"run: bot.py\ngames: [{training.game}]\n".encode()
    for name, content in (("bot.py", Path(__file__).with_name("bot.py").read_bytes()), ("bot.yaml", manifest)):
        if not (folder / name).exists():
            write_atomically(folder / name, content)


def _npz_bytes(arrays: Any) -> bytes:
    buffer = io.BytesIO()
    np.savez(buffer, **arrays)
    return buffer.getvalue()
