"""Write the list as a table, JSON, CSV, Markdown or HTML."""

from collections.abc import Iterator
from pathlib import Path

import msgspec

from arena.analysis import output
from arena.analysis.output import MISSING, Section, Table
from arena.apps.listing.model import Item, Listing
from arena.core.text import counted

BOTS_SHOWN = 3
_PAIRS = ("comparison", "diff", "tuning")


def format_listing(listing: Listing, form: str) -> str:
    if form == "json":
        return output.as_json(listing)
    if form == "csv":
        return output.as_csv([Item.__struct_fields__, *(msgspec.to_builtins(item).values() for item in listing.runs)])
    sections = list(_sections(listing))
    return _page(sections) if form == "html" else output.as_prose(sections, form)


def _sections(listing: Listing) -> Iterator[Section]:
    if not listing.runs:
        yield f"Nothing to list under {listing.folder}"
        return
    yield f"{counted(len(listing.runs), 'item')} under {listing.folder}"
    headers = ["When", "Name", "Kind", "Game", "Bots", "Result", "Matches"]
    yield Table("Newest first", headers, [_row(item, listing.folder) for item in listing.runs], len(headers) - 1)
    yield from (item.summary for item in listing.runs if item.kind == "unreadable")


def _row(item: Item, folder: str) -> list[str]:
    return [
        f"{item.time.astimezone():%Y-%m-%d %H:%M}",
        str(Path(item.path).relative_to(folder)),
        item.kind,
        item.game or MISSING,
        _bots(item),
        f"unfinished: {item.result}" if item.finished is False else item.result,
        _matches(item),
    ]


def _bots(item: Item) -> str:
    if item.kind in _PAIRS and len(item.bots) == 2:
        return " vs ".join(item.bots)
    if len(item.bots) > BOTS_SHOWN + 1:
        return f"{', '.join(item.bots[:BOTS_SHOWN])} and {len(item.bots) - BOTS_SHOWN:,} more"
    return ", ".join(item.bots) or MISSING


def _matches(item: Item) -> str:
    if item.finished is False and item.planned_matches:
        return f"{item.matches:,} of {item.planned_matches:,}"
    return output.number_text(item.matches, ",.0f")


def _page(sections: list[Section]) -> str:
    from arena.analysis.assets.loading import asset
    from arena.analysis.reports.html.templates import templates

    template = templates(Path(__file__).parent).get_template("listing.html")
    return template.render(title=sections[0], sections=sections[1:], style=asset("report.css"))
