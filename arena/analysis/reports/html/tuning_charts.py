"""Two charts for each parameter of a tuning: the path that it took, and its effect on the bot's strength."""

from collections.abc import Sequence

import numpy as np

from arena.analysis.reports.html.drawing import COLOURS, Axes, Chart, chart, labels, margins
from arena.analysis.reports.model import SearchSummary, Tuned
from arena.core.text import printable, typed
from arena.tournament.stats.blocks import Floats
from arena.tournament.store.reader import RunReader
from arena.tournament.tuning.model import GaussianProcess
from arena.tournament.tuning.space import Space
from arena.tournament.tuning.state import Value

INCHES = 2.4
STEPS = 41


def tuning_charts(run: RunReader, search: SearchSummary) -> list[Chart]:
    tuning = run.settings.tuning
    drawn = []
    assert tuning
    if not any(result is not None for each in tuning.rounds for result in each.results):
        return []
    space = Space(tuning.parameters)
    best = {each.name: each.best for each in search.parameters}
    model = GaussianProcess(space, tuning.rounds)
    unit, scale = ("Points per match", 1) if run.scoring.ranked_by == "score" else ("Share of results, in %", 100)
    for each in search.parameters:
        tried = [[space.values(point)[each.name] for point in played.points] for played in tuning.rounds]
        values = _grid(each)
        points = space.snapped(np.array([space.point(best | {each.name: value}) for value in (each.best, *values)]))
        means = scale * model.means(points)
        covariance = scale**2 * model.covariance(points)
        # The standard error of each value's difference from the best, which is the first point.
        errors = np.sqrt(np.maximum(covariance.diagonal() + covariance[0, 0] - 2 * covariance[0], 0))
        effect = values, (means - means[0])[1:], 1.96 * errors[1:], unit
        drawn.append(chart(f"{printable(each.name)}: the values tried, and the best guess", INCHES, _path, each, tried))
        drawn.append(
            chart(f"{printable(each.name)}: its estimated effect, with a 95% band", INCHES, _effect, each, *effect)
        )
    return drawn


def _grid(parameter: Tuned) -> list[Value]:
    if parameter.low is None or parameter.high is None:
        return parameter.choices or []
    values = np.linspace(parameter.low, parameter.high, STEPS)
    return list((np.unique(values.round()) if parameter.kind == "integer" else values).tolist())


def _coordinates(parameter: Tuned, values: Sequence[Value]) -> Floats:
    return np.array([parameter.choices.index(value) if parameter.choices else value for value in values], dtype=float)


def _path(axes: Axes, parameter: Tuned, tried: list[list[Value]]) -> None:
    axes.plot(
        range(1, len(tried) + 1), [_coordinates(parameter, row) for row in tried], ".", color="#b5b5b5", markersize=3
    )
    axes.plot(_coordinates(parameter, parameter.path), color=COLOURS[0], marker="o", markevery=[-1])
    if parameter.choices:
        axes.set_yticks(range(len(parameter.choices)), labels(map(typed, parameter.choices)))
    axes.set_xlabel("Rounds")
    axes.locator_params("x", integer=True)
    margins(axes, 1.4 if parameter.choices else 0.7, 0.2, 0.55)


def _effect(axes: Axes, parameter: Tuned, values: list[Value], means: Floats, half_widths: Floats, unit: str) -> None:
    coordinates = _coordinates(parameter, values)
    if parameter.choices:
        axes.errorbar(coordinates, means, half_widths, fmt="o", color=COLOURS[0])
        axes.set_xticks(coordinates, labels(map(typed, values)))
    else:
        axes.fill_between(
            coordinates, means - half_widths, means + half_widths, color=COLOURS[0], alpha=0.2, linewidth=0
        )
        axes.plot(coordinates, means, color=COLOURS[0])
    for name, value, colour in (("start", parameter.start, COLOURS[1]), ("best", parameter.best, COLOURS[2])):
        if value is not None:
            axes.axvline(_coordinates(parameter, [value])[0], color=colour, linestyle="--", linewidth=1, label=name)
    axes.legend(loc="lower right", handlelength=1)
    axes.set_ylabel(unit)
    axes.set_xlabel("The others are held at their best values")
    axes.grid(axis="y")
    margins(axes, 0.8, 0.2, 0.55)
