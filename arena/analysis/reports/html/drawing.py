"""Draw charts with matplotlib in one style, as SVG."""

import io
import logging
import re
import threading
import warnings
from collections.abc import Callable, Iterable, Sequence
from typing import Any, NamedTuple

from arena.core.text import printable, short_names

# The first import of matplotlib announces building its cache of fonts, and a report prints nothing but itself.
logging.getLogger("matplotlib").setLevel(logging.ERROR)

import matplotlib.style  # noqa: E402
from matplotlib.axes import Axes  # noqa: E402
from matplotlib.figure import Figure  # noqa: E402

__all__ = ["COLOURS", "Axes", "Chart", "chart", "labels", "margins"]

WIDTH_INCHES = 5.0
COLOURS = ["#2463a8", "#d9731a", "#2c8a57", "#b8333f", "#7d55b5", "#8a6240", "#cc5fa4", "#666", "#9a9a16", "#1a9fb0"]
_STYLE: Any = {
    "svg.fonttype": "none",
    "text.parse_math": False,  # Otherwise a name with two dollar signs would be a formula.
    "font.size": 10,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.axisbelow": True,
    "axes.formatter.useoffset": False,
    "grid.color": "#e4e4e4",
    "legend.frameon": False,
}
_DRAWING = threading.Lock()
"""matplotlib keeps its style in a global, and a server draws in several threads."""


class Chart(NamedTuple):
    title: str
    svg: str
    lines: Sequence[str] = ()
    """The names of the chart's lines, in order. A reader can pick one to see its line."""


def chart(title: str, inches: float, draw: Callable[..., None], *data: object) -> Chart:
    output = io.StringIO()
    # The salt makes the ids the same from run to run, and different from chart to chart.
    with _DRAWING, matplotlib.style.context(["default", _STYLE | {"svg.hashsalt": title}]), warnings.catch_warnings():
        # matplotlib warns of letters that its font lacks, but the browser draws the text.
        warnings.simplefilter("ignore")
        figure = Figure((WIDTH_INCHES, inches))
        draw(figure.add_subplot(), *data)
        figure.savefig(output, format="svg", metadata=dict.fromkeys(("Date", "Creator", "Format", "Type")))
    svg = output.getvalue()
    svg = re.sub(r'<g id="line-(\d+)"', r'<g data-line="\1"', svg[svg.index("<svg") :])
    return Chart(title, re.sub(r'<g id="[^"]*"', "<g", svg))


def labels(names: Iterable[str]) -> list[str]:
    return short_names([re.sub("[\ufffe\uffff]", "?", printable(name)) for name in names], 18)


def margins(axes: Axes, left: float, right: float, bottom: float) -> None:
    """Set the margins, in inches. matplotlib's own layout would draw each chart three times."""
    figure = axes.get_figure(root=True)
    assert figure
    wide, high = figure.get_size_inches()
    left = min(left, wide / 2)
    right = min(right, wide / 2)
    figure.subplots_adjust(left / wide, bottom / high, 1 - right / wide, 1 - 0.1 / high)
