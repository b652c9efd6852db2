"""A run's settings have every default, path and seed resolved. The store keeps them as JSON."""

from typing import Literal

import msgspec

from arena.games.registry import find_game
from arena.games.rules import Rules
from arena.referee.branching.findings import BranchPlan
from arena.referee.setup import Bot, Limits, Setup
from arena.tournament.schedule.seatings import BlockShape
from arena.tournament.tuning.state import Tuning


class Stop(msgspec.Struct, frozen=True):
    """A stop is a sequential test of the first bot against the second, with bounds in the game's ranking figure."""

    low: float
    high: float
    alpha: float = 0.05
    """The test says "better" with this chance when the true gap is `low`."""
    beta: float = 0.05
    """The test says "not better" with this chance when the true gap is `high`."""
    branch: Literal["never", "where it pays", "always"] = "never"


class MethodChoice(msgspec.Struct, frozen=True):
    """A probe of this many decisions chose how two bots are compared. `whole_because` is empty if they are branched."""

    decisions: int
    whole_because: str = ""
    duplicate: bool = True
    luck: bool = False
    """A branched run goes back to this `duplicate` and this `luck` if it must start over with whole matches."""


class Entry(msgspec.Struct, frozen=True):
    """An entry is one version of a bot in a league. All versions of a bot share their `family` name."""

    family: str
    version: int
    anchor: bool = False
    retired: bool = False
    suspended: str | None = None
    """An entry that no longer starts gets no matches, for this reason."""
    outgrown: bool = False
    """It was retired by the limit on versions, and not by the organiser, so its entrant may still use it."""

    @property
    def is_barred(self) -> bool:
        return self.retired and not self.outgrown

    @property
    def in_play(self) -> bool:
        return not (self.retired or self.suspended)


class League(msgspec.Struct, frozen=True):
    entries: tuple[Entry, ...]
    """Each of the settings' bots has one entry. The first fixes the scale of the ratings."""
    precision: float
    """A newcomer plays until its 95% interval is about this much either way, or for `Settings.matches` matches."""
    max_mb: int
    dealt: int | None = None
    """Any block below this number may have been played, even if it is not stored. Store 1 kept no such mark."""
    packages: tuple[str, ...] = ()
    """An entry's `requirements` may install these Python packages."""
    deadline: float | None = None
    """The server takes no submission after this time, in seconds since 1970."""
    per_day: int = 20
    """The server takes this many submissions from an entrant in any 24 hours."""
    versions: int | None = None
    """At most this many versions of a name are in play. None sets no limit."""
    marks: tuple[tuple[float, int], ...] = ()
    """Each mark is a time, and the number of the block that was next at that time."""


class LeftOut(msgspec.Struct, frozen=True):
    """A run went on without this bot, which could not be built or started."""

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
    """The run uses this many workers, or one for each core if this is None."""
    limits: Limits = Limits()
    luck: bool = False
    stop: Stop | None = None
    choice: MethodChoice | None = None
    branching: BranchPlan | None = None
    """A run that is branched has two bots, and one match in each block."""
    until_enough: bool = False
    """Such a diff ends once it has seen enough, and `matches` is only its budget."""
    tuning: Tuning | None = None
    league: League | None = None
    final: bool = False
    """A league's final keeps its seed secret, and its bots apart, as the league does."""
    unpublished: bool = False
    """Entrants never see such a final: it was a trial, or has been withdrawn."""
    skip_broken: bool = False
    left_out: tuple[LeftOut, ...] = ()
    edited: tuple[int, ...] = ()
    """The files of the bots at these places changed while they played."""
    stored_in: str = ""
    """The run began in this absolute folder. Its bots are found by it if the project is moved."""
    worst_deals: bool = False
    """The store keeps each side's worst deal. All new ones do."""

    @property
    def setup(self) -> Setup:
        return Setup(self.game, self.rules, self.bots, self.limits)

    @property
    def shape(self) -> BlockShape:
        sides = find_game(self.game).sides(self.rules)
        count = len(set(sides))
        return BlockShape(len(sides), count, count if self.league else min(count, len(self.bots)), self.duplicate)

    @property
    def is_diff(self) -> bool:
        return self.branching is not None and self.branching.every_move

    @property
    def blocks(self) -> int:
        return self.shape.blocks_for(self.matches)

    @property
    def names(self) -> list[str]:
        return [bot.name for bot in self.bots]
