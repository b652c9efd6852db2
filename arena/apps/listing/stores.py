"""Describe a store for the list. The figures are those of its report, so that the two always agree."""

from pathlib import Path

from arena.analysis.diff.findings import Diff, build_diff
from arena.analysis.output import estimate_text
from arena.analysis.reports.build import build_report
from arena.analysis.reports.model import Report
from arena.apps.listing.model import Item, Kind, moment
from arena.core.text import assigned, listed, path_text, shorten
from arena.tournament.labels import run_labels
from arena.tournament.settings import Settings
from arena.tournament.store.reader import RunReader


def describe_store(folder: Path) -> Item:
    with RunReader(folder) as run:
        settings = run.settings
        labels = run_labels(settings)
        verdict = None
        if settings.is_diff:
            diff = build_diff(run, labels)
            result = _diff_result(diff)
            summary = diff.summary
        else:
            report = build_report(run, labelled=True)
            result = _report_result(report)
            summary = report.summary
            verdict = report.verdict or None
        matches = run.stored_matches()
        planned = settings.blocks * run.shape.block_matches
        if tuning := settings.tuning:
            matches += tuning.matches_in(len(tuning.rounds))
            planned += tuning.matches_in(tuning.planned_rounds)
        if disqualified := sorted(run.discipline().disqualified):
            result += f"; {listed((labels[bot] for bot in disqualified), 2)} disqualified"
        return Item(
            path=path_text(folder),
            kind=_kind(settings),
            time=moment(run.started),
            game=settings.game,
            bots=labels,
            matches=matches,
            planned_matches=None if settings.league else planned,
            finished=None if settings.league else run.finished(),
            verdict=verdict,
            result=result,
            summary=summary,
        )


def _kind(settings: Settings) -> Kind:
    if settings.league:
        return "league"
    if settings.final:
        return "final"
    if settings.tuning:
        return "tuning"
    if settings.is_diff:
        return "diff"
    return "comparison" if settings.stop else "run"


def _report_result(report: Report) -> str:
    if report.search and not report.matches:
        return f"{report.search.rounds} of {report.search.planned_rounds} rounds searched"
    if test := report.test:
        verdict = str(report.verdict) if report.finished else "no verdict yet"
        result = f"{shorten(assigned(report.best), 40)}: {verdict}" if report.best else verdict
        if test.gap is None:
            return result
        unit, form = ("Elo", "+,.0f") if report.gaps_in == "elo" else ("points", "+,.1f")
        return f"{result}, {estimate_text(test.gap, test.gap_low, test.gap_high, form, unit)}"
    placed = [bot for bot in report.bots if bot.place_low]
    leaders = [bot.name for bot in placed if bot.place_low == 1]
    if not report.gaps:
        return "nothing ranked"
    if len({bot.pool for bot in placed}) > 1:
        return "no order, as some bots never met"
    if len(leaders) == len(placed):
        return "no clear difference"
    return f"{leaders[0]} is best" if len(leaders) == 1 else f"best is one of {listed(leaders, 3)}"


def _diff_result(diff: Diff) -> str:
    total = diff.total
    if not total.decisions:
        return "nothing compared"
    if not total.different:
        return "no move differs"
    result = f"{100 * total.different / total.decisions:.3g}% differ"
    if total.gain is None:
        return result
    return f"{result}, {estimate_text(total.gain, total.gain_low, total.gain_high, '+,.2f', 'a deal')}"
