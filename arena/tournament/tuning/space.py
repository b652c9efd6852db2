"""Optimisers search a cube whose sides run from 0 to 1. A space turns its points into values of the parameters."""

import math
from collections.abc import Mapping, Sequence

import numpy as np

from arena.tournament.stats.blocks import Floats
from arena.tournament.tuning.state import Parameter, Value

REAL_STEPS = 300
"""A real value is rounded to the fewest decimals that leave its range at least this many steps."""


class Space:
    """A number has one coordinate. A choice has one for each alternative, and takes that of the largest."""

    def __init__(self, parameters: Sequence[Parameter]) -> None:
        self.parameters = parameters
        ends = np.cumsum([len(parameter.choices) or 1 for parameter in parameters])
        self.spans = [slice(start, end) for start, end in zip([0, *ends], ends, strict=False)]
        self.size = int(ends[-1])

    def values(self, point: Sequence[float] | Floats) -> dict[str, Value]:
        return {each.name: _value(each, point[span]) for each, span in zip(self.parameters, self.spans, strict=True)}

    def point(self, values: Mapping[str, object]) -> Floats:
        """Return the point of these values. A parameter that has none lies in the middle."""
        point = np.full(self.size, 0.5)
        for parameter, span in zip(self.parameters, self.spans, strict=True):
            if parameter.name in values:
                point[span] = _coordinates(parameter, values[parameter.name])
        return point

    def snapped(self, points: Floats) -> Floats:
        """Move each row into the cube, and to the very point of its integers and choices."""
        points = np.clip(points, 0, 1)
        for parameter, span in zip(self.parameters, self.spans, strict=True):
            own = points[:, span]
            if parameter.kind == "choice":
                own[:] = 0.25 + np.eye(own.shape[1])[own.argmax(1)] / 2
            elif parameter.kind == "integer":
                count = parameter.high - parameter.low + 1
                own[:] = (np.minimum(np.floor(own * count), count - 1) + 0.5) / count
        return points


def _value(parameter: Parameter, coordinates: Sequence[float] | Floats) -> Value:
    if parameter.kind == "choice":
        return parameter.choices[int(np.argmax(coordinates))]
    share = float(coordinates[0])
    width = parameter.high - parameter.low
    if parameter.kind == "integer":
        return int(min(parameter.low + math.floor(share * (width + 1)), parameter.high))
    decimals = math.ceil(math.log10(REAL_STEPS / width))
    return min(max(round(parameter.low + share * width, decimals) + 0.0, parameter.low), parameter.high)


def _coordinates(parameter: Parameter, value: object) -> list[float]:
    if parameter.kind == "choice":
        return [0.75 if choice == value else 0.25 for choice in parameter.choices]
    assert isinstance(value, int | float)
    width = parameter.high - parameter.low
    return [
        (value - parameter.low + 0.5) / (width + 1) if parameter.kind == "integer" else (value - parameter.low) / width
    ]
