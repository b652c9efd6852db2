"""Write a stored run's report as a table, JSON, CSV, Markdown, LaTeX or HTML."""

from collections.abc import Iterator, Sequence

from msgspec import UNSET
from msgspec.structs import replace

from arena.analysis import output
from arena.analysis.privacy import is_published, published
from arena.analysis.reports.build import build_report
from arena.analysis.reports.history import RunHistory
from arena.analysis.reports.model import BotResult, Report
from arena.analysis.reports.sections import introduction, sections, standings
from arena.analysis.reports.sentence import place_sentence
from arena.analysis.reports.tuning import search_rows
from arena.league.ladder import entrant_of
from arena.tournament.store.reader import RunReader

_NOT_COLUMNS = "fault_kinds", "figures", "options", "style", "stats", "placing"
FLAT_FIELDS = [name for name in BotResult.__struct_fields__ if name not in _NOT_COLUMNS]
"""The fields of a bot that are columns of a CSV."""


def format_report(run: RunReader, form: str, submitted: str | None = None, chosen: Sequence[int] = ()) -> str:
    """Return a run's report in this format.

    If a bot was just `submitted`, the summary gives its place, and the text formats show only the standings. A page
    holds the `chosen` matches. A league's page and Markdown are for publishing, so they hold nothing private.
    """
    if run.settings.is_diff:
        from arena.analysis.diff.formats import format_diff

        return format_diff(run, form, chosen)
    history = RunHistory(run) if form == "html" else None
    report = build_report(run, history, labelled=form not in ("json", "csv"), with_style=form not in ("table", "csv"))
    if form in ("html", "markdown", "latex") and is_published(run.settings):
        report = published(report)
    if submitted:
        report = with_submitted(report, submitted)
    if history:
        from arena.analysis.reports.html.page import report_page

        return report_page(run, report, history, chosen)
    return report_text(report, form)


def with_submitted(report: Report, name: str) -> Report:
    return replace(report, submitted=name, summary=place_sentence(report, name))


def report_text(report: Report, form: str) -> str:
    """Return a report in any format but HTML, which needs the run itself."""
    if form == "csv":
        return output.as_csv(search_rows(report, report.search) if report.search else _rows(report))
    if form == "json":
        return output.as_json(report)
    standings_only = [*introduction(report), *standings(report), report.summary] if report.submitted else None
    return output.as_prose(standings_only or sections(report), form)


def _rows(report: Report) -> Iterator[Sequence[object]]:
    """Yield the headers and one row a bot, so that any tool can read the CSV as one table."""
    shares = {(meeting.bot, meeting.opponent): meeting.share or 0 for meeting in report.head_to_head}
    shares |= {(other, one): round(1 - share, 5) for (one, other), share in shares.items()}
    verdict = ["verdict"] if report.test else []
    places = {each.bot: [each.place, each.tied] for each in report.places or ()}
    placing = [] if report.places is UNSET else ["place", "tied"]
    versus = [f"vs {bot.name}" for bot in report.bots]
    headers = [*placing, *FLAT_FIELDS, *report.bots[0].figures, *versus, *verdict, "options"]
    headers += ["entrant", "remark"] * bool(placing)
    yield headers
    for bot in report.bots:
        against = [shares.get((bot.name, other.name)) for other in report.bots]
        own_verdict = [report.verdict if bot.name == report.test.bot else None] if report.test else []
        yield [
            *places.get(bot.name, [None] * len(placing)),
            *(getattr(bot, name) for name in FLAT_FIELDS),
            *bot.figures.values(),
            *against,
            *own_verdict,
            bot.options or None,
            *[entrant_of(bot.name), "disqualified" if bot.disqualified else None] * bool(placing),
        ]
    for absent in report.left_out if placing else ():  # Whoever grades from a final must not overlook these.
        cells = {"name": absent.bot, "entrant": entrant_of(absent.bot), "remark": absent.reason}
        yield [cells.get(header) for header in headers]
