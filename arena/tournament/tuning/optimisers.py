"""An optimiser proposes each round's candidates. It is made anew from the stored rounds, so it needs no saving."""

from abc import ABC, abstractmethod

import numpy as np

from arena.tournament.stats.blocks import Floats
from arena.tournament.tuning.model import Model, with_faults_last
from arena.tournament.tuning.space import Space
from arena.tournament.tuning.state import CANDIDATES, Tuning


class Optimiser(ABC):
    def __init__(self, tuning: Tuning, start: Floats, seed: int) -> None:
        self._tuning = tuning
        self._start = start
        self._space = Space(tuning.parameters)
        self._chance = np.random.default_rng([seed, len(tuning.rounds)])
        self.centre = self._learn()
        """The centre is the best guess so far."""

    @abstractmethod
    def _learn(self) -> Floats: ...

    @abstractmethod
    def candidates(self) -> Floats: ...

    def best(self) -> Floats:
        """Return the answer, once all rounds have been played."""
        return self.centre


class Bayes(Optimiser):
    """This optimiser tries the best points of draws from its model, which is Thompson sampling."""

    OPENING_ROUNDS = 3
    CLOUD = 400
    REACHES = (0.05, 0.1, 0.2, 0.3)
    BOLDNESS = 2.0
    """The draws are widened by this factor, as only the final answer counts and not the results on the way."""

    def _learn(self) -> Floats:
        rounds = self._tuning.rounds
        self._model = None
        if sum(not each.failed for each in rounds) < min(self.OPENING_ROUNDS, self._tuning.planned_rounds - 1):
            return self._start
        self._model = model = Model(self._space, rounds)
        points = self._space.snapped(np.vstack([rounds[-1].centre, model.points]))
        for reach in (*reversed(self.REACHES), 0.02):
            points = self._cloud(points[model.means(points).argmax()], np.array([reach]))
        return np.asarray(points[model.means(points).argmax()])

    def candidates(self) -> Floats:
        if self._model is None:
            # A Latin hypercube tries all of every range.
            strata = self._chance.permuted(np.tile(np.arange(CANDIDATES), (self._space.size, 1)), axis=1).T
            return np.asarray((strata + self._chance.random(strata.shape)) / CANDIDATES)
        cloud = self._cloud(self.centre, np.array(self.REACHES))
        spread = self.BOLDNESS**2 * self._model.covariance(cloud)
        draws = self._chance.multivariate_normal(self._model.means(cloud), spread, CANDIDATES, "ignore", method="eigh")
        chosen: list[int] = []
        for draw in draws:
            draw[chosen] = -np.inf
            chosen.append(draw.argmax())
        return cloud[chosen]

    def _cloud(self, centre: Floats, reaches: Floats) -> Floats:
        """Return the centre and points around it, each of which differs in some of the parameters."""
        chance = self._chance
        shape = (self.CLOUD, self._space.size)
        steps = chance.normal(size=shape) * chance.choice(reaches, (self.CLOUD, 1))
        for parameter, span in zip(self._space.parameters, self._space.spans, strict=True):
            steps[:, span] *= (chance.random((self.CLOUD, 1)) < 0.7) * (3 if parameter.choices else 1)
        return self._space.snapped(np.vstack([centre, centre + steps]))


class Cma(Optimiser):
    """This optimiser is CMA-ES, from the `cmaes` package."""

    FIRST_STEP = 0.25

    def _learn(self) -> Floats:
        from cmaes import CMA

        self._size = self._space.size
        mean = np.append(self._start, [0.5] * (self._size == 1))  # The package needs two coordinates.
        bounds = np.array([(0.0, 1.0)] * len(mean))
        seed = int(self._chance.integers(1 << 31))
        self._strategy = CMA(mean, self.FIRST_STEP, bounds, seed=seed, population_size=CANDIDATES)
        for each in (each for each in self._tuning.rounds if not each.failed):
            points = (np.append(point, mean[self._size :]) for point in each.points)
            self._strategy.tell(list(zip(points, -np.array(with_faults_last(each.results)), strict=True)))
        return np.array(self._strategy.mean[: self._size]).clip(0, 1)

    def candidates(self) -> Floats:
        return np.array([self._strategy.ask()[: self._size] for _ in range(CANDIDATES)])

    def best(self) -> Floats:
        """Average the last third of the way, as noise keeps the centre wandering about the best point."""
        centres = np.vstack([*(each.centre for each in self._tuning.rounds), self.centre])
        return np.asarray(np.mean(centres[2 * len(centres) // 3 :], axis=0))


class Spsa(Optimiser):
    """This optimiser is Spall's SPSA with fishtest's schedule, and several opposite pairs in each round.

    Fishtest's users choose the last step and rate. Here they are shares of the range, and of the results' own spread.
    """

    ALPHA = 0.602
    GAMMA = 0.101
    STABILITY = 0.1
    LAST_STEP = 0.1
    LAST_RATE = 0.15

    def _learn(self) -> Floats:
        centre = self._start
        planned = self._tuning.planned_rounds
        for number, each in enumerate(self._tuning.rounds, 1):
            plus, minus = np.array(each.points).reshape(2, -1, len(centre))
            gaps = np.subtract(*np.reshape(with_faults_last(each.results), (2, -1)))
            gaps /= np.sqrt(np.mean(gaps**2) + each.error**2) or 1
            slowing = ((1 + self.STABILITY) * planned / (self.STABILITY * planned + number)) ** self.ALPHA
            gain = self.LAST_RATE * self.LAST_STEP**2 * slowing / self._step(number)
            centre = np.clip(centre + gain * gaps @ np.sign(plus - minus) / 2, 0, 1)
        return centre

    def candidates(self) -> Floats:
        steps = self._chance.choice([-1, 1], (CANDIDATES // 2, self._space.size)) * self._step(
            len(self._tuning.rounds) + 1
        )
        return np.array([*(self.centre + steps), *(self.centre - steps)]).clip(0, 1)

    def _step(self, number: int) -> float:
        return float(self.LAST_STEP * (self._tuning.planned_rounds / number) ** self.GAMMA)


def optimiser_of(tuning: Tuning, start: Floats, seed: int) -> Optimiser:
    kinds: dict[str, type[Optimiser]] = {"bayes": Bayes, "cma": Cma, "spsa": Spsa}
    return kinds[tuning.optimiser](tuning, start, seed)
