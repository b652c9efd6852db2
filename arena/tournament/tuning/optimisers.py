"""Optimisers, which propose each round's candidates. Each is rebuilt from the stored rounds, so none is saved."""

from abc import ABC, abstractmethod

import numpy as np

from arena.tournament.stats.blocks import Floats
from arena.tournament.tuning.model import GaussianProcess, impute_faults
from arena.tournament.tuning.space import Space
from arena.tournament.tuning.state import CANDIDATES, Tuning


class Optimiser(ABC):
    def __init__(self, tuning: Tuning, start: Floats, seed: int) -> None:
        self._tuning = tuning
        self._start = start
        self._space = Space(tuning.parameters)
        self._rng = np.random.default_rng([seed, len(tuning.rounds)])
        self.centre = self._fit()
        """The best guess so far."""

    @abstractmethod
    def _fit(self) -> Floats:
        """Learn from the stored rounds, and return the centre."""

    @abstractmethod
    def candidates(self) -> Floats: ...

    def best(self) -> Floats:
        """Return the answer, once all rounds have been played."""
        return self.centre


class Bayes(Optimiser):
    """Bayesian optimisation by Thompson sampling: each candidate is the best point of one draw from the posterior."""

    OPENING_ROUNDS = 3
    CLOUD_POINTS = 400
    """The number of random points over which the model is maximised."""
    STEP_SIZES = (0.05, 0.1, 0.2, 0.3)
    """The standard deviations with which those points are scattered about the centre."""
    EXPLORATION = 2.0
    """The factor by which the draws are widened, as only the final answer counts and not the results on the way."""

    def _fit(self) -> Floats:
        rounds = self._tuning.rounds
        self._model = None
        if sum(not each.failed for each in rounds) < min(self.OPENING_ROUNDS, self._tuning.planned_rounds - 1):
            return self._start
        model = GaussianProcess(self._space, rounds)
        self._model = model
        points = self._space.snapped(np.vstack([rounds[-1].centre, model.points]))
        # A random local search for the maximum of the posterior mean, in ever smaller steps.
        for step_size in (*reversed(self.STEP_SIZES), 0.02):
            points = self._cloud(points[model.means(points).argmax()], np.array([step_size]))
        return np.asarray(points[model.means(points).argmax()])

    def candidates(self) -> Floats:
        if self._model is None:
            # A Latin hypercube tries all of every range.
            strata = self._rng.permuted(np.tile(np.arange(CANDIDATES), (self._space.size, 1)), axis=1).T
            return np.asarray((strata + self._rng.random(strata.shape)) / CANDIDATES)
        cloud = self._cloud(self.centre, np.array(self.STEP_SIZES))
        means = self._model.means(cloud)
        covariance = self.EXPLORATION**2 * self._model.covariance(cloud)
        draws = self._rng.multivariate_normal(means, covariance, CANDIDATES, "ignore", method="eigh")
        chosen: list[int] = []
        for draw in draws:
            draw[chosen] = -np.inf
            chosen.append(draw.argmax())
        return cloud[chosen]

    def _cloud(self, centre: Floats, step_sizes: Floats) -> Floats:
        """Return the centre and points around it, each of which differs in some of the parameters."""
        rng = self._rng
        shape = (self.CLOUD_POINTS, self._space.size)
        steps = rng.normal(size=shape) * rng.choice(step_sizes, (self.CLOUD_POINTS, 1))
        for parameter, span in zip(self._space.parameters, self._space.spans, strict=True):
            is_moved = rng.random((self.CLOUD_POINTS, 1)) < 0.7
            steps[:, span] *= is_moved * (3 if parameter.choices else 1)
        return self._space.snapped(np.vstack([centre, centre + steps]))


class Cma(Optimiser):
    """CMA-ES, from the `cmaes` package."""

    INITIAL_SIGMA = 0.25

    def _fit(self) -> Floats:
        from cmaes import CMA

        self._size = self._space.size
        mean = np.append(self._start, [0.5] * (self._size == 1))  # The package needs two coordinates.
        bounds = np.array([(0.0, 1.0)] * len(mean))
        seed = int(self._rng.integers(1 << 31))
        self._strategy = CMA(mean, self.INITIAL_SIGMA, bounds, seed=seed, population_size=CANDIDATES)
        for played in self._tuning.rounds:
            if played.failed:
                continue
            points = (np.append(point, mean[self._size :]) for point in played.points)
            losses = -np.array(impute_faults(played.results))
            self._strategy.tell(list(zip(points, losses, strict=True)))
        return np.array(self._strategy.mean[: self._size]).clip(0, 1)

    def candidates(self) -> Floats:
        return np.array([self._strategy.ask()[: self._size] for _ in range(CANDIDATES)])

    def best(self) -> Floats:
        """Average the last third of the centres, as noise keeps them wandering about the best point."""
        centres = np.vstack([*(each.centre for each in self._tuning.rounds), self.centre])
        return np.asarray(np.mean(centres[2 * len(centres) // 3 :], axis=0))


class Spsa(Optimiser):
    """Spall's SPSA with fishtest's schedule, and several antithetic pairs in each round.

    Fishtest's users choose the final perturbation and learning rate. Here they are shares of the range, and of the
    results' own standard deviation.
    """

    ALPHA = 0.602
    GAMMA = 0.101
    STABILITY = 0.1
    FINAL_PERTURBATION = 0.1
    FINAL_RATE = 0.15

    def _fit(self) -> Floats:
        centre = self._start
        planned = self._tuning.planned_rounds
        for number, each in enumerate(self._tuning.rounds, 1):
            plus, minus = np.array(each.points).reshape(2, -1, len(centre))
            gaps = np.subtract(*np.reshape(impute_faults(each.results), (2, -1)))
            gaps /= np.sqrt(np.mean(gaps**2) + each.error**2) or 1
            decay = ((1 + self.STABILITY) * planned / (self.STABILITY * planned + number)) ** self.ALPHA
            gain = self.FINAL_RATE * self.FINAL_PERTURBATION**2 * decay / self._perturbation(number)
            centre = np.clip(centre + gain * gaps @ np.sign(plus - minus) / 2, 0, 1)
        return centre

    def candidates(self) -> Floats:
        signs = self._rng.choice([-1, 1], (CANDIDATES // 2, self._space.size))
        steps = signs * self._perturbation(len(self._tuning.rounds) + 1)
        return np.array([*(self.centre + steps), *(self.centre - steps)]).clip(0, 1)

    def _perturbation(self, number: int) -> float:
        return float(self.FINAL_PERTURBATION * (self._tuning.planned_rounds / number) ** self.GAMMA)


def optimiser_of(tuning: Tuning, start: Floats, seed: int) -> Optimiser:
    kinds: dict[str, type[Optimiser]] = {"bayes": Bayes, "cma": Cma, "spsa": Spsa}
    return kinds[tuning.optimiser](tuning, start, seed)
