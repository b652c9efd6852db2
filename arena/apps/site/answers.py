"""The answers of a contest's server, which `arena submit` reads. docs/api.md describes their fields."""

from datetime import UTC, datetime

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
    languages: dict[str, str] = {}
    checks_per_hour: int = 0

    @property
    def is_over(self) -> bool:
        return self.deadline is not None and self.deadline < datetime.now(UTC)


class EntrantStatus(msgspec.Struct):
    """Whether an entrant may submit now, and which of their versions would play the final."""

    name: str
    submitted_today: int
    closed: str | None
    versions: list[str]
    chosen: str | None
    finalist: str | None
    played_final: str | None = None
    is_final_playing: bool = False
    checks_left: int = 0

    def final_note(self, entry: str) -> str | None:
        """Say whether one of the entrant's versions plays the final, unless that goes without saying."""
        if self.played_final:
            verb, denial = ("is playing", "is not") if self.is_final_playing else ("played", "did not")
            other = "" if entry == self.played_final else f", and {entry} {denial}"
            return f"{self.played_final} {verb} the final{other}."
        if not self.chosen or self.chosen != self.finalist:
            return None
        if entry == self.chosen:
            return f"{entry} will play the final, because it is the chosen version."
        return f"{entry} will not play the final, because {self.chosen} is the chosen version."


class Receipt(msgspec.Struct):
    """A submission or a check, as its entrant sees it."""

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
    provisional: bool = False
    seconds_left: int | None = None
    final_note: str | None = None
