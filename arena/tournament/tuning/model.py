"""A Gaussian process that estimates the strength of any values from all the rounds of a tuning.

It is the regression of Rasmussen and Williams, "Gaussian Processes for Machine Learning" (2006), chapter 2. We do not
use a library's, because a result means something only beside the others of its round, which played the same cards.
"""

from collections.abc import Sequence

import numpy as np

from arena.tournament.stats.blocks import Floats
from arena.tournament.tuning.space import Space
from arena.tournament.tuning.state import Round

LENGTH_SCALE = 0.6
"""The length scale of each parameter's own kernel, as a share of its range."""
JOINT_LENGTH_SCALE = 0.9
"""The length scale of the kernel over all parameters, as a distance in the unit cube."""
SIGNAL_VARIANCES = np.array([0.003, 0.03, 0.3, 3.0])
"""The grid from which each kernel's variance is chosen, in units of the variance of the results."""
SHORTFALL_NOISE = 0.15
"""The extra noise of a result, as a share of its shortfall from the best of its round.

Poor values fall off cliffs that no smooth model follows.
"""


class GaussianProcess:
    """An additive model of strength, with one kernel for each parameter alone and one for all of them together."""

    def __init__(self, space: Space, rounds: Sequence[Round]) -> None:
        self._spans = [*space.spans, slice(None)]
        rounds = [each for each in rounds if not each.failed]
        self.points = space.snapped(np.array([each.points for each in rounds]).reshape(-1, space.size))
        results = np.array([impute_faults(each.results) for each in rounds])
        self._scale = float(np.sqrt(results.var(1).mean())) or 1.0
        standard_errors = np.array([[each.error] for each in rounds]) / self._scale
        results = (results - results.mean(1, keepdims=True)) / self._scale
        shortfalls = np.maximum(results.max(1, keepdims=True) - results - 3 * standard_errors, 0)
        noise_variances = standard_errors**2 + (SHORTFALL_NOISE * shortfalls) ** 2 + 1e-4
        # Each round has a random intercept, which the wide prior leaves free.
        candidates = results.shape[1]
        intercepts = 100 * np.kron(np.eye(len(rounds)), np.ones((candidates, candidates)))
        self._results = results.ravel()
        self._noise_covariance = intercepts + np.diag(noise_variances.ravel())
        kernels = self._kernels(self.points, self.points)
        self._variances = self._fit_variances(kernels)
        self._inverse = np.linalg.inv(np.tensordot(self._variances, kernels, 1) + self._noise_covariance)

    def means(self, points: Floats) -> Floats:
        """Return the posterior mean strengths, in the units of the results. Only their differences mean anything."""
        return np.asarray(self._scale * self._prior(points, self.points) @ (self._inverse @ self._results))

    def covariance(self, points: Floats) -> Floats:
        """Return the posterior covariance of the strengths at these points."""
        cross = self._prior(points, self.points)
        return np.asarray(self._scale**2 * (self._prior(points, points) - cross @ self._inverse @ cross.T))

    def _prior(self, these: Floats, those: Floats) -> Floats:
        """Return the prior covariance between two sets of points."""
        return np.tensordot(self._variances, self._kernels(these, those), 1)

    def _kernels(self, these: Floats, those: Floats) -> Floats:
        """Return the matrix of each Matérn 5/2 kernel between two sets of points."""
        kernels = []
        for span in self._spans:
            one = these[:, span]
            other = those[:, span]
            squared_distances = np.maximum((one**2).sum(1)[:, None] + (other**2).sum(1) - 2 * one @ other.T, 0)
            scaled = np.sqrt(5 * squared_distances) / (LENGTH_SCALE if span.stop else JOINT_LENGTH_SCALE)
            kernels.append((1 + scaled + scaled**2 / 3) * np.exp(-scaled))
        return np.array(kernels)

    def _fit_variances(self, kernels: Floats) -> Floats:
        """Choose the kernels' variances by one pass of coordinate ascent on the marginal likelihood."""
        variances = np.full(len(kernels), SIGNAL_VARIANCES[2])
        for index, kernel in enumerate(kernels):
            others = np.tensordot(variances, kernels, 1) - variances[index] * kernel + self._noise_covariance
            variances[index] = min(SIGNAL_VARIANCES, key=lambda variance: self._deviance(others + variance * kernel))
        return variances

    def _deviance(self, covariance: Floats) -> float:
        """Return twice the negative log-likelihood of the results, up to a constant."""
        log_determinant = np.linalg.slogdet(covariance).logabsdet
        return float(log_determinant + self._results @ np.linalg.solve(covariance, self._results))


def impute_faults(results: Sequence[float | None]) -> list[float]:
    """Replace the None of each candidate that faulted by a result clearly below the others of its round."""
    observed = [result for result in results if result is not None] or [0.0]
    spread = max(observed) - min(observed) or 1.0
    worst = min(observed) - spread
    return [worst if result is None else result for result in results]
