"""The answers of a contest's server, which `arena submit` reads. docs/api.md describes their fields."""

from datetime import datetime

import msgspec

from arena.games.rules import Rules
from arena.league.registry import TicketState

FORMAT = 1


class ContestTerms(msgspec.Struct, kw_only=True):
    format: int = FORMAT
    name: str
    game: str
    rules: Rules
    time_ms: int
    memory_mb: int
    max_mb: int
    packages: tuple[str, ...]
    deadline: datetime | None
    per_day: int
    versions: int | None
    has_final: bool


class EntrantStatus(msgspec.Struct):
    """Whether an entrant may submit now, and which of their versions would play the final."""

    name: str
    submitted_today: int
    closed: str | None
    versions: list[str]
    chosen: str | None
    finalist: str | None


class Receipt(msgspec.Struct):
    """A submission as its entrant sees it."""

    id: int
    file: str
    received: datetime
    state: TicketState
    done: bool
    ahead: int | None
    entry: str | None
    place: str | None
    message: str
    has_log: bool
