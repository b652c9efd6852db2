"""A search plays a tuning's rounds, and stores each as it ends."""

import math
from collections.abc import Iterable, Iterator, Sequence
from itertools import product
from typing import Any, NamedTuple

import numpy as np
from msgspec.structs import replace

from arena.core.errors import BotError
from arena.core.text import assigned, quoted
from arena.games.dealer import derived_seed
from arena.referee.branching.candidates import Field, Scored
from arena.referee.branching.findings import Obstacles
from arena.referee.live_match import Charge
from arena.tournament.choosing import reason_for
from arena.tournament.executors.executor import Executor
from arena.tournament.executors.start import outcomes_of
from arena.tournament.executors.tasks import Audition, Outcome
from arena.tournament.stats.blocks import Floats
from arena.tournament.store.logs import BotLogs
from arena.tournament.store.writer import RunWriter
from arena.tournament.tuning.cast import CENTRE, SPARRING, Cast
from arena.tournament.tuning.model import with_faults_last
from arena.tournament.tuning.optimisers import Optimiser, optimiser_of
from arena.tournament.tuning.space import Space
from arena.tournament.tuning.state import CANDIDATES, Round, Value
from arena.tournament.watcher import Watcher

FEWEST_BRANCHED_BLOCKS = 8
MOST_BLOCKS = 100
"""A task has about this many blocks at least and at most."""
FAILED_ROUNDS = 3
"""The search gives up after this many rounds without a result."""

Values = dict[str, Value]


class _Trial(NamedTuple):
    """Some values have been tried on the blocks of a round."""

    results: Floats
    """The results are by block and candidate. Blocks in which a bot that is no candidate faulted are left out."""
    sound: list[bool]
    """These candidates never faulted."""
    spoiler: Charge | None
    """This fault is by a bot that is no candidate, if such faults have cost most of the blocks."""
    decisions: int
    remembering: frozenset[int]

    @property
    def host_faulted(self) -> bool:
        return self.spoiler is not None and self.spoiler.bot in (CENTRE, SPARRING)


class ParameterSearch:
    def __init__(self, store: RunWriter, executor: Executor, watcher: Watcher) -> None:
        self._store = store
        self._executor = executor
        self._watcher = watcher
        self._settings = settings = store.settings
        assert settings.tuning
        self._tuning = settings.tuning
        self._cast = Cast(settings)
        self._space = Space(self._tuning.parameters)
        self._given = settings.bots[1].options
        self._seed = derived_seed(settings.seed, "search")
        self._logs = BotLogs(store.folder, self._cast.log_names, settings.limits.log_mb)
        self._faults: dict[int, str] = {}

    def run(self, trials: Iterable[Outcome]) -> None:
        """Play the rounds that are left, and store the best values, unless the search is interrupted."""
        self._watcher.begin(self._store.folder, self._executor.size)
        self._show_progress(0)
        for outcome in trials:
            self._keep_logs(outcome)
        while len(self._tuning.rounds) < self._tuning.planned_rounds:
            self._play_round(self._optimiser())
            if self._watcher.interrupted:
                return
            self._store.add(settings=replace(self._settings, tuning=self._tuning))
        best = self._best()
        (tuned, start) = self._settings.bots
        if self._watcher.interrupted:
            return
        bots = replace(tuned, options=self._given | best), start
        self._store.add(settings=replace(self._settings, bots=bots, tuning=replace(self._tuning, best=best)))
        for outcome in self._executor.finish():
            self._keep_logs(outcome)

    def _optimiser(self) -> Optimiser:
        return optimiser_of(self._tuning, self._space.point(self._given), self._seed)

    def _play_round(self, optimiser: Optimiser) -> None:
        centre = optimiser.centre.round(5).tolist()
        points = optimiser.candidates().round(5).tolist()
        rounds = self._tuning.rounds
        # The start spars until the search has a guess of its own. An opponent that lags behind would be exploited.
        guess = self._space.values(centre)
        trial = self._try(list(map(self._space.values, points)), guess, bool(rounds) and centre != rounds[0].centre)
        if self._watcher.interrupted:
            return
        if trial.remembering:
            reason = reason_for(Obstacles(remembering=trial.remembering), self._cast.settings.names)
            self._watcher.tell(f"Starting the search over with whole matches, because {reason}.")
            self._tuning = replace(self._tuning, rounds=(), by_branches=False, skipped_rounds=len(rounds) + 1)
            return
        means = [
            _rounded(own.mean()) if is_sound and len(own) else None
            for own, is_sound in zip(trial.results.T, trial.sound, strict=True)
        ]
        played = Round(centre, points, means, _rounded(_error(trial.results[:, trial.sound])), trial.decisions)
        self._tuning = replace(self._tuning, rounds=(*rounds, played))
        self._require_results(trial.spoiler)

    def _best(self) -> Values:
        """Return the optimiser's answer, which may never have been played, unless the bot faults with it."""
        best = self._space.values(self._optimiser().best())
        has_faulted = any(None in each.results for each in self._tuning.rounds)
        if has_faulted and (known := self._best_known()) and not all(self._try([best] * CANDIDATES, known, True).sound):
            return known
        return best

    def _best_known(self) -> Values | None:
        """Return the best candidate of the last round that had results."""
        for each in reversed(self._tuning.rounds):
            if not each.failed:
                return self._space.values(each.points[int(np.argmax(with_faults_last(each.results)))])
        return None

    def _try(self, candidates: Sequence[Values], guess: Values, spars: bool) -> _Trial:
        """Try candidates in the place of the best guess. If the bot faults with that, sound values take its part."""
        hosts = [(guess, guess if spars else {})]
        hosts += [(known, known) for known in (self._best_known(), {}) if known is not None and known != guess]
        for attempt, (centre, sparring) in enumerate(hosts):
            chosen = {CENTRE: centre, SPARRING: sparring, **dict(zip(self._cast.candidates, candidates, strict=True))}
            trial = self._audition({bot: self._given | values for bot, values in chosen.items()}, attempt)
            if not trial.host_faulted or self._watcher.interrupted:
                break
        return trial

    def _audition(self, options: dict[int, dict[str, Any]], attempt: int) -> _Trial:
        tasks = list(self._tasks(options, attempt))
        first = self._cast.candidates[0]
        results = np.full((self._tuning.blocks_a_round, CANDIDATES), np.nan)
        faults: dict[int, Charge] = {}
        remembering: frozenset[int] = frozenset()
        decisions = 0
        for done, outcome in enumerate(outcomes_of(self._executor, tasks, self._watcher), 1):
            self._keep_logs(outcome)
            scored = outcome.result
            assert isinstance(scored, Scored)
            for (block, candidate), result in scored.results.items():
                results[block % len(results), candidate - first] = result
            faults = scored.faults | faults
            remembering |= scored.remembering
            decisions += scored.decisions
            self._show_progress(done / len(tasks))
        for bot, charge in sorted(faults.items()):
            self._warn_of(charge, options.get(bot))
        sound = [bot not in faults for bot in self._cast.candidates]
        kept = results[~np.isnan(results[:, sound]).any(1)]
        others = (charge for bot, charge in sorted(faults.items()) if bot not in self._cast.candidates)
        is_spoiled = 2 * len(kept) < len(results) or not any(sound)
        return _Trial(kept, sound, next(others, None) if is_spoiled else None, decisions, remembering)

    def _tasks(self, options: dict[int, dict[str, Any]], attempt: int) -> Iterator[Audition]:
        """Share a round out evenly. Its results do not depend on how."""
        tuning = self._tuning
        cast = self._cast
        workers = self._executor.size
        number = len(tuning.rounds)
        count = tuning.blocks_a_round
        # Each attempt has cards of its own, as no process may see the same twice.
        seed = derived_seed(self._seed, f"attempt {attempt}") if attempt else self._seed
        # A worker with fewer candidates starts fewer processes, but must play the matches that they branch from.
        shares_candidates = not tuning.by_branches or count < FEWEST_BRANCHED_BLOCKS * workers
        groups = math.gcd(workers, CANDIDATES) if shares_candidates else 1
        shards = min(workers // groups * math.ceil(count * groups / workers / MOST_BLOCKS), count)
        opponent = cast.opponents[number % len(cast.opponents)]
        first = (tuning.skipped_rounds + number) * count
        for shard, group in product(range(shards), range(groups)):
            blocks = range(first, first + count)[shard::shards]
            field = Field(CENTRE, cast.candidates[group::groups], tuning.by_branches, first)
            yield Audition(field, {block: cast.table(block, opponent) for block in blocks}, seed, options)

    def _show_progress(self, of_round: float) -> None:
        tuning = self._tuning
        done = tuning.matches_in(len(tuning.rounds)) + round(of_round * tuning.matches_in(1))
        self._watcher.progress(done, tuning.matches_in(tuning.planned_rounds))

    def _keep_logs(self, outcome: Outcome) -> None:
        for bot, output in outcome.logs.items():
            self._logs.append({self._cast.log_of(bot): output})

    def _warn_of(self, charge: Charge, options: dict[str, object] | None) -> None:
        if (log := self._cast.log_of(charge.bot)) in self._faults:
            return
        own = f" with {assigned(options)}" if options else ""
        name = quoted(self._cast.bots[charge.bot].name)
        self._faults[log] = f"bot {name} faulted{own}: {charge.fault.kind}, {charge.fault.detail}."
        is_tried = charge.bot in (CENTRE, *self._cast.candidates)
        outcome = "Values that fault count as the worst" if is_tried else "The matches in which it faults are left out"
        self._watcher.warn(f"{self._faults[log]} {outcome}. Its log is {self._logs.paths[log]}.")

    def _require_results(self, spoiler: Charge | None) -> None:
        """Give up if no round has had a result, or if the last few had none because of a bot that is no candidate."""
        rounds = self._tuning.rounds
        patience = min(FAILED_ROUNDS, self._tuning.planned_rounds)
        if len(rounds) < patience or not all(each.failed for each in (rounds[-patience:] if spoiler else rounds)):
            return
        cure = "Check that it takes every value in the ranges."
        evidence = list(self._faults.values())
        if spoiler:
            evidence.append(spoiler.failure.stderr)
            cure = f"The opponent {quoted(self._cast.bots[spoiler.bot].name)} keeps faulting."
            if spoiler.bot in (CENTRE, SPARRING):
                cure = "The bot faults with its starting values. Give it sound ones with --option NAME=VALUE."
        raise BotError(f"no values could be tried without a fault. {cure}", "\n".join(evidence))


def _error(results: np.ndarray) -> float:
    """Return the standard error of a candidate's mean, from what neither the block nor the candidate explains."""
    blocks, candidates = results.shape
    if blocks < 2 or candidates < 2:
        return 0.0
    rest = results - results.mean(0) - results.mean(1, keepdims=True) + results.mean()
    return math.sqrt((rest**2).sum() / (blocks - 1) / (candidates - 1) / blocks)


def _rounded(figure: float) -> float:
    return float(f"{figure:.6g}")
