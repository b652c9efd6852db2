"""The search of a tuning: ask the optimiser for candidates, have them evaluated, and store each round as it ends."""

from collections.abc import Iterable, Sequence

import numpy as np
from msgspec.structs import replace

from arena.core.errors import BotError
from arena.core.text import quoted
from arena.games.dealer import derived_seed
from arena.referee.branching.findings import Obstacles
from arena.referee.live_match import ChargedFault
from arena.tournament.choosing import whole_match_reason
from arena.tournament.executors.executor import Executor
from arena.tournament.executors.tasks import Outcome
from arena.tournament.store.writer import RunWriter
from arena.tournament.tuning.cast import CENTRE, SPARRING, Cast
from arena.tournament.tuning.evaluation import Evaluator, RoundEvaluation
from arena.tournament.tuning.model import impute_faults
from arena.tournament.tuning.optimisers import Optimiser, optimiser_of
from arena.tournament.tuning.space import Space
from arena.tournament.tuning.state import CANDIDATES, Round, Value
from arena.tournament.watcher import Watcher

MAX_FAILED_ROUNDS = 3
"""The number of rounds without a result after which the search gives up."""

Values = dict[str, Value]


class ParameterSearch:
    def __init__(self, store: RunWriter, executor: Executor, watcher: Watcher) -> None:
        settings = store.settings
        assert settings.tuning
        self._store = store
        self._executor = executor
        self._watcher = watcher
        self._settings = settings
        self._tuning = settings.tuning
        self._cast = Cast(settings)
        self._space = Space(self._tuning.parameters)
        self._start_options = settings.bots[1].options
        self._seed = derived_seed(settings.seed, "search")
        self._evaluator = Evaluator(self._cast, self._seed, store.folder, executor, watcher)

    def run(self, trials: Iterable[Outcome]) -> None:
        """Play the rounds that are left, and store the best values, unless the search is interrupted."""
        self._watcher.begin(self._store.folder, self._executor.size)
        self._evaluator.show_progress(self._tuning, 0)
        for outcome in trials:
            self._evaluator.keep_logs(outcome)
        while len(self._tuning.rounds) < self._tuning.planned_rounds:
            self._play_round(self._optimiser())
            if self._watcher.interrupted:
                return
            self._store.add(settings=replace(self._settings, tuning=self._tuning))
        best = self._best()
        if self._watcher.interrupted:
            return
        tuned, *others = self._settings.bots
        bots = replace(tuned, options=self._start_options | best), *others
        self._store.add(settings=replace(self._settings, bots=bots, tuning=replace(self._tuning, best=best)))
        for outcome in self._executor.finish():
            self._evaluator.keep_logs(outcome)

    def _optimiser(self) -> Optimiser:
        return optimiser_of(self._tuning, self._space.point(self._start_options), self._seed)

    def _play_round(self, optimiser: Optimiser) -> None:
        centre = optimiser.centre.round(5).tolist()
        points = optimiser.candidates().round(5).tolist()
        rounds = self._tuning.rounds
        # The start spars until the search has a guess of its own. An opponent that lags behind would be exploited.
        guess_spars = bool(rounds) and centre != rounds[0].centre
        candidates = [self._space.values(point) for point in points]
        evaluation = self._evaluate(candidates, self._space.values(centre), guess_spars)
        if self._watcher.interrupted:
            return
        if evaluation.remembering:
            reason = whole_match_reason(Obstacles(remembering=evaluation.remembering), self._cast.settings.names)
            self._watcher.tell(f"Starting the search over with whole matches, because {reason}.")
            self._tuning = replace(self._tuning, rounds=(), by_branches=False, skipped_rounds=len(rounds) + 1)
            return
        means = [None if mean is None else _rounded(mean) for mean in evaluation.means()]
        played = Round(centre, points, means, _rounded(evaluation.standard_error()), evaluation.decisions)
        self._tuning = replace(self._tuning, rounds=(*rounds, played))
        self._require_results(evaluation.spoiler)

    def _best(self) -> Values:
        """Return the optimiser's answer, which may never have been played, unless the bot faults with it."""
        best = self._space.values(self._optimiser().best())
        has_faulted = any(None in each.results for each in self._tuning.rounds)
        if has_faulted and (known := self._best_known()):
            evaluation = self._evaluate([best] * CANDIDATES, known, guess_spars=True)
            if not all(evaluation.faultless):
                return known
        return best

    def _best_known(self) -> Values | None:
        """Return the best candidate of the last round that had results."""
        for each in reversed(self._tuning.rounds):
            if not each.failed:
                return self._space.values(each.points[int(np.argmax(impute_faults(each.results)))])
        return None

    def _evaluate(self, candidates: Sequence[Values], guess: Values, guess_spars: bool) -> RoundEvaluation:
        """Evaluate candidates in the place of the centre, which plays the best `guess`.

        If the bot faults with that guess, try again with the best values that have played, and then with the start.
        """
        attempts = [(guess, guess if guess_spars else {})]  # The values of the centre, and of its sparring partner.
        attempts += [(known, known) for known in (self._best_known(), {}) if known is not None and known != guess]
        for attempt, (centre, sparring) in enumerate(attempts):
            chosen = {CENTRE: centre, SPARRING: sparring, **dict(zip(self._cast.candidates, candidates, strict=True))}
            options = {bot: self._start_options | values for bot, values in chosen.items()}
            evaluation = self._evaluator.evaluate(self._tuning, options, attempt)
            if not evaluation.guess_faulted or self._watcher.interrupted:
                break
        return evaluation

    def _require_results(self, spoiler: ChargedFault | None) -> None:
        """Give up if no round has had a result, or if the last few had none because of a bot that is no candidate."""
        rounds = self._tuning.rounds
        patience = min(MAX_FAILED_ROUNDS, self._tuning.planned_rounds)
        considered = rounds[-patience:] if spoiler else rounds
        if len(rounds) < patience or not all(each.failed for each in considered):
            return
        cure = "Check that it takes every value in the ranges."
        evidence = list(self._evaluator.first_faults.values())
        if spoiler:
            evidence.append(spoiler.failure.stderr)
            cure = f"The opponent {quoted(self._cast.bots[spoiler.bot].name)} keeps faulting."
            if spoiler.bot in (CENTRE, SPARRING):
                cure = "The bot faults with its starting values. Give it sound ones with --option NAME=VALUE."
        raise BotError(f"no values could be tried without a fault. {cure}", "\n".join(evidence))


def _rounded(figure: float) -> float:
    return float(f"{figure:.6g}")
