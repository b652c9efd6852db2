"""The fields of the list's JSON, in format 1. docs/formats.md describes them."""

from datetime import UTC, datetime
from pathlib import Path
from typing import Literal, get_args

import msgspec

FORMAT = 1
Kind = Literal[
    "run", "study", "comparison", "diff", "tuning", "league", "final", "training", "game", "rooms", "unreadable"
]
KINDS: tuple[str, ...] = get_args(Kind)


class Item(msgspec.Struct, kw_only=True):
    """One stored thing."""

    path: str
    kind: Kind
    time: datetime
    """When a store was begun, or else when the thing was last saved."""
    game: str | None = None
    bots: list[str] = []
    matches: int | None = None
    planned_matches: int | None = None
    finished: bool | None = None
    verdict: str | None = None
    result: str
    """The outcome in a few words. `summary` gives it in full."""
    summary: str


class Listing(msgspec.Struct, kw_only=True):
    format: int = FORMAT
    folder: str
    runs: list[Item]


def moment(seconds: float) -> datetime:
    return datetime.fromtimestamp(seconds, UTC)


def saved_at(path: Path) -> datetime:
    """Return when a file was last written, or the start of 1970 if that cannot be read."""
    try:
        return moment(path.lstat().st_mtime)
    except (OSError, ValueError, OverflowError):
        return moment(0)
