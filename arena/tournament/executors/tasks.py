"""The tasks that a worker can be given, and the outcomes that it sends back."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import repeat
from typing import Any, NamedTuple

from arena.core.errors import BotError
from arena.core.records import Record
from arena.referee.branching.alternatives import Alternative
from arena.referee.branching.candidates import CandidateScores, CandidateSet
from arena.referee.branching.findings import BranchPlan
from arena.referee.branching.probe import ProbeResult
from arena.referee.check.checklist import Checklist
from arena.referee.conduct import FaultCount, FaultLedger
from arena.referee.failures import Failure
from arena.referee.replies import Answers
from arena.referee.setup import Setup
from arena.tournament.schedule.seatings import Rota, Table
from arena.tournament.store.rows import BlockRows

BOTS_TRIED_AT_ONCE = 4
BUILT = "the bot is built"
"""The message that a worker logs in the middle of a check."""


class WorkerConfig(NamedTuple):
    """What a worker is told once, before its first task."""

    setup: Setup
    secrets: Sequence[str] = ()
    """The paths that no confined bot may see."""
    core: int | None = None
    """The core that the worker and its bots are pinned to while they play."""
    forks: bool = True
    """Whether to fork Python bots from a template, which pays only where many processes are started."""
    takes_turns: bool = False
    """Whether the worker asks for a `Turn` before it lets a bot think."""


class TurnRequest(NamedTuple):
    """A worker's message, in the middle of a task, that it has paused until its next turn."""


class Turn(NamedTuple):
    """The permission to play on a `core`, if workers are pinned, until the first move that ends after `seconds`."""

    core: int | None
    seconds: float


class StartupTask(NamedTuple):
    """The task of building these bots and starting each once."""

    bots: Sequence[int]


class StartupResult(NamedTuple):
    """The optional bots that could not start, each with its error. For any other bot, the error is raised."""

    absent: dict[int, BotError]


class Batch(NamedTuple):
    """The task of playing these blocks of one table."""

    table: Table
    blocks: Sequence[int]
    rota: Rota
    seed: int
    luck: bool
    discipline: FaultLedger
    """The faults of the table's bots in the run so far. A disqualification cancels the batch."""
    isolated: bool = False
    """If true, no process lives through two seatings, and the batch is never dealt again if its worker dies."""
    branching: BranchPlan | None = None
    worst_deals: bool = False
    deck_seed: int | None = None
    """If given, the cards are derived from this, and only the keys of the matches from `seed`."""
    shares_opponent: bool = False
    """Whether bot 1's matches are twins of bot 0's."""
    tables: Sequence[Table] = ()
    """If given, each block has a table of its own, and `table` holds all their bots."""

    @property
    def table_of(self) -> dict[int, Table]:
        """The table of each block."""
        return dict(zip(self.blocks, self.tables or repeat(self.table), strict=False))


@dataclass
class BatchResult:
    """The result of a batch: its blocks, and figures that cover this batch alone."""

    batch: Batch
    conduct: dict[int, FaultCount]
    thinking: dict[int, float]
    """Each bot's thinking time in seconds."""
    blocks: list[BlockRows] = field(default_factory=list)
    disqualified: frozenset[int] = frozenset()
    decisions: int = 0
    seconds: float = 0.0
    """The duration of the play, without the start of processes."""
    core_wait: float = 0.0
    """The seconds that the bots waited for a core."""
    starting: float = 0.0
    """The seconds that an isolated batch spent on starting and ending processes."""
    running: tuple[int, ...] = ()
    """The bots that the worker has processes of afterwards."""

    @classmethod
    def empty_for(cls, batch: Batch) -> "BatchResult":
        return cls(batch, dict.fromkeys(batch.table, FaultCount()), dict.fromkeys(batch.table, 0.0))


class Query(NamedTuple):
    """The task of sending ready-made requests to a bot, outside any batch."""

    bot: int
    requests: Sequence[str]
    ticket: int = 0
    """An id that the result carries back, so that the caller can tell which query it answers."""
    seat: int = 0
    """Each seat has its own process."""


class QueryResult(NamedTuple):
    ticket: int
    answers: Answers


class Check(NamedTuple):
    """The task of checking one bot under the rules of each of these setups."""

    forms: Sequence[Setup]


class Probe(NamedTuple):
    """The task of finding out whether the bots at these tables can be branched. See `Prober` for the fields."""

    tables: Sequence[Sequence[int]]
    seed: int
    parting_below: float | None


class ScoreCandidates(NamedTuple):
    """The task of scoring candidates on some blocks, each with its table. Some bots get new `options` first."""

    field: CandidateSet
    tables: Mapping[int, Sequence[int]]
    seed: int
    options: Mapping[int, dict[str, Any]]


class PlayOut(NamedTuple):
    """The task of having `player` play out alternatives to the moves of these matches, each in the order of play."""

    player: int
    matches: Sequence[tuple[Record, Sequence[Alternative]]]
    seed: int
    ticket: int


class PlayOutResult(NamedTuple):
    ticket: int
    gains: list[float | Failure]


Task = StartupTask | Batch | Query | Check | Probe | ScoreCandidates | PlayOut


class Outcome(NamedTuple):
    result: StartupResult | BatchResult | QueryResult | Checklist | ProbeResult | CandidateScores | PlayOutResult | None
    logs: dict[int, bytes]
    """What each bot has written to its log since the last outcome."""


def absent_in(outcomes: Iterable[Outcome]) -> dict[int, BotError]:
    """Return the optional bots that could not start in these trials, each with its error."""
    tried = (outcome.result for outcome in outcomes if isinstance(outcome.result, StartupResult))
    errors = {bot: error for result in tried for bot, error in result.absent.items()}
    return dict(sorted(errors.items()))


def trials(bots: Sequence[int], workers: int = 1) -> list[StartupTask]:
    """Split these bots into startup tasks for the workers. A worker starts the bots of one task in parallel."""
    size = max(min(len(bots) // workers, BOTS_TRIED_AT_ONCE), 1)
    return [StartupTask(bots[start : start + size]) for start in range(0, len(bots), size)]
