"""A run's settings, with every default, path and seed resolved. The store keeps them as JSON."""

import hashlib
from typing import Literal

import msgspec

from arena.games.registry import find_game
from arena.games.rules import Rules
from arena.referee.branching.findings import BranchPlan
from arena.referee.setup import Bot, Limits, Setup
from arena.tournament.schedule.seatings import BlockShape
from arena.tournament.tuning.state import Tuning

MAX_RATED = 1000
"""The most versions that a league has in play, and that its standings rate. The work grows with their cube."""


def bundled_fingerprint(name: str, version: str) -> str:
    """Return the fingerprint of one version of a bundled bot, which does not depend on its files."""
    return hashlib.sha256(f"bundled/{name}/{version}".encode()).hexdigest()


class Stop(msgspec.Struct, frozen=True):
    """A sequential test of the first bot against the second. The bounds are in the unit that the game ranks by."""

    low: float
    high: float
    alpha: float = 0.05
    """The type I error rate: the probability of "better" when the true gap is `low`."""
    beta: float = 0.05
    """The type II error rate: the probability of "not better" when the true gap is `high`."""
    branch: Literal["never", "where it pays", "always"] = "never"


class MethodChoice(msgspec.Struct, frozen=True):
    """A probe's choice between branches and whole matches for comparing two bots."""

    decisions: int
    """The number of decisions that the probe took."""
    whole_because: str = ""
    """The reason for playing whole matches. It is empty if the bots are branched."""
    duplicate: bool = True
    """The `Settings.duplicate` that a branched run goes back to if it must start over with whole matches."""
    luck: bool = False
    """Likewise its `Settings.luck`."""
    asks_every_move: bool = False
    """Whether a common opponent has shown that its moves cannot be shared."""


class Entry(msgspec.Struct, frozen=True, omit_defaults=True):
    """One version of a bot in a league. All versions of a bot share their `family` name."""

    family: str
    version: int
    anchor: bool = False
    retired: bool = False
    suspended: str | None = None
    """Why the entry no longer starts, and so gets no matches."""
    outgrown: bool = False
    """Whether it was retired by the limit on versions rather than by the organiser, so its entrant may still use it."""
    placement_seconds: int | None = None
    """While its placement is unfinished, an estimate of the CPU time that this still needs."""
    start_ms: int = 0
    """The time that it took to start in its placement."""
    upload: str = ""
    """The id of the upload that last brought it into play, if that came to a contest's server."""

    @property
    def is_provisional(self) -> bool:
        return self.placement_seconds is not None and self.in_play

    @property
    def is_barred(self) -> bool:
        return self.retired and not self.outgrown

    @property
    def in_play(self) -> bool:
        return not (self.retired or self.suspended)


class League(msgspec.Struct, frozen=True):
    entries: tuple[Entry, ...]
    """One entry for each of the settings' bots. The first fixes the scale of the ratings."""
    precision: float
    """The half-width of the 95% interval that a newcomer plays to reach, within `Settings.matches` matches."""
    max_mb: int
    dealt: int | None = None
    """The high-water mark of the block numbers issued, whether stored or not. It is None in store format 1."""
    packages: tuple[str, ...] = ()
    """The Python packages that an entry's `requirements` may install."""
    deadline: float | None = None
    """The time after which the server takes no submission, in seconds since 1970."""
    per_day: int = 20
    """The most submissions that the server takes from an entrant in any 24 hours."""
    versions: int | None = None
    """The most versions of one name that are in play or suspended. None sets no limit."""
    marks: tuple[tuple[float, int], ...] = ()
    """Pairs of a time and the number of the block that was next at that time."""


class LeftOut(msgspec.Struct, frozen=True):
    """A bot that could not be built or started, and that the run went on without."""

    bot: str
    reason: str


class Settings(msgspec.Struct, frozen=True):
    name: str
    game: str
    rules: Rules
    bots: tuple[Bot, ...]
    seed: int
    schedule: Literal["round-robin", "gauntlet"] = "round-robin"
    matches: int = 1000
    duplicate: bool = True
    workers: int | None = None
    """The number of workers, or None for one on each core."""
    limits: Limits = Limits()
    luck: bool = False
    stop: Stop | None = None
    choice: MethodChoice | None = None
    branching: BranchPlan | None = None
    """A run that is branched has two bots, and one match in each block."""
    until_enough: bool = False
    """Whether a diff ends by its own stopping rule, with `matches` only as its budget."""
    tuning: Tuning | None = None
    league: League | None = None
    final: bool = False
    """Whether this is a league's final, which keeps its seed secret and its bots apart, as the league does."""
    unpublished: bool = False
    """Whether this final is hidden from entrants, because it was a trial or has been withdrawn."""
    skip_broken: bool = False
    left_out: tuple[LeftOut, ...] = ()
    edited: tuple[int, ...] = ()
    """The places of the bots whose files changed while they played."""
    stored_in: str = ""
    """The absolute folder in which the run began. Its bots are found by it if the project is moved."""
    worst_deals: bool = False
    """Whether the store keeps each side's worst deal. All new ones do."""
    against: int = 0
    """The number of common opponents. They follow the two bots that are compared, which then never meet."""

    @property
    def setup(self) -> Setup:
        return Setup(self.game, self.rules, self.bots, self.limits)

    @property
    def shape(self) -> BlockShape:
        sides = find_game(self.game).sides(self.rules)
        count = len(set(sides))
        table_size = count if self.league else min(count, len(self.bots) - self.against)
        return BlockShape(len(sides), count, table_size, self.duplicate, is_paired=self.against > 0)

    @property
    def rated_bots(self) -> list[int]:
        """The places of the bots that a report covers. A very large league leaves out its oldest retired versions."""
        entries = self.league.entries if self.league else ()
        retired = [bot for bot, entry in enumerate(entries) if entry.retired and not entry.anchor]
        archived = set(retired[: max(len(entries) - MAX_RATED, 0)])
        return [bot for bot in range(len(self.bots)) if bot not in archived]

    @property
    def opponents(self) -> range:
        """The places of the common opponents."""
        return range(len(self.bots) - self.against, len(self.bots))

    @property
    def shares_opponents(self) -> bool:
        """Whether a common opponent is asked only once while the two bots choose alike."""
        is_ruled_out = self.branching or (self.choice and self.choice.asks_every_move)
        return bool(self.against and self.stop and self.stop.branch != "never" and not is_ruled_out)

    @property
    def has_bank(self) -> bool:
        return any(map(self.setup.bank_ms_of, range(len(self.bots))))

    @property
    def is_diff(self) -> bool:
        return self.branching is not None and self.branching.every_move

    @property
    def blocks(self) -> int:
        return self.shape.blocks_for(self.matches)

    @property
    def names(self) -> list[str]:
        return [bot.name for bot in self.bots]
