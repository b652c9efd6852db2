"""Put the page together from a template, the report's tables, its charts and its replays."""

import base64
import hashlib
from collections.abc import Sequence
from pathlib import Path

from arena.analysis.assets.loading import asset, card_labels
from arena.analysis.output import Section, Table, Verbatim
from arena.analysis.reports.history import RunHistory
from arena.analysis.reports.html.charts import charts
from arena.analysis.reports.html.drawing import Chart
from arena.analysis.reports.html.replays import chosen_replays, notable_replays
from arena.analysis.reports.html.templates import templates
from arena.analysis.reports.html.tuning_charts import tuning_charts
from arena.analysis.reports.model import Report
from arena.analysis.reports.sections import introduction, sections, standings
from arena.tournament.labels import run_labels
from arena.tournament.store.reader import RunReader


def report_page(run: RunReader, report: Report, history: RunHistory, chosen: Sequence[int] = ()) -> str:
    """Return a report as one page. It holds the `chosen` matches, besides some blocks of its own choice."""
    opening = list(introduction(report, named=False))
    parts = list(sections(report))[len(opening) :]
    if report.search:
        return plain_page(run, report.name, opening, report.summary, parts, tuning_charts(run, report.search), chosen)
    tables = [part for part in parts if isinstance(part, Table)]
    labels = run_labels(run.settings)
    ranking = [part for part in standings(report) if isinstance(part, Table)]
    return _filled(
        run,
        name=report.name,
        opening=opening,
        summary=report.summary,
        leading=[*ranking, *(part for part in parts if isinstance(part, str))],
        charts=charts(report, run.scoring, history, [labels.index(bot.name) for bot in report.bots]),
        tables=tables[len(ranking) :],
        faults=[part for part in parts if isinstance(part, Verbatim)],
        replays=[*chosen_replays(run, chosen), *notable_replays(run, history)],
    )


def plain_page(
    run: RunReader,
    name: str,
    opening: Sequence[str],
    summary: str,
    parts: Sequence[Section],
    drawn: Sequence[Chart] = (),
    chosen: Sequence[int] = (),
) -> str:
    """Return a page that holds these sections in their order, and then the charts."""
    return _filled(
        run,
        name=name,
        opening=opening,
        summary=summary,
        leading=parts,
        charts=drawn,
        tables=(),
        faults=None,
        replays=chosen_replays(run, chosen),
    )


def page_without_replays(
    name: str,
    opening: Sequence[str],
    summary: str,
    parts: Sequence[Section],
    drawn: Sequence[Chart],
    details: Sequence[Section] = (),
) -> str:
    """Return a page like `plain_page`, for results that come from no single run. `details` follow the charts."""
    content = {"leading": parts, "charts": drawn, "tables": details, "faults": None, "replays": ()}
    return _filled(None, name=name, opening=opening, summary=summary, **content)


def _filled(run: RunReader | None, **content: object) -> str:
    presenter = run and run.game.presenter(run.settings.rules)
    own = Path(__file__).with_name("report.js")
    script = asset("cards.js") + asset("viewer.js") + asset("figures.js") + own.read_text(encoding="utf-8")
    return (
        templates()
        .get_template("report.html")
        .render(
            **content,
            legend=presenter.legend if presenter else "",
            drawings=presenter.drawings() if presenter else "",
            labels=card_labels(presenter) if presenter else "{}",
            style=asset("cards.css") + asset("report.css"),
            script=script,
            script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
        )
    )
