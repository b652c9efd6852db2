"""The mapping between the parameters' values and the unit cube that optimisers search."""

import math
from collections.abc import Mapping, Sequence

import numpy as np

from arena.tournament.stats.blocks import Floats
from arena.tournament.tuning.state import Parameter, Value

REAL_STEPS = 300
"""The fewest steps that a real parameter's range keeps when its values are rounded to a number of decimals."""


class Space:
    """The unit cube of some parameters. A number has one coordinate. A choice is one-hot, and decoded by argmax."""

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
        """Clip each row to the cube, and move its integers and choices to their canonical coordinates."""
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
    value = round(parameter.low + share * width, decimals) + 0.0  # Adding 0 turns -0.0 into 0.0.
    return min(max(value, parameter.low), parameter.high)


def _coordinates(parameter: Parameter, value: object) -> list[float]:
    if parameter.kind == "choice":
        return [0.75 if choice == value else 0.25 for choice in parameter.choices]
    assert isinstance(value, int | float)
    width = parameter.high - parameter.low
    if parameter.kind == "integer":
        return [(value - parameter.low + 0.5) / (width + 1)]
    return [(value - parameter.low) / width]
