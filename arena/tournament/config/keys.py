"""The keys of a config and of a bot.yaml, as types from which their JSON Schemas are generated.

The readers take their keys and limits from here. They are more lenient than these types, and report line numbers.
"""

from typing import Annotated, Any, Literal

import msgspec
from msgspec import UNSET, Meta, UnsetType

from arena.core.protocol import Count, in_schema
from arena.tournament.tuning.state import OPTIMISERS

MAX_BOTS = 100
MAX_NAME_CHARS = 100
MAX_PARAMETERS = 30
MAX_CHOICES = 20
MAX_OPPONENTS = 10
MAX_CELLS = 1000
MAX_RULE_SETS = 100
RANGES = {
    "matches": range(1, 100_000_001),
    "seed": range(1 << 256),
    "workers": range(1, 1025),
    "time_ms": range(1, 86_400_001),
    "bank_ms": range(86_400_001),
    "start_ms": range(1, 86_400_001),
    "in_flight": range(1, 10_001),
    "memory_mb": range(1, (1 << 24) + 1),
    "log_mb": range(1, 257),
}
SCHEDULES = ("round-robin", "gauntlet")


def within(allowed: range) -> Meta:
    return Meta(ge=allowed[0], le=allowed[-1])


Words = str | list[str]
Name = Annotated[str, Meta(max_length=MAX_NAME_CHARS)]
Rate = Annotated[float, Meta(gt=0, lt=0.5)]


class _Section(msgspec.Struct, forbid_unknown_fields=True):
    pass


class Manifest(_Section):
    """A folder bot has this bot.yaml. Its commands are never given to a shell."""

    run: Words
    name: Name | UnsetType = UNSET
    games: Words | UnsetType = UNSET
    build: Words | UnsetType = UNSET
    requirements: Words | UnsetType = UNSET
    options: Words | UnsetType = UNSET
    version: int | str | UnsetType = UNSET


class BotEntry(_Section):
    """A bot needs either `use` or `run`."""

    name: Name | UnsetType = UNSET
    use: str | UnsetType = UNSET
    run: Words | UnsetType = UNSET
    files: Words | UnsetType = UNSET
    options: dict[str, Any] | UnsetType = UNSET
    time_ms: Annotated[int, within(RANGES["time_ms"])] | UnsetType = UNSET
    bank_ms: Annotated[int, within(RANGES["bank_ms"])] | UnsetType = UNSET


Opponents = str | Annotated[list[str | BotEntry], Meta(max_length=MAX_OPPONENTS)]


class StopEntry(_Section):
    """A sequential test of the first bot against the second may stop the run."""

    bounds: tuple[float, float] | UnsetType = UNSET
    alpha: Rate | UnsetType = UNSET
    beta: Rate | UnsetType = UNSET
    branch: bool | Literal["auto"] | UnsetType = UNSET


class _Play(_Section, kw_only=True):
    name: str | UnsetType = UNSET
    game: str
    rules: dict[str, Any] | UnsetType = UNSET
    sandbox: bool | UnsetType = UNSET
    matches: Annotated[int, within(RANGES["matches"])] | UnsetType = UNSET
    seed: Count | UnsetType = UNSET
    workers: Annotated[int, within(RANGES["workers"])] | Literal["auto"] | UnsetType = UNSET
    time_ms: Annotated[int, within(RANGES["time_ms"])] | UnsetType = UNSET
    bank_ms: Annotated[int, within(RANGES["bank_ms"])] | UnsetType = UNSET
    start_ms: Annotated[int, within(RANGES["start_ms"])] | UnsetType = UNSET
    in_flight: Annotated[int, within(RANGES["in_flight"])] | UnsetType = UNSET
    memory_mb: Annotated[int, within(RANGES["memory_mb"])] | UnsetType = UNSET
    log_mb: Annotated[int, within(RANGES["log_mb"])] | UnsetType = UNSET


class Config(_Play, kw_only=True):
    """A config describes a run. The arena also forgives letter case and numbers such as 10,000."""

    bots: Annotated[list[str | BotEntry], Meta(min_length=2, max_length=MAX_BOTS)]
    schedule: Annotated[str, in_schema(enum=list(SCHEDULES))] | UnsetType = UNSET
    duplicate: bool | UnsetType = UNSET
    skip_broken: bool | UnsetType = UNSET
    luck: bool | UnsetType = UNSET
    stop: bool | StopEntry | UnsetType = UNSET
    vary: dict[str, list[Any] | dict[str, Any]] | UnsetType = UNSET
    against: Opponents | UnsetType = UNSET


class RangeEntry(_Section):
    """A range may also be written as LOW:HIGH."""

    low: float
    high: float
    type: Literal["real", "integer"] | UnsetType = UNSET


class TuningConfig(_Play, kw_only=True):
    """A tuning's config names one bot, whose options are the starting values. A list under `params` holds choices."""

    bot: str | BotEntry
    params: Annotated[dict[str, str | list[Any] | RangeEntry], Meta(min_length=1, max_length=MAX_PARAMETERS)]
    against: Opponents | UnsetType = UNSET
    optimiser: Annotated[str, in_schema(enum=list(OPTIMISERS))] | UnsetType = UNSET
    branch: bool | Literal["auto"] | UnsetType = UNSET
