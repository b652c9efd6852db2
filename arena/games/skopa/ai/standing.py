# cython: boundscheck=False, wraparound=False, initializedcheck=False
"""What the points of a Skopa deal are worth, given the score of the match. standing.pxd gives the C types.

The estimate of the chance to win is our own: a logistic function of the lead, which steepens towards the target.
"""

from typing import Any

from arena.games import maths

POINTS_WEIGHT = 0.25
"""Points keep this weight beside the chance to win, so that a match as good as won or lost is still played well."""
WIDEST_LEAD = 5
"""Few deals end with a larger lead."""


class Standing:
    """The `score` by side, in a match to `target`. With a target of 0, only the points of the deal count."""

    def __init__(self, sides: int, score: list[int], target: int) -> None:
        self.sides = sides
        self.score = [*score, 0][:3]
        self.target = target
        # At an even score, one more point is then worth about one.
        self._win_value = 4 * self._logistic_scale(min(max(score) + 2, target - 1))
        self._best = [0.0, 0.0, 0.0]
        self._worst = [0.0, 0.0, 0.0]
        for side in range(sides):
            self._best[side] = self._usual_value(side, WIDEST_LEAD)
            self._worst[side] = self._usual_value(side, -WIDEST_LEAD)

    def value(self, points: Any, side: int) -> float:
        """Return what it is worth to a side that the deal ends with these points."""
        lead = lead_of(points, side, self.sides)
        if not self.target:
            return lead
        top = 0
        for other in range(self.sides):
            top = max(top, self.score[other] + points[other])
        scale = self._logistic_scale(top)
        expected_wins = 0.0
        for other in range(self.sides):
            if other != side:
                ahead = self.score[side] + points[side] - self.score[other] - points[other]
                expected_wins += 1 / (1 + maths.exp(min(-ahead / scale, 30)))
        return POINTS_WEIGHT * lead + (1 - POINTS_WEIGHT) * self._win_value * expected_wins / (self.sides - 1)

    def in_points(self, value: float, side: int) -> float:
        """Rescale a side's `value`, so that it equals the lead in a deal that is won or lost by WIDEST_LEAD."""
        best = self._best[side]
        worst = self._worst[side]
        return WIDEST_LEAD * (2 * value - best - worst) / (best - worst)

    def bonus(self, sweeps: Any, side: int, lead: int) -> float:
        """Return what a side would gain beyond the bare points, if it added this lead to the sweeps so far."""
        points = [sweeps[0], sweeps[1], sweeps[2]]
        _add_usual_points(points, side, lead)
        return self.in_points(self.value(points, side), side) - lead_of(points, side, self.sides)

    def _usual_value(self, side: int, lead: int) -> float:
        points = [0, 0, 0]
        _add_usual_points(points, side, lead)
        return self.value(points, side)

    def _logistic_scale(self, top: int) -> float:
        """Estimate the lead that makes the odds of winning e to 1, when the leader has `top` points."""
        return 0.05 if top >= self.target else maths.sqrt(self.target - top + 0.5)


def lead_of(points: Any, side: int, sides: int) -> float:
    """Return a side's points, less the mean of the other sides' points."""
    others = 0
    for other in range(sides):
        others += points[other] * (other != side)
    return float(points[side] - others / (sides - 1.0))


def _add_usual_points(points: Any, side: int, lead: int) -> None:
    """Add the points of a usual deal in which a side has this lead over each of the others."""
    own = (WIDEST_LEAD + lead) // 2
    for other in range(3):
        points[other] += own if other == side else own - lead
