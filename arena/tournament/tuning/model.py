"""A Gaussian process estimates the strength of any values from all the rounds of a tuning.

It is the regression of Rasmussen and Williams, "Gaussian Processes for Machine Learning" (2006), chapter 2. We do not
use a library's, because a result means something only beside the others of its round, which played the same cards.
"""

from collections.abc import Sequence

import numpy as np

from arena.tournament.stats.blocks import Floats
from arena.tournament.tuning.space import Space
from arena.tournament.tuning.state import Round

LENGTH = 0.6
JOINT_LENGTH = 0.9
"""Strength changes smoothly over this share of one parameter's range, and over this distance in all of them."""
SIZES = np.array([0.003, 0.03, 0.3, 3.0])
"""Each part of the model takes the likeliest of these variances, in units of the variance of the results."""
MISFIT = 0.15
"""Poor values fall off cliffs that no smooth model follows, so a result is doubted by this share of its shortfall."""


class Model:
    """Strength is the sum of a part for each parameter alone, and one for all of them together."""

    def __init__(self, space: Space, rounds: Sequence[Round]) -> None:
        self._spans = [*space.spans, slice(None)]
        rounds = [each for each in rounds if not each.failed]
        self.points = space.snapped(np.array([each.points for each in rounds]).reshape(-1, space.size))
        results = np.array([with_faults_last(each.results) for each in rounds])
        self._scale = float(np.sqrt(results.var(1).mean())) or 1.0
        errors = np.array([[each.error] for each in rounds]) / self._scale
        results = (results - results.mean(1, keepdims=True)) / self._scale
        shortfalls = np.maximum(results.max(1, keepdims=True) - results - 3 * errors, 0)
        noise = errors**2 + (MISFIT * shortfalls) ** 2 + 1e-4
        # Each round has a level of its own, which the wide prior leaves free.
        levels = 100 * np.kron(np.eye(len(rounds)), np.ones((results.shape[1],) * 2))
        self._results = results.ravel()
        self._rest = levels + np.diag(noise.ravel())
        parts = self._parts(self.points, self.points)
        self._sizes = self._likeliest_sizes(parts)
        self._inverse = np.linalg.inv(np.tensordot(self._sizes, parts, 1) + self._rest)

    def means(self, points: Floats) -> Floats:
        """Return the estimated strengths, in the units of the results. Only their differences mean anything."""
        return np.asarray(self._scale * self._prior(points, self.points) @ (self._inverse @ self._results))

    def covariance(self, points: Floats) -> Floats:
        known = self._prior(points, self.points)
        return np.asarray(self._scale**2 * (self._prior(points, points) - known @ self._inverse @ known.T))

    def _prior(self, these: Floats, those: Floats) -> Floats:
        return np.tensordot(self._sizes, self._parts(these, those), 1)

    def _parts(self, these: Floats, those: Floats) -> Floats:
        """Return each part's Matérn covariance of order 5/2."""
        parts = []
        for span in self._spans:
            one = these[:, span]
            other = those[:, span]
            squares = np.maximum((one**2).sum(1)[:, None] + (other**2).sum(1) - 2 * one @ other.T, 0)
            far = np.sqrt(5 * squares) / (LENGTH if span.stop else JOINT_LENGTH)
            parts.append((1 + far + far**2 / 3) * np.exp(-far))
        return np.array(parts)

    def _likeliest_sizes(self, parts: Floats) -> Floats:
        sizes = np.full(len(parts), SIZES[2])
        for place, part in enumerate(parts):
            others = np.tensordot(sizes, parts, 1) - sizes[place] * part + self._rest
            sizes[place] = min(SIZES, key=lambda size: self._surprise(others + size * part))
        return sizes

    def _surprise(self, covariance: Floats) -> float:
        """Return twice the negative log-likelihood of the results, but for a constant."""
        return float(
            np.linalg.slogdet(covariance).logabsdet + self._results @ np.linalg.solve(covariance, self._results)
        )


def with_faults_last(results: Sequence[float | None]) -> list[float]:
    """Put the candidates that faulted clearly below the others of their round."""
    sound = [result for result in results if result is not None] or [0.0]
    last = min(sound) - (max(sound) - min(sound) or 1.0)
    return [last if result is None else result for result in results]
