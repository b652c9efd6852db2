"""Write a study's report as a table, JSON, CSV, Markdown, LaTeX or HTML."""

from collections.abc import Iterator, Sequence

from arena.analysis import output
from arena.analysis.output import MISSING, Section, Table, estimate_text
from arena.analysis.privacy import published
from arena.analysis.reports.formats import FLAT_FIELDS
from arena.analysis.reports.model import BotResult, Report
from arena.analysis.reports.reasons import scale_sentences, style_sections
from arena.analysis.reports.sections import edited_note
from arena.analysis.reports.sentence import FIGURE_NAMES
from arena.analysis.study.build import RUN_AXIS, Findings, Setting, StudyReport
from arena.core.text import counted, listed, shorten, typed
from arena.tournament.study.plan import Values

SETTINGS_A_TABLE = 4
CELLS_NAMED = 3


def format_study(findings: Findings, form: str) -> str:
    report = findings.report
    if form == "json":
        return output.as_json(report)
    if form == "csv":
        return output.as_csv(tidy_rows(report))
    opening = list(_opening(findings))
    parts = list(_sections(findings))
    styles = list(_style_sections(findings.settings))
    if form != "html":
        return output.as_prose([f"{report.name}: {opening[0]}", *opening[1:], *parts, *styles, report.summary], form)
    from arena.analysis.reports.html.page import page_without_replays
    from arena.analysis.study.charts import study_charts

    return page_without_replays(report.name, opening, report.summary, parts, study_charts(findings), styles)


def tidy_rows(report: StudyReport) -> Iterator[Sequence[object]]:
    """Yield the headers, and then a row for each bot in each cell."""
    figures = list(dict.fromkeys(key for cell in report.cells for bot in cell.report.bots for key in bot.figures))
    fields = [field for field in FLAT_FIELDS if field != "name"]
    yield [*(axis.name for axis in report.axes), "name", *fields, *figures]
    for cell in report.cells:
        for bot in cell.report.bots:
            own = (getattr(bot, field) for field in fields)
            yield [*cell.values.values(), bot.name, *own, *map(bot.figures.get, figures)]


def axis_label(name: str) -> str:
    """Shorten `rules.players` to `players`, and `bots.mc.options.samples` to `mc.samples`."""
    return name.removeprefix("rules.").removeprefix("bots.").replace(".options.", ".", 1)


def described(values: Values) -> str:
    words = (
        value if name == RUN_AXIS else f"{axis_label(name)}={shorten(typed(value))}" for name, value in values.items()
    )
    return ", ".join(words)


def _opening(findings: Findings) -> Iterator[str]:
    report, settings = findings
    yield f"{counted(report.matches, 'match')} in {counted(len(report.cells), 'setting' if report.folder else 'run')}"
    if report.folder:
        yield f"Seed {settings[0].report.seed}, stored in {report.folder}"
    if not report.finished:
        stored = sum(setting.report.stored_matches for setting in settings)
        planned = sum(setting.report.planned_matches for setting in settings)
        yield f"Unfinished: {stored:,} of {counted(planned, 'match')} are stored."


def _sections(findings: Findings) -> Iterator[Section]:
    report, settings = findings
    for first in range(0, len(settings), SETTINGS_A_TABLE):
        yield _bots_by_setting(settings[first : first + SETTINGS_A_TABLE], settings)
    if len(settings) > 1:
        yield "Each column has its own scale, so compare the gaps within columns, and not figures across them."
    for setting in settings:
        prefix = f"{described(setting.values)}: " if setting.values else ""
        own = setting.report
        yield from (prefix + sentence for sentence in (own.summary, *scale_sentences(own), *_warnings(own)))
    if report.reversals:
        rows = [[each.bot, each.other, _cells(each.ahead_in), _cells(each.behind_in)] for each in report.reversals]
        yield Table("Where the order really changes", ["Bot", "Against", "Ahead with", "Behind with"], rows, 4)


def _style_sections(settings: Sequence[Setting]) -> Iterator[Section]:
    for setting in settings:
        own = setting.report
        if own.seed is None:  # This is a league or its final, whose pages are for publishing.
            own = published(own)
        for part in style_sections(own, [bot for bot in own.bots if bot.pool is not None]):
            if isinstance(part, Table) and setting.values:
                part = part._replace(title=f"{part.title} ({described(setting.values)})")
            yield part


def _bots_by_setting(shown: Sequence[Setting], settings: Sequence[Setting]) -> Table:
    labels = dict.fromkeys(label for setting in settings for label in setting.variants)
    results = [{bot.name: bot for bot in setting.report.bots} for setting in shown]
    rows = [
        [label, *(_strength(own.get(label), setting.report) for setting, own in zip(shown, results, strict=True))]
        for label in labels
    ]
    figures = [FIGURE_NAMES[setting.report.gaps_in] for setting in shown]
    headers = [described(setting.values) or "All settings" for setting in shown]
    if len(set(figures)) > 1:
        headers = [f"{header} ({figure})" for header, figure in zip(headers, figures, strict=True)]
    return Table(f"Bots by setting: {listed(dict.fromkeys(figures))}, with 95% intervals", ["Bot", *headers], rows)


def _strength(bot: BotResult | None, report: Report) -> str:
    if bot is None or bot.disqualified:
        return "disqualified" if bot else MISSING
    value, low, high = bot.estimate(report.gaps_in)
    is_provisional = report.gaps_in == "score" and bot.provisional
    return estimate_text(value, low, high, "z.0f" if report.gaps_in == "elo" else ",.1f") + "*" * is_provisional


def _warnings(report: Report) -> Iterator[str]:
    if faulty := [f"{bot.name} {bot.faults:,}" for bot in report.bots if bot.faults]:
        yield f"Faults: {listed(faulty, 10)}. The report of that run shows the first ones."
    if report.gaps_in == "score" and any(bot.provisional for bot in report.bots):
        yield "The starred intervals rest on few blocks, and may be too narrow."
    yield from map(edited_note, report.edited)
    yield from (f"Left out: {absent.bot}" for absent in report.left_out)


def _cells(cells: Sequence[Values]) -> str:
    more = len(cells[CELLS_NAMED:])
    return "; ".join([*map(described, cells[:CELLS_NAMED]), *[f"{more:,} more"] * bool(more)])
