"""Lay out the parts of a report that say how its bots differ: their styles, and where one scale does not fit."""

from collections.abc import Iterator
from itertools import groupby

from arena.analysis.output import MISSING, Section, Table, estimate_text, interval_text, number_text
from arena.analysis.reports.model import BotResult, Measured, Report
from arena.core.text import counted, listed
from arena.games.parts.style import Measure
from arena.games.registry import find_game

MOST_SURPRISES = 3


def scale_sentences(report: Report) -> Iterator[str]:
    for cycle in report.cycles[:1]:
        wins = (f"{winner} beats {loser}" for winner, loser in zip(cycle, cycle[1:] + cycle[:1], strict=True))
        yield f"No single scale fits these bots, as there is a real cycle: {listed(wins, len(cycle))}."
    surprises = [meeting for meeting in report.head_to_head if meeting.surprising]
    surprises.sort(key=lambda meeting: -abs((meeting.share or 0) - (meeting.predicted_share or 0)))
    for meeting in surprises[:MOST_SURPRISES]:
        how = "better" if (meeting.share or 0) > (meeting.predicted_share or 0) else "worse"
        span = interval_text(meeting.share_low, meeting.share_high, ".0%")
        yield (
            f"{meeting.bot} does really {how} against {meeting.opponent} than their ratings predict: "
            f"it took {meeting.share:.0%} ({span}), where Elo predicts {meeting.predicted_share:.0%}."
        )
    if more := len(surprises[MOST_SURPRISES:]):
        yield f"The ratings also fail to predict {counted(more, 'other pairing')}. --format json marks them all."


def style_sections(report: Report, bots: list[BotResult]) -> Iterator[Section]:
    if not report.style_matches:
        return
    measures = find_game(report.game).scoring(report.rules).style().measures
    for title, group in groupby(measures, lambda measure: measure.table):
        columns = list(group)
        rows = [[bot.name, *(_cell(bot.style[each.key], _form(each)) for each in columns)] for bot in bots]
        yield Table(title, ["Bot", *(each.title for each in columns)], rows)
    own = [
        [bot.name, name, f"{mean.cases:,}", number_text(mean.value, ",.6g"), interval_text(mean.low, mean.high, ",.6g")]
        for bot in bots
        for name, mean in bot.stats.items()
    ]
    if own:
        yield Table("The bots' own measures", ["Bot", "Measure", "Decisions", "Mean", "95%"], own, 2)
    by_key = {measure.key: measure for measure in measures}
    differences = []
    for contrast in report.contrasts:
        measure = by_key[contrast.measure]
        high, low = (number_text(value, _form(measure)) for value in (contrast.value, contrast.other_value))
        name = measure.title if measure.is_share else f"Points {measure.title.lower()}"
        differences.append(f"“{name}” is {high} for {contrast.bot} and {low} for {contrast.other}")
    if differences:
        yield f"Where the bots differ most: {'; '.join(differences)}."
    if measures or own:
        yield f"Style is measured on {counted(report.style_matches, 'match')}, with 95% intervals in brackets."


def _form(measure: Measure) -> str:
    return ".1%" if measure.is_share else "+,.1f"


def _cell(measured: Measured, form: str) -> str:
    return estimate_text(measured.value, measured.low, measured.high, form) if measured.cases else MISSING
