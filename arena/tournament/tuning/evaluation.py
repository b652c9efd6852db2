"""Evaluate the candidates of one round of a search on the workers, all on the same cards."""

import math
from collections.abc import Iterator
from itertools import product
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from arena.core.text import assigned, quoted
from arena.games.dealer import derived_seed
from arena.referee.branching.candidates import CandidateScores, CandidateSet
from arena.referee.live_match import ChargedFault
from arena.tournament.executors.executor import Executor
from arena.tournament.executors.start import outcomes_of
from arena.tournament.executors.tasks import Outcome, ScoreCandidates
from arena.tournament.stats.blocks import Floats
from arena.tournament.store.logs import BotLogs
from arena.tournament.tuning.cast import CENTRE, SPARRING, Cast
from arena.tournament.tuning.state import CANDIDATES, Tuning
from arena.tournament.watcher import Watcher

MIN_BRANCHED_BLOCKS = 8
"""The fewest blocks for each worker at which a branched round is split by blocks alone, and not by candidates."""
MAX_TASK_BLOCKS = 100
"""The approximate limit on the number of blocks in one task."""


class RoundEvaluation(NamedTuple):
    """What the candidates scored on the blocks of one round."""

    results: Floats
    """The results by block and candidate. Blocks in which a bot that is no candidate faulted are left out."""
    faultless: list[bool]
    """For each candidate, whether it never faulted."""
    spoiler: ChargedFault | None
    """A fault by a bot that is no candidate, if such faults have cost most of the blocks."""
    decisions: int
    remembering: frozenset[int]
    """The bots that may keep memory across a match, which rules out branching."""

    @property
    def guess_faulted(self) -> bool:
        """Whether the round was spoiled by the centre or its sparring partner."""
        return self.spoiler is not None and self.spoiler.bot in (CENTRE, SPARRING)

    def means(self) -> list[float | None]:
        """Return each candidate's mean result, or None if it faulted or has no result."""
        return [
            results.mean() if is_faultless and len(results) else None
            for results, is_faultless in zip(self.results.T, self.faultless, strict=True)
        ]

    def standard_error(self) -> float:
        """Return the standard error of a candidate's mean, from the residuals of a two-way ANOVA."""
        results = self.results[:, self.faultless]
        blocks, candidates = results.shape
        if blocks < 2 or candidates < 2:
            return 0.0
        residuals = results - results.mean(0) - results.mean(1, keepdims=True) + results.mean()
        return math.sqrt((residuals**2).sum() / (blocks - 1) / (candidates - 1) / blocks)


class Evaluator:
    """A search's use of the workers: it hands out tasks, and keeps the logs, the warnings and the progress."""

    def __init__(self, cast: Cast, seed: int, folder: Path, executor: Executor, watcher: Watcher) -> None:
        self._cast = cast
        self._seed = seed
        self._executor = executor
        self._watcher = watcher
        self._logs = BotLogs(folder, cast.log_names, cast.settings.limits.log_mb)
        self.first_faults: dict[int, str] = {}
        """A description of the first fault of each bot that has a log."""

    def evaluate(self, tuning: Tuning, options: dict[int, dict[str, Any]], attempt: int) -> RoundEvaluation:
        """Play the tuning's next round, with these `options` for the bots of the cast."""
        candidates = self._cast.candidates
        tasks = list(self._tasks(tuning, options, attempt))
        results = np.full((tuning.blocks_a_round, CANDIDATES), np.nan)
        faults: dict[int, ChargedFault] = {}
        remembering: frozenset[int] = frozenset()
        decisions = 0
        for done, outcome in enumerate(outcomes_of(self._executor, tasks, self._watcher), 1):
            self.keep_logs(outcome)
            scored = outcome.result
            assert isinstance(scored, CandidateScores)
            for (block, candidate), result in scored.results.items():
                results[block % len(results), candidate - candidates.start] = result
            faults = scored.faults | faults
            remembering |= scored.remembering
            decisions += scored.decisions
            self.show_progress(tuning, done / len(tasks))
        for bot, charge in sorted(faults.items()):
            self._warn_of(charge, options.get(bot))

        faultless = [bot not in faults for bot in candidates]
        complete = results[~np.isnan(results[:, faultless]).any(1)]
        spoiler = None
        if 2 * len(complete) < len(results) or not any(faultless):
            spoiler = next((charge for bot, charge in sorted(faults.items()) if bot not in candidates), None)
        return RoundEvaluation(complete, faultless, spoiler, decisions, remembering)

    def show_progress(self, tuning: Tuning, share_of_round: float) -> None:
        done = tuning.matches_in(len(tuning.rounds)) + round(share_of_round * tuning.matches_in(1))
        self._watcher.progress(done, tuning.matches_in(tuning.planned_rounds))

    def keep_logs(self, outcome: Outcome) -> None:
        for bot, output in outcome.logs.items():
            self._logs.append({self._cast.log_of(bot): output})

    def _tasks(self, tuning: Tuning, options: dict[int, dict[str, Any]], attempt: int) -> Iterator[ScoreCandidates]:
        """Split a round evenly into groups of candidates and shards of blocks. Its results do not depend on how."""
        cast = self._cast
        workers = self._executor.size
        round_number = len(tuning.rounds)
        block_count = tuning.blocks_a_round
        # Each attempt has cards of its own, as no process may see the same twice.
        seed = derived_seed(self._seed, f"attempt {attempt}") if attempt else self._seed
        # A worker with fewer candidates starts fewer processes, but must play the matches that they branch from.
        splits_candidates = not tuning.by_branches or block_count < MIN_BRANCHED_BLOCKS * workers
        groups = math.gcd(workers, CANDIDATES) if splits_candidates else 1
        tasks_per_worker = math.ceil(block_count * groups / workers / MAX_TASK_BLOCKS)
        shards = min(workers // groups * tasks_per_worker, block_count)
        opponent = cast.opponents[round_number % len(cast.opponents)]
        first = (tuning.skipped_rounds + round_number) * block_count
        for shard, group in product(range(shards), range(groups)):
            blocks = range(first, first + block_count)[shard::shards]
            field = CandidateSet(CENTRE, cast.candidates[group::groups], tuning.by_branches, first)
            yield ScoreCandidates(field, {block: cast.table(block, opponent) for block in blocks}, seed, options)

    def _warn_of(self, charge: ChargedFault, options: dict[str, object] | None) -> None:
        log = self._cast.log_of(charge.bot)
        if log in self.first_faults:
            return
        with_options = f" with {assigned(options)}" if options else ""
        name = quoted(self._cast.bots[charge.bot].name)
        self.first_faults[log] = f"bot {name} faulted{with_options}: {charge.fault.kind}, {charge.fault.detail}."
        is_tried = charge.bot in (CENTRE, *self._cast.candidates)
        outcome = "Values that fault count as the worst" if is_tried else "The matches in which it faults are left out"
        self._watcher.warn(f"{self.first_faults[log]} {outcome}. Its log is {self._logs.paths[log]}.")
