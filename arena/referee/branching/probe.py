"""Play a few matches to find out whether bots can be branched, and how often two of them diverge."""

from collections.abc import Sequence

import msgspec

from arena.referee.branching.audit import audit
from arena.referee.branching.findings import BranchPlan, Obstacles
from arena.referee.branching.gains import branch_out, obstacles_in
from arena.referee.branching.lines import BranchContext, lines_of
from arena.referee.live_match import LiveMatch
from arena.referee.pool import BotPool, Slot
from arena.referee.referee import Referee
from arena.referee.setup import Seating, Setup

ENOUGH_DIVERGENCES = 12
MIN_DEALS_TRIED = 24
MAX_DEALS_TRIED = 300
MATCHES_AT_ONCE = 8
MATCHES_BEFORE_SCOUTS = 24
"""The matches that must first show no rare divergence late in a deal, since scouts let a test end after few."""


class ProbeResult(msgspec.Struct):
    obstacles: Obstacles
    decisions: int = 0
    tried: int = 0
    """The number of deals in which the other bot was put in a side's place."""
    parted: int = 0
    """The number of those deals in which the bots diverged."""
    last_phase: int = 0
    """The latest phase in which the bots were seen to diverge."""
    parts_early: bool = False
    """Whether they have diverged, but never in a deal's last phase."""


class Prober:
    """A probe that plays the `tables` in turn. Each table names the bot on every side."""

    def __init__(self, setup: Setup, pool: BotPool, seed: int, tables: Sequence[Sequence[int]]) -> None:
        self._setup = setup
        self._pool = pool
        self._seed = seed
        self._tables = tables
        self._bots = sorted({bot for table in tables for bot in table})
        self._matches = 0
        pool.start([Slot(bot) for bot in self._bots])
        self._found = ProbeResult(Obstacles(remembering=pool.listening(self._bots)))

    def probe(self, parting_below: float | None) -> ProbeResult:
        """Audit the bots.

        Given `parting_below`, also branch bots 0 and 1 from each other, and stop early once they diverge in at least
        that share of the deals.
        """
        found = self._found
        while not parting_below and not found.obstacles and self._matches < len(self._tables):
            self._audit(*self._play(1))
        while parting_below and not found.obstacles and not self._divergence_rate_known():
            # Matches are quicker together, but the first few often settle it.
            self._count_divergences(self._play(min(max(self._matches, 1), MATCHES_AT_ONCE)))
            if found.tried >= MIN_DEALS_TRIED and found.parted >= parting_below * found.tried:
                break
        return found

    def _divergence_rate_known(self) -> bool:
        found = self._found
        if found.parts_early and self._matches < MATCHES_BEFORE_SCOUTS:
            return False
        return found.tried >= (MIN_DEALS_TRIED if found.parted >= ENOUGH_DIVERGENCES else MAX_DEALS_TRIED)

    def _stage(self) -> BranchContext:
        return BranchContext(
            self._setup, self._seed, Referee(self._setup, self._pool, self._seed, None, on_trial=self._bots)
        )

    def _play(self, count: int) -> list[LiveMatch]:
        numbers = range(self._matches, self._matches + count)
        referee = self._stage().referee
        referee.seat({number: [Seating(number, self._tables[number % len(self._tables)])] for number in numbers})
        matches = referee.play()
        self._matches += count
        self._found.decisions += sum(seat.decisions for match in matches for seat in match.seats)
        return matches

    def _audit(self, match: LiveMatch) -> None:
        audits = [] if match.faults else audit(self._stage(), lines_of(match), one_in=1)
        self._found.decisions += sum(each.decisions for each in audits)
        self._found.obstacles |= obstacles_in([match], audits)

    def _count_divergences(self, matches: Sequence[LiveMatch]) -> None:
        found = self._found
        if obstacles := obstacles_in(matches):  # A fault leaves the bot's other matches unfinished.
            found.obstacles |= obstacles
            return
        for findings, obstacles, last_phase in branch_out(self._stage(), matches, BranchPlan()):
            found.obstacles |= obstacles
            found.decisions += sum(findings.asked)
            found.tried += sum(findings.tried)
            found.parted += sum(findings.parted)
            found.last_phase = max(found.last_phase, last_phase)
        found.parts_early = found.parted > 0 and found.last_phase < len(matches[0].game.phases) - 1
