"""A training's checkpoint, in format 2. docs/formats.md describes it."""

import io
import zipfile
from pathlib import Path
from typing import Any

import msgspec
import numpy as np

from arena.core.errors import InputError
from arena.core.files import write_atomically
from arena.games.rules import Rules
from arena.learning.weights import Arrays

FORMAT = 2
CHECKPOINT = "checkpoint.npz"
PLOT = "progress.svg"
EstimateWithInterval = tuple[float | None, float | None, float | None]
"""An estimate, followed by the low and high ends of its 95% confidence interval."""


class Rating(msgspec.Struct):
    """One evaluation: the bot's lead over its opponent, after `seconds` and `steps` of training."""

    seconds: float
    steps: int
    opponent: str
    """Its name, and then any options in brackets."""
    matches: int
    elo: EstimateWithInterval
    score: EstimateWithInterval


class Exploitation(msgspec.Struct):
    """What an exploiter gains over the champion when each plays the real opponent, in points per deal."""

    champion: str
    folder: str
    """The diff that measured it."""
    deals: int
    faults: int
    """The matches and the decisions with a fault are left out."""
    gain: EstimateWithInterval
    kinds: dict[str, EstimateWithInterval]


class Training(msgspec.Struct, kw_only=True):
    """The settings and progress of a training, as stored in its checkpoint."""

    format: int = FORMAT
    game: str
    rules_version: int
    rules: Rules
    all_rules: bool = False
    """If set, it learns under its game's mixture of rules, and `rules` are only those of the ratings."""
    against: str
    against_options: dict[str, Any] = {}
    time_ms: int | None = None
    sandbox: bool | None = None
    exploits: bool = False
    """If set, it learns against an imitation of its opponent, and not against itself."""
    started_from: str | None = None
    """The file of its first weights."""
    imitated: str | None = None
    """The bot whose decisions it first learned, and where they were stored."""
    seed: str
    planned_seconds: float
    seconds: float = 0.0
    schedule_start: float = 0.0
    """The learning rate falls from this second to the planned one."""
    steps: int = 0
    ratings: list[Rating] = []
    agreement: float | None = None
    """The share of some held-out decisions that its latest imitation got right."""
    exploitation: Exploitation | None = None

    @property
    def has_result(self) -> bool:
        """Whether the network has been measured as it now is."""
        if self.exploits:
            return self.exploitation is not None
        return self.format == 1 or (bool(self.ratings) and self.ratings[-1].steps == self.steps)


def load(folder: Path) -> tuple[Training, Arrays]:
    """Return a stored training, and its network's weights. Those of format 1 are for a network of another kind."""
    path = folder / CHECKPOINT
    try:
        with open(path, "rb") as file, np.lib.npyio.NpzFile(file) as stored:
            arrays = dict(stored)
        fields = msgspec.json.decode(arrays.pop("training").tobytes())
        if fields["format"] > FORMAT:
            raise InputError(
                f"{path} has format {fields['format']}, newer than this arena's. Upgrade arena to open it."
            )
        return msgspec.convert(fields, Training), arrays
    except (ValueError, KeyError, TypeError, EOFError, zipfile.BadZipFile):
        raise InputError(f"{path} is damaged. The bot beside it still plays, but its training cannot go on.") from None


def save(folder: Path, training: Training, arrays: Arrays) -> None:
    stored: dict[str, Any] = {"training": np.frombuffer(msgspec.json.encode(training), np.uint8), **arrays}
    buffer = io.BytesIO()
    np.savez(buffer, **stored)
    write_atomically(folder / CHECKPOINT, buffer.getvalue())
