"""The tables of a batch of submissions: whose each file is, and then who entered and who was refused and why."""

from collections import Counter
from collections.abc import Mapping, Sequence

import msgspec

from arena.analysis import output
from arena.analysis.output import Section, Table, Verbatim
from arena.core.text import counted, listed, path_text, quoted, shorten
from arena.league.contest.batch import Outcome
from arena.league.contest.roster import Roster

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


class PlannedFile(msgspec.Struct):
    file: str
    entrant: str | None
    """None if the file is skipped."""
    bot: int | None
    """Which of the entrant's bots it belongs to, counting from the oldest of these as 1."""
    remark: str


class IntakePlan(msgspec.Struct, kw_only=True):
    format: int = FORMAT
    files: list[PlannedFile]
    absent: list[str]


def format_plan(roster: Roster, skipped: Mapping[str, str], form: str) -> str:
    rows = [
        PlannedFile(path_text(file), path_text(assigned.entrant), number, assigned.remark)
        for assigned in roster.entrants
        for number, bot in enumerate(assigned.bots, 1)
        for file in bot.files
    ]
    rows += (PlannedFile(path_text(file), None, None, f"skipped: {reason}") for file, reason in skipped.items())
    if form == "json":
        return output.as_json(IntakePlan(files=rows, absent=roster.absent))
    if form == "csv":
        return output.structs_as_csv(rows)
    bots = sum(len(assigned.bots) for assigned in roster.entrants)
    cells = [[row.file, row.entrant or "", str(row.bot or ""), row.remark] for row in rows]
    sections: list[Section] = [
        f"Found {counted(bots, 'bot')} of {counted(len(roster.entrants), 'entrant')}.",
        Table("Files", ["File", "Entrant", "Bot", "Remark"], cells, 4),
    ]
    if roster.absent:
        sections.append(f"Invited, but without a bot: {listed(map(quoted, roster.absent))}.")
    return output.as_prose(sections, form)


def format_outcomes(outcomes: Sequence[Outcome], form: str) -> str:
    rows = list(map(_row, outcomes))
    if form == "json":
        return output.as_json(IntakeTable(submissions=rows))
    if form == "csv":
        return output.as_csv([Row.__struct_fields__, *map(msgspec.structs.astuple, rows)])
    counts = Counter(row.outcome for row in rows)
    cells = [[row.file, row.outcome, row.entry or "", in_short(row.reason, row.duplicates)] for row in rows]
    totals = f"Entered: {counts['entered']:,}. Refused: {counts['refused']:,}. Duplicates: {counts['duplicate']:,}."
    sections: list[Section] = [
        totals + (f" Superseded: {counts['superseded']:,}." if counts["superseded"] else ""),
        *(Verbatim(f"Why {row.file} was refused", row.reason.split("\n")) for row in rows if row.outcome == "refused"),
        Table("Submissions", ["File", "Outcome", "Entry", "Remark"], cells, 4),
    ]
    return output.as_prose(sections, form)


def _row(outcome: Outcome) -> Row:
    entry = outcome.entry if outcome.state == "placed" else None
    twin = outcome.entry if outcome.state == "duplicate" else None
    state = "entered" if entry else outcome.state
    return Row(path_text(outcome.file), path_text(outcome.entrant), state, entry, twin, outcome.message)


def in_short(reason: str, twin: str | None) -> str:
    """Return the twin of a duplicate, the first check that failed, or else the start of the reason."""
    if twin:
        return f"the same files as {twin}"
    lines = [line.strip() for line in reason.split("\n")]
    failed_checks = [line for line in lines if line.startswith("✗")]
    return shorten(failed_checks[0] if failed_checks else lines[0].rpartition("is refused: ")[2], 80)
