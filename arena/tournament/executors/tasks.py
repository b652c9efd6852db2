"""A worker is given one of these tasks at a time, and sends back an outcome."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from arena.core.errors import BotError
from arena.core.records import Record
from arena.referee.branching.alternatives import Alternative
from arena.referee.branching.candidates import Field, Scored
from arena.referee.branching.findings import BranchPlan
from arena.referee.branching.probe import Probed
from arena.referee.check.checklist import Checklist
from arena.referee.conduct import Conduct, Discipline
from arena.referee.failures import Failure
from arena.referee.replies import Answers
from arena.referee.setup import Setup
from arena.tournament.schedule.seatings import Rota, Table
from arena.tournament.store.rows import BlockRows

BOTS_TRIED_AT_ONCE = 4
BUILT = "the bot is built"
"""A worker logs this in the middle of a check."""


class Briefing(NamedTuple):
    """A briefing holds what a worker is told once, before its first task."""

    setup: Setup
    secrets: Sequence[str] = ()
    """No confined bot may see these paths."""
    core: int | None = None
    """The worker and its bots keep to this core while they play."""
    forks: bool = True
    """A template pays only where many processes are started."""


class Trial(NamedTuple):
    """A trial builds these bots, and starts each once."""

    bots: Sequence[int]


class Tried(NamedTuple):
    """A trial's result says which optional bots are absent, and why. Any other that cannot start is an error."""

    absent: dict[int, BotError]


class Batch(NamedTuple):
    """A batch plays these blocks of one table."""

    table: Table
    blocks: Sequence[int]
    rota: Rota
    seed: int
    luck: bool
    discipline: Discipline
    """The discipline covers the table's bots in the run so far. A disqualification calls the batch off."""
    isolated: bool = False
    """No process lives through two seatings of such a batch, and it is never dealt again if its worker dies."""
    branching: BranchPlan | None = None
    worst_deals: bool = False
    deck_seed: int | None = None
    """If this is given, the cards follow from it, and only the keys of the matches from `seed`."""


@dataclass
class Played:
    """The result of a batch holds its blocks, and figures that cover this batch alone."""

    batch: Batch
    conduct: dict[int, Conduct]
    thinking: dict[int, float]
    """Each bot thought for this many seconds."""
    blocks: list[BlockRows] = field(default_factory=list)
    disqualified: frozenset[int] = frozenset()
    decisions: int = 0
    seconds: float = 0.0
    """The play took this long, without the start of processes."""
    core_wait: float = 0.0
    """The bots waited this many seconds for a core."""
    starting: float = 0.0
    """An isolated batch spent this many seconds on starting and ending processes."""
    running: tuple[int, ...] = ()
    """The worker has processes of these bots afterwards."""

    @classmethod
    def nothing_of(cls, batch: Batch) -> "Played":
        return cls(batch, dict.fromkeys(batch.table, Conduct()), dict.fromkeys(batch.table, 0.0))


class Query(NamedTuple):
    """A query puts ready-made requests to a bot, outside any batch."""

    bot: int
    requests: Sequence[str]
    ticket: int = 0
    """The result carries the ticket back, so that the caller can tell which query it answers."""
    seat: int = 0
    """Each seat has its own process."""


class Answered(NamedTuple):
    ticket: int
    answers: Answers


class Check(NamedTuple):
    """A check tries one bot under the rules of each of these setups."""

    forms: Sequence[Setup]


class Probe(NamedTuple):
    """A probe finds out whether the bots at these tables may be branched. Its other arguments are a `Prober`'s."""

    tables: Sequence[Sequence[int]]
    seed: int
    parting_below: float | None


class Audition(NamedTuple):
    """An audition tries a field of candidates on some blocks, each with its table. Some bots get new `options`."""

    field: Field
    tables: Mapping[int, Sequence[int]]
    seed: int
    options: Mapping[int, dict[str, Any]]


class PlayOut(NamedTuple):
    """The `player` plays out some alternatives to the moves of these matches, each in the order of play."""

    player: int
    matches: Sequence[tuple[Record, Sequence[Alternative]]]
    seed: int
    ticket: int


class PlayedOut(NamedTuple):
    ticket: int
    gains: list[float | Failure]


Task = Trial | Batch | Query | Check | Probe | Audition | PlayOut


class Outcome(NamedTuple):
    result: Tried | Played | Answered | Checklist | Probed | Scored | PlayedOut | None
    logs: dict[int, bytes]
    """Each bot has written this to its log since the last outcome."""


def absent_in(outcomes: Iterable[Outcome]) -> dict[int, BotError]:
    """Return the optional bots that could not start in these trials, each with its error."""
    tried = (outcome.result for outcome in outcomes if isinstance(outcome.result, Tried))
    return dict(sorted({bot: error for result in tried for bot, error in result.absent.items()}.items()))


def trials(bots: Sequence[int], workers: int = 1) -> list[Trial]:
    """Share out the trial of these bots. A worker starts those of one trial side by side."""
    size = max(min(len(bots) // workers, BOTS_TRIED_AT_ONCE), 1)
    return [Trial(bots[start : start + size]) for start in range(0, len(bots), size)]
