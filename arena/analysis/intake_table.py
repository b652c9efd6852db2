"""The summary of a batch of submissions: who entered, who was refused and why, and who duplicates whom."""

from collections import Counter
from collections.abc import Sequence

import msgspec

from arena.analysis import output
from arena.analysis.output import Section, Table, Verbatim
from arena.core.text import shorten
from arena.league.registry import Ticket

FORMAT = 1


class Row(msgspec.Struct):
    file: str
    entrant: str
    outcome: str
    entry: str | None
    duplicates: str | None
    reason: str


class IntakeTable(msgspec.Struct, kw_only=True):
    format: int = FORMAT
    submissions: list[Row]


def format_tickets(tickets: Sequence[Ticket], form: str) -> str:
    rows = list(map(_row, tickets))
    if form == "json":
        return output.as_json(IntakeTable(submissions=rows))
    if form == "csv":
        return output.as_csv([Row.__struct_fields__, *map(msgspec.structs.astuple, rows)])
    counts = Counter(row.outcome for row in rows)
    cells = [[row.file, row.outcome, row.entry or "", _in_short(row)] for row in rows]
    sections: list[Section] = [
        f"Entered: {counts['entered']:,}. Refused: {counts['refused']:,}. Duplicates: {counts['duplicate']:,}.",
        *(Verbatim(f"Why {row.file} was refused", row.reason.split("\n")) for row in rows if row.outcome == "refused"),
        Table("Submissions", ["File", "Outcome", "Entry", "Remark"], cells, 4),
    ]
    return output.as_prose(sections, form)


def remark_on(ticket: Ticket) -> str:
    """Return in one line why a submission did not get in."""
    return _in_short(_row(ticket))


def _row(ticket: Ticket) -> Row:
    entry = ticket.entry if ticket.state == "placed" else None
    twin = ticket.entry if ticket.state == "duplicate" else None
    return Row(ticket.file, ticket.entrant, "entered" if entry else ticket.state, entry, twin, ticket.message)


def _in_short(row: Row) -> str:
    """Return the twin of a duplicate, the first check that failed, or else the start of the reason."""
    if row.duplicates:
        return f"the same files as {row.duplicates}"
    lines = [line.strip() for line in row.reason.split("\n")]
    failed_checks = [line for line in lines if line.startswith("✗")]
    return shorten(failed_checks[0] if failed_checks else lines[0].rpartition("is refused: ")[2], 80)
