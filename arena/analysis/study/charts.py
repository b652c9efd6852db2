"""The charts of a study: strength against each numeric axis, and against thinking time."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import cycle, islice
from typing import NamedTuple

import numpy as np

from arena.analysis.replay.renderer import width
from arena.analysis.reports.html.drawing import COLOURS, Axes, Chart, chart, labels, margins
from arena.analysis.reports.model import BotResult
from arena.analysis.reports.sentence import FIGURE_NAMES
from arena.analysis.study.build import Findings, Setting
from arena.analysis.study.formats import axis_label, described
from arena.tournament.study.plan import Axis, Values

MOST_CHARTS_AN_AXIS = 8
MOST_LINES = len(COLOURS)
LOG_SCALE_FROM = 20
"""An axis is logarithmic if its largest value is this many times its smallest."""


class _Point(NamedTuple):
    x: float
    value: float
    low: float | None
    high: float | None


Lines = dict[str, list[_Point]]


def study_charts(findings: Findings) -> list[Chart]:
    report, settings = findings
    drawn: list[Chart] = []
    for axis in filter(_is_numeric, report.axes):
        drawn += islice(_axis_charts(axis, settings), MOST_CHARTS_AN_AXIS)
    return [*drawn, *islice(_time_charts(settings), MOST_CHARTS_AN_AXIS)]


def _is_numeric(axis: Axis) -> bool:
    return len(axis.values) > 1 and all(type(value) in (int, float) for value in axis.values)


def _axis_charts(axis: Axis, settings: Sequence[Setting]) -> Iterator[Chart]:
    """Yield a chart for each combination of the other rules, with a line for each bot that the axis concerns."""
    facets = defaultdict[str, Lines](lambda: defaultdict(list))
    for setting in settings:
        for variant, bot in setting.results():
            values = setting.values | variant.values
            if axis.name in values and (point := _point(values[axis.name], bot, setting)):
                own = described(_without(variant.values, axis))
                line = bot.name if axis.name in setting.values else own or variant.bot
                facets[described(_without(setting.values, axis))][line].append(point)
    for facet, lines in facets.items():
        yield _chart(settings[0], axis_label(axis.name), facet, lines, axis.values)


def _time_charts(settings: Sequence[Setting]) -> Iterator[Chart]:
    for setting in settings:
        lines: Lines = defaultdict(list)
        for variant, bot in setting.results():
            if point := _point(max(bot.think_ms or 0, 1e-3), bot, setting):
                lines[variant.bot].append(point)
        if lines:
            yield _chart(setting, "thinking time, ms per decision", described(setting.values), lines, ())


def _without(values: Values, axis: Axis) -> Values:
    return {name: value for name, value in values.items() if name != axis.name}


def _point(x: float, bot: BotResult, setting: Setting) -> _Point | None:
    value, low, high = bot.estimate(setting.report.gaps_in)
    return None if value is None else _Point(x, value, low, high)


def _chart(setting: Setting, x_name: str, facet: str, lines: Lines, ticks: Sequence[float]) -> Chart:
    figure = FIGURE_NAMES[setting.report.gaps_in]
    remarks = [facet] * bool(facet) + [f"the first {MOST_LINES}"] * (len(lines) > MOST_LINES)
    title = f"{figure[0].upper()}{figure[1:]} against {x_name}, with 95% intervals"
    shown = dict(islice(lines.items(), MOST_LINES))
    return chart(f"{title} ({'; '.join(remarks)})" if remarks else title, 3.2, _draw, x_name, shown, ticks)


def _draw(axes: Axes, x_name: str, lines: Lines, ticks: Sequence[float]) -> None:
    handles = []
    for points, colour in zip(lines.values(), cycle(COLOURS)):
        xs, values, lows, highs = np.array(sorted(points, key=lambda point: point.x), dtype=float).T
        axes.vlines(xs, np.fmin(lows, values), np.fmax(highs, values), color=colour, linewidth=3, alpha=0.4)
        handles += axes.plot(xs, values, marker="o", markersize=4, color=colour)
    everywhere = [point.x for points in lines.values() for point in points]
    if 0 < LOG_SCALE_FROM * min(everywhere) <= max(everywhere):
        axes.set_xscale("log")
        axes.minorticks_off()
    if 0 < len(ticks) <= 8:
        axes.set_xticks(ticks)
    axes.xaxis.set_major_formatter("{x:g}")
    names = labels(lines)
    axes.legend(handles, names, loc="center left", bbox_to_anchor=(1, 0.5), handlelength=1)
    margins(axes, 0.6, 0.085 * max(map(width, names)) + 0.6, 0.55)
    axes.set_xlabel(labels([x_name])[0] if ticks else x_name)
    axes.grid(axis="y")
