"""Put decisions to the judge, and play its moves out, on all the workers at once."""

from collections.abc import Sequence
from itertools import accumulate, groupby
from random import Random
from typing import NamedTuple

from arena.analysis.review.sample import SampledDecision
from arena.core import protocol
from arena.core.errors import ArenaError
from arena.core.records import Record
from arena.core.text import counted, quoted
from arena.games.registry import find_game
from arena.referee.branching.alternatives import Alternative
from arena.referee.failures import Failure
from arena.referee.replies import clean_note, read_move
from arena.referee.setup import Setup
from arena.tournament.executors.executor import Executor
from arena.tournament.executors.start import outcomes_of
from arena.tournament.executors.tasks import PlayOut, PlayOutResult, Query, QueryResult
from arena.tournament.watcher import Watcher

DECISIONS_A_TASK = 10
MATCHES_A_TASK = 16
JUDGE, PLAYER = range(2)
MAX_FAULTED_SHARE = 0.05
"""The largest share of positions in which the player may fault. With more, the losses would read too low."""


class Judgement(NamedTuple):
    better: str
    loss: float
    """The loss is an estimate, so it may be below zero."""
    note: str


class JudgeClient:
    """A review's link to its panel. The setup has the judge, then any player. `total` counts all judgements to come."""

    def __init__(self, setup: Setup, seed: int, executor: Executor, watcher: Watcher, total: int) -> None:
        self._game = find_game(setup.game)
        self._setup = setup
        self._executor = executor
        self._watcher = watcher
        self._rng = Random(seed)
        self._done = 0
        self.total = total
        watcher.begin(None, executor.size)
        watcher.progress(0, total)

    def judge(self, decisions: Sequence[SampledDecision]) -> list[Judgement]:
        """Return a judgement for each decision, in order. Raise KeyboardInterrupt if the watcher asks to stop."""
        requests = [each.request(self._rng.getrandbits(31), self._setup.limits.time_ms) for each in decisions]
        # Each task takes from all over the list, so that slow kinds do not come together at the end.
        count = -(-len(requests) // DECISIONS_A_TASK)
        tasks = (Query(JUDGE, requests[first::count], first) for first in range(count))
        found: dict[int, Judgement] = {}
        for outcome in outcomes_of(self._executor, tasks, self._watcher):
            assert isinstance(outcome.result, QueryResult)
            first, answers = outcome.result
            if failure := answers.failure:
                raise ArenaError(f"the judge {self._name} failed: {failure.detail}\n{failure.stderr}".rstrip())
            for place, reply in zip(range(first, len(requests), count), answers.replies, strict=True):
                found[place] = self._judgement(decisions[place], reply)
            self._done += len(answers.replies)
            self._watcher.progress(self._done, self.total)
        if self._watcher.interrupted:
            raise KeyboardInterrupt
        return [found[place] for place in range(len(requests))]

    def play_out(
        self, records: Sequence[Record], decisions: Sequence[SampledDecision], moves: Sequence[str]
    ) -> list[float]:
        """Return what each of these moves gains over that of its decision, when both are played out."""
        places = sorted(
            (at for at, decision in enumerate(decisions) if moves[at] != decision.played),
            key=lambda at: (decisions[at].record, decisions[at].deal, decisions[at].move),
        )
        matches = [
            (records[record], [Alternative(decisions[at].deal, decisions[at].move, moves[at]) for at in own])
            for record, own in groupby(places, lambda at: decisions[at].record)
        ]
        starts = [0, *accumulate(len(own) for _, own in matches)]
        seed = self._rng.getrandbits(64)
        tasks = (
            PlayOut(PLAYER, matches[first : first + MATCHES_A_TASK], seed, starts[first])
            for first in range(0, len(matches), MATCHES_A_TASK)
        )
        gains = [0.0] * len(decisions)
        failures: list[Failure] = []
        for outcome in outcomes_of(self._executor, tasks, self._watcher):
            assert isinstance(outcome.result, PlayOutResult)
            for number, gain in enumerate(outcome.result.gains, outcome.result.ticket):
                if isinstance(gain, Failure):
                    failures.append(gain)
                    self._require_few(failures, len(places))
                else:
                    gains[places[number]] = gain
        if self._watcher.interrupted:
            raise KeyboardInterrupt
        if failures:
            share = f"{len(failures):,} of {counted(len(places), 'position')}"
            self._watcher.warn(f"the player faulted in {share}, which count as no loss.")
        return gains

    def _require_few(self, failures: Sequence[Failure], positions: int) -> None:
        if len(failures) > MAX_FAULTED_SHARE * positions + 1:
            name = quoted(self._setup.bots[PLAYER].name)
            first = failures[0]
            raise ArenaError(f"the player {name} keeps faulting: {first.detail}\n{first.stderr}".rstrip())

    @property
    def _name(self) -> str:
        return quoted(self._setup.bots[JUDGE].name)

    def _judgement(self, decision: SampledDecision, reply: protocol.Reply) -> Judgement:
        better = read_move(self._game, decision.legal, reply.move, b"")
        if not isinstance(better, int) or type(reply.loss) not in (int, float) or not abs(reply.loss) < 1e12:
            raise ArenaError(f"{self._name} cannot judge: it must answer `judge` with a legal `move` and its `loss`")
        return Judgement(decision.legal[better], float(reply.loss), clean_note(reply.note))
