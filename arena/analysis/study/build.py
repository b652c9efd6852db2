"""Build the report of a study, in format 1. docs/studies.md describes its JSON."""

from collections.abc import Iterator, Sequence
from itertools import combinations
from pathlib import Path
from typing import NamedTuple

import msgspec
import numpy as np
from numpy.typing import NDArray

from arena.analysis.reports.build import Analysis
from arena.analysis.reports.model import BotResult, Report
from arena.core.errors import InputError
from arena.core.text import counted, listed, path_text
from arena.tournament.labels import run_labels
from arena.tournament.store.folders import find_run
from arena.tournament.store.reader import RunReader
from arena.tournament.study.plan import Axis, Plan, Values, Variant, combinations_of, is_within

FORMAT = 1
RUN_AXIS = "run"
"""The one axis of runs that are set side by side."""


class Cell(msgspec.Struct):
    values: Values
    report: Report


class Reversal(msgspec.Struct):
    """Two bots of which `bot` is significantly ahead in some cells, and significantly behind in others.

    Two variants of one bot share no cell. They go by their labels, and have only the values of the rules.
    """

    bot: str
    other: str
    ahead_in: list[Values]
    behind_in: list[Values]


class StudyReport(msgspec.Struct, kw_only=True):
    format: int = FORMAT
    name: str
    folder: str | None
    finished: bool
    matches: int
    axes: list[Axis]
    cells: list[Cell]
    reversals: list[Reversal]
    summary: str = ""


class Setting(NamedTuple):
    """One run, with its values, its report on all its bots, and which variant each of those is."""

    values: Values
    report: Report
    variants: dict[str, Variant]
    """They are keyed by their labels, which the report has."""

    def results(self) -> Iterator[tuple[Variant, BotResult]]:
        """Yield the bots in the order of the config, so that each keeps its colour from chart to chart."""
        by_label = {bot.name: bot for bot in self.report.bots}
        return ((variant, by_label[label]) for label, variant in self.variants.items())


class _Ordered(NamedTuple):
    """The significant leads in a cell, as a matrix over the run's bots, and each of the cell's bots' place in it."""

    values: Values
    real: NDArray[np.bool_]
    places: dict[str, int]


class Findings(NamedTuple):
    report: StudyReport
    settings: list[Setting]


def study_findings(folder: Path, with_style: bool) -> Findings:
    plan = Plan.read(folder)
    runs = {find_run(folder / each.folder): each.values for each in plan.runs}
    return _findings(plan.name, folder, plan.axes, runs, plan.variants, with_style)


def side_by_side(folders: Sequence[Path], with_style: bool) -> Findings:
    """Return the findings of some runs, as if they were a study's. Bots of the same label count as the same bot."""
    runs = {folder: {RUN_AXIS: name} for folder, name in zip(folders, run_names(folders), strict=True)}
    axis = Axis(RUN_AXIS, [values[RUN_AXIS] for values in runs.values()])
    return _findings("Runs side by side", None, [axis], runs, None, with_style)


def run_names(folders: Sequence[Path]) -> list[str]:
    """Return the folders' names, or their paths if two have the same name."""
    if len({folder.resolve() for folder in folders}) < len(folders):
        raise InputError("the same run is named twice")
    are_distinct = len({folder.resolve().name for folder in folders}) == len(folders)
    return [path_text(folder.resolve().name if are_distinct else folder) for folder in folders]


def _findings(
    name: str,
    folder: Path | None,
    axes: list[Axis],
    runs: dict[Path, Values],
    variants: list[Variant] | None,
    with_style: bool,
) -> Findings:
    combinations_by_number = list(enumerate(combinations_of(axes)))
    settings = []
    cells: dict[int, Cell] = {}
    orders: dict[int, _Ordered] = {}
    among_variants = []
    for path, values in runs.items():
        with RunReader(path) as run:
            if run.settings.is_diff:
                raise InputError(f"{path} is a diff, which has no standings to set beside others")
            analysis = Analysis(run, with_style=with_style)
            labels = run_labels(run.settings)
            own = _variants_of(run, labels, variants)
            whole = analysis.report(dict(enumerate(labels)))
            settings.append(Setting(values, whole, dict(zip(labels, own, strict=True))))
            real = analysis.ranking(range(len(own)), rankings=len(runs)).real
            are_siblings = np.array([[one.bot == other.bot for other in own] for one in own])
            among_variants.append(_Ordered(values, real & are_siblings, {label: at for at, label in enumerate(labels)}))
            for number, cell in combinations_by_number:
                if is_within(values, cell):
                    names = {place: each.bot for place, each in enumerate(own) if is_within(each.values, cell)}
                    cells[number] = Cell(cell, analysis.report(names))
                    orders[number] = _Ordered(cell, real, {bot: place for place, bot in names.items()})
    report = StudyReport(
        name=name,
        folder=path_text(folder) if folder else None,
        finished=all(setting.report.finished for setting in settings),
        matches=sum(setting.report.matches for setting in settings),
        axes=axes,
        cells=[cells[number] for number in sorted(cells)],
        reversals=[*_reversals([orders[number] for number in sorted(orders)]), *_reversals(among_variants)],
    )
    report.summary = _summary(report)
    return Findings(report, settings)


def _variants_of(run: RunReader, labels: list[str], variants: list[Variant] | None) -> list[Variant]:
    by_name = {variant.name: variant for variant in variants or ()}
    return [by_name.get(name, Variant(name, label, {})) for name, label in zip(run.settings.names, labels, strict=True)]


def _reversals(orders: Sequence[_Ordered]) -> Iterator[Reversal]:
    """Yield the pairs whose order really changes. The runs share one error rate, so all the leads hold at once."""
    ahead_in: dict[tuple[str, str], list[Values]] = {}
    for values, real, places in orders:
        names = list(places)
        chosen = list(places.values())
        for row, column in np.argwhere(real[np.ix_(chosen, chosen)]).tolist():
            ahead_in.setdefault((names[row], names[column]), []).append(values)
    bots = dict.fromkeys(bot for order in orders for bot in order.places)
    for one, other in combinations(bots, 2):
        if (one, other) in ahead_in and (other, one) in ahead_in:
            yield Reversal(one, other, ahead_in[one, other], ahead_in[other, one])


def _summary(report: StudyReport) -> str:
    if not report.matches:
        return "Nothing is rated yet: no block is finished."
    if not report.reversals:
        return "At 95% confidence, no two bots are shown to change places from one setting to another."
    pairs = listed((f"{each.bot} with {each.other}" for each in report.reversals), 4)
    return f"At 95% confidence, the order really changes for {counted(len(report.reversals), 'pair')} of bots: {pairs}."
