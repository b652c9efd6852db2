"""A tuning's report: that of its final test, with the values that the search found and how it got there."""

import json
import shlex
from collections.abc import Iterator

from arena.analysis.output import Section, Table, Verbatim
from arena.analysis.reports.model import Report, SearchSummary, Tuned
from arena.analysis.reports.sentence import method_sentence
from arena.core.text import counted, listed, typed
from arena.tournament.settings import Settings
from arena.tournament.tuning.space import Space
from arena.tournament.tuning.state import CANDIDATES, Value


def with_search(report: Report, settings: Settings) -> Report:
    """Add the search to a tuning's report. While it goes on, `best` is its present guess."""
    tuning = settings.tuning
    start = settings.bots[1]
    assert tuning
    space = Space(tuning.parameters)
    path = [space.values(each.centre) for each in tuning.rounds]
    guess = path[-1] if path else space.values(space.point(start.options))
    best = tuning.best or guess
    report.best = best
    parameters = [
        Tuned(
            each.name,
            each.kind,
            None if each.choices else each.low,
            None if each.choices else each.high,
            list(each.choices) or None,
            start.options.get(each.name),
            best[each.name],
            [values[each.name] for values in (*path, best)],
        )
        for each in tuning.parameters
    ]
    report.search = SearchSummary(
        tuning.optimiser,
        "branches" if tuning.by_branches else "whole matches",
        [bot.name for bot in tuning.against],
        len(tuning.rounds),
        tuning.planned_rounds,
        tuning.matches_in(len(tuning.rounds)),
        sum(each.results.count(None) for each in tuning.rounds),
        parameters,
    )
    if tuning.best is None:
        report.summary = (
            f"Unfinished: the search has played {len(path)} of {tuning.planned_rounds} rounds, and nothing is tested."
        )
    elif report.verdict != "better" and report.finished:
        report.summary = f"The tuning found no gain that it could confirm. {report.summary}"
    return report


def search_sections(report: Report, search: SearchSummary) -> Iterator[Section]:
    yield (
        f"Searched with the {search.optimiser} optimiser against {listed(search.against) or 'the bot itself'}, "
        f"measuring on {search.method}: "
        f"{counted(search.rounds, 'round')} of {CANDIDATES} candidates, {counted(search.matches, 'match')} in all."
    )
    rows = [
        [each.name, _range(each), "default" if each.start is None else typed(each.start), typed(each.best)]
        for each in search.parameters
    ]
    yield Table("Parameters", ["Parameter", "Range", "Start", "Best"], rows, 2)
    at_end = [each.name for each in search.parameters if each.best in (each.low, each.high) and not each.choices]
    if at_end and report.verdict == "better":
        yield f"The best value is at an end of the range, so a wider range may do better, for {listed(at_end)}."
    if search.faulted:
        yield f"{counted(search.faulted, 'candidate')} had no result because of a fault. The folder's logs say more."


def conclusion(report: Report, search: SearchSummary) -> Iterator[Section]:
    assert report.test and report.best
    if report.verdict == "better":
        start = next(bot for bot in report.bots if bot.name == report.test.opponent)
        yield Verbatim("To use these values", _lines_to_paste(start.options | report.best))
    if report.matches:
        yield f"The best values were tested against the starting values on fresh decks. {method_sentence(report.test)}"
    yield report.summary


def _lines_to_paste(options: dict[str, Value]) -> list[str]:
    flags = " ".join(f"--option-a {shlex.quote(f'{name}={typed(value)}')}" for name, value in options.items())
    return [f"options: {json.dumps(options, ensure_ascii=False)}", flags]


def search_rows(report: Report, search: SearchSummary) -> Iterator[list[object]]:
    columns = "name", "kind", "low", "high", "choices", "start", "best"
    yield [*columns, "verdict"]
    yield from ([*(getattr(each, column) for column in columns), report.verdict] for each in search.parameters)


def _range(parameter: Tuned) -> str:
    if parameter.choices:
        return ", ".join(map(typed, parameter.choices))
    return f"{parameter.low:.12g} to {parameter.high:.12g}{', whole' * (parameter.kind == 'integer')}"
