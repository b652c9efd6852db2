"""The fields of a report's JSON, in format 1. docs/formats.md describes them."""

from typing import Any, Literal

import msgspec

from arena.games.rules import Rules
from arena.tournament.settings import LeftOut
from arena.tournament.stats.intervals import Estimate
from arena.tournament.stats.schedule import Evenness
from arena.tournament.tuning.state import Value

FORMAT = 1
FigureName = Literal["elo", "score", "adjusted_score"]


class Measured(msgspec.Struct):
    """A share or a mean, with its 95% interval and the number of cases that it rests on."""

    value: float | None
    low: float | None
    high: float | None
    cases: int


class Contrast(msgspec.Struct):
    """A measure of style in which one bot is significantly higher than another."""

    measure: str
    bot: str
    value: float
    other: str
    other_value: float


class BotResult(msgspec.Struct, kw_only=True):
    name: str
    matches: int
    wins: int
    draws: int
    losses: int
    faults: int
    disqualified: bool
    elo: float | None
    elo_low: float | None
    elo_high: float | None
    score: float | None
    score_low: float | None
    score_high: float | None
    provisional: bool
    adjusted_score: float | None
    adjusted_score_low: float | None
    adjusted_score_high: float | None
    pool: int | None
    decisions: int
    think_ms: float | None
    slowest_ms: float | None
    fault_kinds: dict[str, int]
    figures: dict[str, float | None]
    fingerprint: str
    anchor: bool
    retired: bool
    suspended: str | None = None
    placing: bool = False
    """Whether it is a league's entry whose placement goes on, so that its place is provisional."""
    options: dict[str, Any] = {}
    time_ms: int | None = None
    """This is its time for a move, which may differ from the run's."""
    bank_ms: int = 0
    opponent: bool = False
    """Whether it is a common opponent in a comparison, and so is not rated."""
    commit: str | None = None
    """This is the full hash, if the bot is a git revision."""
    place_low: int | None = None
    """At 95% confidence, every bot's true place lies between its `place_low` and its `place_high`."""
    place_high: int | None = None
    style: dict[str, Measured] = {}
    stats: dict[str, Measured] = {}
    """These are the means of the numbers that it gave with its moves."""

    def estimate(self, figure: FigureName) -> Estimate:
        return Estimate(*(getattr(self, figure + ending) for ending in ("", "_low", "_high")))

    def share_of_clock(self, milliseconds: float | None) -> float | None:
        return milliseconds / self.time_ms if milliseconds is not None and self.time_ms else None

    @property
    def benched(self) -> str:
        """This is "retired" or "suspended" for such an entry of a league, and otherwise empty."""
        return "retired" if self.retired else "suspended" if self.suspended else ""


class Meeting(msgspec.Struct):
    """The results of two bots against each other. `bot` is the higher placed, or `opponent` a common one."""

    bot: str
    opponent: str
    matches: int
    share: float | None
    share_low: float | None
    share_high: float | None
    score_gap: float | None
    score_gap_low: float | None
    score_gap_high: float | None
    luckless_gap: float | None
    luckless_gap_low: float | None
    luckless_gap_high: float | None
    predicted_share: float | None = None
    """The share that the two bots' Elo predicts."""
    surprising: bool = False
    """Whether the share differs significantly from that, when all pairs are tested together."""


class Gap(msgspec.Struct):
    """The gap between two neighbours in the ranking, from all matches, in the figure that `gaps_in` names."""

    bot: str
    next: str
    gap: float | None
    gap_low: float | None
    gap_high: float | None
    real: bool
    """Whether the lead is significant when all pairs of bots are tested together."""


class Place(msgspec.Struct):
    """A bot's place in a final, which is the best rank in its confidence interval."""

    bot: str
    place: int
    tied: bool


class FaultShown(msgspec.Struct):
    bot: str
    match: int
    seat: int
    kind: str
    deal: int
    move: int
    detail: str
    request: str
    reply: str
    exit_status: int | None
    stderr: str
    command: str


class GapAgainst(msgspec.Struct):
    """The gap between the two bots of a comparison, in their matches against one common opponent."""

    opponent: str
    matches: int
    gap: float | None
    gap_low: float | None
    gap_high: float | None


class Test(msgspec.Struct):
    """A sequential test of `bot` against `opponent`. Its bounds and gap are in the figure that `gaps_in` names."""

    bot: str
    opponent: str
    bounds: tuple[float, float]
    alpha: float
    beta: float
    llr: float
    llr_bounds: tuple[float, float]
    gap: float | None
    gap_low: float | None
    gap_high: float | None
    method: str = "whole matches"
    """The gap was measured on `whole matches`, on `branches`, or on whole matches with `shared opponents`."""
    whole_because: str | None = None
    tried: int | None = None
    """The number of deals in which the other bot was put in a side's place."""
    parted: int | None = None
    """The number of those in which it chose differently."""
    against: list[GapAgainst] = []


class Tuned(msgspec.Struct):
    """One tuned parameter. Its `start` is None if the bot's own default was left in place."""

    name: str
    kind: str
    low: float | None
    high: float | None
    choices: list[Value] | None
    start: Value
    best: Value
    path: list[Value]
    """The best guess before each round, and then the final one."""


class SearchSummary(msgspec.Struct):
    optimiser: str
    method: str
    against: list[str]
    rounds: int
    planned_rounds: int
    matches: int
    faulted: int
    """The number of candidates that had no result, as a bot faulted."""
    parameters: list[Tuned]


class Report(msgspec.Struct, kw_only=True):
    format: int = FORMAT
    game: str
    matches: int
    decisions: int
    bots: list[BotResult]
    name: str
    rules: Rules
    seed: str | None
    """None for a league, which keeps its seed secret."""
    league: bool
    reference: str | None
    """The bot that fixes the scale of a league, or of a gauntlet's adjusted scores."""
    folder: str
    finished: bool
    blocks: int
    stored_matches: int
    planned_matches: int
    summary: str
    schedule: Evenness
    gaps_in: FigureName
    gaps: list[Gap]
    head_to_head: list[Meeting]
    first_faults: list[FaultShown]
    independent_matches: int | None
    independent_matches_luckless: int | None
    left_out: list[LeftOut] = []
    edited: list[str] = []
    """The bots whose files changed during the run."""
    time_ms: int | None = None
    archived: int = 0
    """The number of old retired versions that a very large league leaves out, with their matches."""
    cycles: list[list[str]] = []
    """In each, every bot significantly beats the next, and the last beats the first."""
    style_matches: int = 0
    """The size of the sample behind the bots' `style` and `stats`."""
    contrasts: list[Contrast] = []
    places: list[Place] | msgspec.UnsetType = msgspec.UNSET
    submitted: str | msgspec.UnsetType = msgspec.UNSET
    verdict: str | msgspec.UnsetType = msgspec.UNSET
    test: Test | msgspec.UnsetType = msgspec.UNSET
    best: dict[str, Value] | msgspec.UnsetType = msgspec.UNSET
    search: SearchSummary | msgspec.UnsetType = msgspec.UNSET
