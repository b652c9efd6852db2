"""The charts of a run's report."""

from collections.abc import Sequence
from datetime import UTC, datetime

import numpy as np

from arena.analysis.replay.renderer import width
from arena.analysis.reports.history import RunHistory
from arena.analysis.reports.html.drawing import COLOURS, Axes, Chart, chart, labels, margins
from arena.analysis.reports.model import BotResult, FigureName, Report
from arena.analysis.reports.sections import SHARE_MATRIX_TITLE, shown_figures
from arena.analysis.reports.sentence import FIGURE_NAMES
from arena.games.parts.scoring import Breakdown, Scoring
from arena.tournament.stats.blocks import Floats

MOST_LINES = 10
MOST_LABELLED_CELLS = 10
MOST_ROWS = 20
MOST_DATES = 4
MOST_IN_OVERVIEW = 100
"""The most bots in the heat map. With more, it is only noise."""


def charts(report: Report, scoring: Scoring, history: RunHistory, places: Sequence[int]) -> list[Chart]:
    """Return the report's charts. `places` gives each of the report's bots its place in the run's settings."""
    rated = [bot for bot in report.bots if bot.pool is not None]
    if not rated:
        return []
    shown = rated[:MOST_ROWS]
    cut = f" (the first {MOST_ROWS})" if len(rated) > MOST_ROWS else ""
    wide_cut = f" (the first {MOST_IN_OVERVIEW})" if len(rated) > MOST_IN_OVERVIEW else ""
    placed = [bot for bot in rated if not bot.benched][:MOST_IN_OVERVIEW]  # The places are those of the standings.
    heat_map_title = f"{SHARE_MATRIX_TITLE}{wide_cut}; hatched where they never met"
    height = 0.9 + 0.27 * len(shown)
    breakdowns = [breakdown for bot in shown if (breakdown := scoring.breakdown(bot.figures))]
    figures = [(key, FIGURE_NAMES[key][0].upper() + FIGURE_NAMES[key][1:]) for key in shown_figures(report)]
    _, ranking_name = figures[0]
    convergence = chart(f"{ranking_name} as the run went on", 3.3, _convergence, history, rated, places)
    drawn = [chart(f"{name}, with 95% intervals{cut}", height, _intervals, shown, key) for key, name in figures]
    if placed and not any(bot.opponent for bot in report.bots):
        drawn.append(chart(heat_map_title, min(height + 1.2, 5), _heat_map, report, placed))
    drawn.append(convergence._replace(lines=[bot.name for bot in rated]))
    if breakdowns:
        drawn.append(chart(f"{breakdowns[0].title}, by source{cut}", height + 0.6, _sources, shown, breakdowns))
    drawn.append(chart(f"Thinking time, ms per decision{cut}", height + 0.6, _thinking, shown))
    return drawn


def versions_chart(
    title: str, history: RunHistory, marks: Sequence[tuple[float, int]], versions: dict[str, int]
) -> Chart:
    """Chart the figures of these bots of a league, each given with its place.

    The axis advances with the matches, and is labelled with dates if they were kept. A league stands still for most
    of the time, so on an axis of time each day's play would be a vertical line.
    """
    times = history.times(marks)
    if not np.isfinite(times).any():
        return chart(f"{title} by matches played in the league", 2.8, _versions, history, None, versions)
    return chart(f"{title} by date, in UTC", 2.8, _versions, history, times, versions)


def _versions(axes: Axes, history: RunHistory, times: Floats | None, versions: dict[str, int]) -> None:
    figures = np.array(history.figures)[:, list(versions.values())]
    names = labels(versions)
    lines = axes.plot(history.matches, figures, color="#d5d5d5", marker=".", markersize=4)
    for line, colour in zip(reversed(lines), COLOURS, strict=False):
        line.set_color(colour)
    axes.legend(lines[-MOST_LINES:], names[-MOST_LINES:], loc="center left", bbox_to_anchor=(1, 0.5), handlelength=1)
    margins(axes, 0.6, 0.085 * max(map(width, names)) + 0.6, 0.55)
    axes.grid(axis="y")
    if times is None:
        _count_matches(axes)
    else:
        _date_matches(axes, history.matches, times)


def _count_matches(axes: Axes) -> None:
    axes.set_xlabel("Matches")
    axes.locator_params("x", nbins=4, integer=True)
    axes.xaxis.set_major_formatter("{x:,.0f}")


def _date_matches(axes: Axes, matches: Sequence[int], times: Floats) -> None:
    """Mark where each day's play begins, or each minute's within a single day, and label as many as have room."""
    dated = {
        played: datetime.fromtimestamp(time, UTC)
        for played, time in zip(matches, times, strict=True)
        if np.isfinite(time)
    }
    first = min(dated.values())
    last = max(dated.values())
    is_one_day = first.date() == last.date()
    starts: dict[str, int] = {}
    for played, moment in dated.items():
        day = f"{moment.day} {moment:%b}" + f"\n{moment.year}" * (first.year != last.year)
        starts.setdefault(f"{moment:%H:%M}" if is_one_day else day, played)
    labelled: dict[int, str] = {}
    for label, played in starts.items():
        if not labelled or played - max(labelled) >= (matches[-1] - matches[0]) / (MOST_DATES + 0.5):
            labelled[played] = label
    axes.set_xticks(list(labelled), list(labelled.values()))
    axes.set_xticks(list(starts.values()), minor=True)
    axes.grid(axis="x", which="major" if is_one_day else "both")
    if first.year == last.year:
        period = f"{first.day} {first:%b %Y}" if is_one_day else str(first.year)
        axes.set_xlabel(f"{period}, spaced by matches played")
    else:
        axes.set_xlabel("Spaced by matches played")
        axes.figure.subplots_adjust(bottom=0.26)  # The years take a second line.


def _labels(bots: list[BotResult]) -> list[str]:
    return labels(bot.name for bot in bots)


def _label_inches(bots: list[BotResult]) -> float:
    """Return the width of the widest of these bots' labels."""
    return 0.085 * max(map(width, _labels(bots)))


def _name_rows(axes: Axes, bots: list[BotResult], legend: bool = False) -> None:
    margins(axes, _label_inches(bots) + 0.25, 0.25, 0.7 if legend else 0.35)
    axes.set_yticks(range(len(bots)), _labels(bots))
    axes.set_ylim(len(bots) - 0.4, -0.6)
    axes.grid(axis="x")


def _intervals(axes: Axes, bots: list[BotResult], figure: FigureName) -> None:
    values, lows, highs = np.array([bot.estimate(figure) for bot in bots], dtype=float).T
    rows = np.arange(len(bots))
    axes.hlines(rows, np.fmin(lows, values), np.fmax(highs, values), color=COLOURS[0], linewidth=3, alpha=0.45)
    # An arrow marks a figure that has only one bound.
    only_low = np.isnan(highs) & ~np.isnan(lows)
    only_high = np.isnan(lows) & ~np.isnan(highs)
    for marker, which in ((">", only_low), ("<", only_high), ("o", ~(only_low | only_high))):
        axes.plot(values[which], rows[which], marker, color=COLOURS[0])
    _name_rows(axes, bots)


def _heat_map(axes: Axes, report: Report, bots: list[BotResult]) -> None:
    place = {bot.name: at for at, bot in enumerate(bots)}
    shares = np.full((len(bots), len(bots)), np.nan)
    for meeting in (each for each in report.head_to_head if each.bot in place and each.opponent in place):
        one = place[meeting.bot]
        other = place[meeting.opponent]
        shares[one, other] = 100 * (meeting.share or 0)
        shares[other, one] = 100 - 100 * (meeting.share or 0)
    # An empty cell lets the hatching through. Any plain colour would read as a share.
    axes.patch.set(hatch="////", edgecolor="#b5b5b5")
    image = axes.imshow(shares, "RdBu", vmin=0, vmax=100, aspect="auto", interpolation="none")
    ticks = range(0, len(bots), -(-len(bots) // 20))
    names = _labels(bots)
    axes.set_yticks(ticks, [f"{at + 1}. {names[at]}" for at in ticks])
    ticks = range(0, len(bots), -(-len(bots) // MOST_LABELLED_CELLS))
    axes.set_xticks(ticks, [str(at + 1) for at in ticks])
    margins(axes, _label_inches(bots) + 0.55, 0.4, 0.35)
    axes.spines[:].set_visible(False)
    if len(bots) > MOST_LABELLED_CELLS:
        axes.figure.colorbar(image, format="%d%%")
        return
    for row, column in np.argwhere(~np.isnan(shares)):
        colour = "white" if abs(shares[row, column] - 50) > 28 else "black"
        axes.text(column, row, f"{shares[row, column]:.0f}%", ha="center", va="center", color=colour, size=9)


def _convergence(axes: Axes, history: RunHistory, bots: list[BotResult], places: Sequence[int]) -> None:
    figures = np.array(history.figures)
    lines = axes.plot(history.matches, figures[:, places[: len(bots)]], color="#d5d5d5", linewidth=0.6, markersize=3)
    for number, line in enumerate(lines):
        # A bot that joined after the last checkpoint but one has no line, so a dot marks the end of each.
        line.set(gid=f"line-{number}", marker=".", markevery=[-1])
    for line, colour in zip(lines, COLOURS, strict=False):
        line.set(color=colour, linewidth=1.5, markersize=6, zorder=3)
    axes.legend(
        lines[:MOST_LINES], _labels(bots)[:MOST_LINES], loc="center left", bbox_to_anchor=(1, 0.5), handlelength=1
    )
    margins(axes, 0.6, _label_inches(bots[:MOST_LINES]) + 0.6, 0.55)
    _count_matches(axes)
    axes.grid(axis="y")


def _sources(axes: Axes, bots: list[BotResult], breakdowns: list[Breakdown]) -> None:
    parts = [breakdown.parts for breakdown in breakdowns]
    above = np.zeros(len(bots))
    below = np.zeros(len(bots))
    for source, colour in zip(parts[0], COLOURS, strict=False):
        points = np.array([own[source] for own in parts])
        axes.barh(range(len(bots)), points, 0.7, np.where(points < 0, below, above), color=colour, label=source)
        above = above + np.maximum(points, 0)
        below = below + np.minimum(points, 0)
    axes.axvline(0, color="black", linewidth=0.8)
    _name_rows(axes, bots, legend=True)
    axes.figure.legend(loc="lower center", ncols=5, handlelength=0.8, columnspacing=0.9, handletextpad=0.4)


def _thinking(axes: Axes, bots: list[BotResult]) -> None:
    for key, name, marker, colour in (("think_ms", "Mean", "o", 0), ("slowest_ms", "Slowest", "D", 1)):
        times = [max(getattr(bot, key) or 0, 1e-3) for bot in bots]
        axes.semilogx(times, range(len(bots)), marker, color=COLOURS[colour], label=name)
    low, high = np.log10(axes.get_xlim())
    axes.set_xlim(10 ** np.floor(low), 10 ** np.ceil(high))
    axes.xaxis.set_major_formatter("{x:g}")
    axes.minorticks_off()
    _name_rows(axes, bots, legend=True)
    axes.figure.legend(loc="lower center", ncols=2)
