"""Find the names in a class list, and say how it was understood. A list that can be read in two ways is refused."""

import re
import string
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from arena.core.errors import InputError
from arena.core.text import counted, listed, quoted
from arena.league.contest.spreadsheets import Sheet, read_sheet
from arena.league.registry import folded

MAX_TITLE_ROWS = 20
_SHOWN = 10
_FIRST_NAMES = "first name", "firstname", "given name", "ime", "име"
_LAST_NAMES = "last name", "lastname", "surname", "family name", "prezime", "презиме"
_WHOLE_NAMES = (
    *("name", "names", "full name", "student name", "team name", "entrant", "entrants", "student", "students"),
    *("ime i prezime", "prezime i ime", "učenik", "učenici", "studenti"),
    *("име и презиме", "презиме и име", "ученик", "ученици", "студент", "студенти"),
    *("team", "teams", "username"),
)
_NOT_STUDENTS = {
    "points possible": "Canvas's row of points",
    "student, test": "Canvas's test student",
    "test student": "Canvas's test student",
}
_TITLE_WORDS = frozenset(
    (
        *("class", "course", "list", "roster", "name", "names", "students", "pupils", "participants", "entrants"),
        *("total", "average", "razred", "odeljenje", "popis", "spisak", "učenika", "ukupno"),
        *("разред", "одељење", "списак", "ученика", "укупно"),
    )
)


class Layout(NamedTuple):
    """What the organiser has said about a list. Rows are numbered from 1, as an editor or a spreadsheet shows them."""

    columns: Sequence[str] = ()
    """The headings or numbers of the columns that together make up a name."""
    first_row: int | None = None
    last_row: int | None = None
    sheet: str | None = None
    encoding: str | None = None


@dataclass
class ClassList:
    path: Path
    reading: str
    """A sentence on where the names were found."""
    rows: dict[int, str] = field(default_factory=dict)
    """The names by their rows."""
    skipped: list[str] = field(default_factory=list)
    doubtful: list[int] = field(default_factory=list)
    """The rows that are taken for names, though they look like titles."""

    @property
    def names(self) -> dict[str, str]:
        """The names, keyed by their places in the file."""
        return {f"{self.path}:{number}": name for number, name in self.rows.items()}

    def summary(self) -> list[str]:
        lines = [self.reading, *(f"Skipped {reason}." for reason in self.skipped[:_SHOWN])]
        if len(self.skipped) > _SHOWN:
            lines.append(f"Skipped {counted(len(self.skipped) - _SHOWN, 'more row')}.")
        if self.doubtful:
            doubtful = listed((f"{quoted(self.rows[row])} in row {row}" for row in self.doubtful), _SHOWN)
            lines.append(f"Taken for a name, but it may be a title: {doubtful}.")
        names = [quoted(name) for name in self.rows.values()]
        shown = listed(names) if len(names) <= 5 else f"{', '.join(names[:3])}, … {names[-1]}"
        return [*lines, f"Found {counted(len(names), 'name')}: {shown}."]


def read_class_list(path: Path, layout: Layout) -> ClassList:
    sheet = read_sheet(path, layout.encoding, layout.sheet)
    if not sheet.rows:
        raise InputError(f"{path} lists nobody")
    header_row = _find_header(path, sheet, layout)
    header = sheet.rows.get(header_row, [])
    columns = _chosen_columns(path, sheet, header, layout) or _name_columns(header)
    _require_distinct(f"{path}:{header_row}", header, columns, layout)
    found = ClassList(path, _reading(path, sheet, header_row, columns))
    first_row = layout.first_row or header_row + 1
    for number, row in sheet.rows.items():
        if number == header_row:
            continue
        if number < first_row:
            reason = "above the names"
        elif layout.last_row and number > layout.last_row:
            reason = "below the names"
        elif row == header:
            reason = "the header again"
        else:
            name = _name_in(f"{path}:{number}", row, header, columns, sheet, layout)
            reason = _why_no_student(name, row)
            if not reason:
                found.rows[number] = name
                continue
        found.skipped.append(f"row {number}, {_shown(row)}: {reason}")
    if not found.rows:
        raise InputError(f"{path} lists nobody. {found.reading}")
    found.doubtful = _titles(found.rows)
    _require_clear_ends(found, bool(header), layout)
    return found


def _heading(cell: str) -> str:
    return " ".join(folded(cell).replace("_", " ").strip(":*#").split())


def _shown(row: list[str]) -> str:
    return quoted(" | ".join(filter(None, row)))


def _name_columns(row: list[str]) -> list[int]:
    """Return the indices of the columns whose usual headings make up a name, or [] if this row has none."""
    headings = list(map(_heading, row))

    def column(known: tuple[str, ...]) -> list[int]:
        return [headings.index(heading) for heading in known if heading in headings][:1]

    first = column(_FIRST_NAMES)
    last = column(_LAST_NAMES)
    if last and (given := first or column(("name",))):
        return given + last
    return column(_WHOLE_NAMES) or first or last


def _find_header(path: Path, sheet: Sheet, layout: Layout) -> int:
    """Return the number of the header's row, or 0 if there is none."""
    numbers = list(sheet.rows)
    top = [number for number in numbers if number < layout.first_row] if layout.first_row else numbers[:MAX_TITLE_ROWS]
    if wanted := {_heading(column) for column in layout.columns if not _is_number(column)}:
        for number in top:
            if wanted <= set(map(_heading, sheet.rows[number])):
                return number
        widest = max((sheet.rows[number] for number in top), key=len, default=[])
        missing = sorted(wanted - set(map(_heading, widest)))
        raise InputError(f"{path} has no column {listed(map(quoted, missing))} above its names. {_columns_of(widest)}")
    candidates = [number for number in top if _name_columns(sheet.rows[number])]
    # A title such as `Students` may stand above the header, which is wider.
    header_row = max(candidates, key=lambda number: len(sheet.rows[number]), default=0)
    if not header_row or len(sheet.rows[header_row]) > 1:
        return header_row
    header_row = candidates[-1]
    above = [number for number in top if number < header_row and number not in candidates]
    if not layout.first_row and not all(_has_title_word(" ".join(sheet.rows[number])) for number in above):
        raise InputError(
            f"{path}:{header_row}: {_shown(sheet.rows[header_row])} may be a header or an entrant. If it is a header, "
            f"add --first-row {header_row + 1}. If every row is a name, add --first-row {numbers[0]}."
        )
    return header_row


def _is_number(column: str) -> bool:
    return re.fullmatch(r"[0-9]{1,5}", column) is not None


def _columns_of(row: list[str]) -> str:
    return f"The columns are {listed(f'{at} {quoted(cell)}' for at, cell in enumerate(row, 1))}." if row else ""


def _chosen_columns(path: Path, sheet: Sheet, header: list[str], layout: Layout) -> list[int]:
    headings = list(map(_heading, header))
    widest = max(sheet.rows.values(), key=len)
    columns = [int(column) - 1 if _is_number(column) else headings.index(_heading(column)) for column in layout.columns]
    if outside := [column for column in columns if column not in range(len(widest))]:
        raise InputError(f"{path} has no column {outside[0] + 1}. {_columns_of(header or widest)}")
    if columns and not header and not layout.first_row:
        number, row = next((number, row) for number, row in sheet.rows.items() if len(row) > max(columns))
        raise InputError(
            f"{path}:{number}: {_shown(row)} may be a header or an entrant. "
            f"Say where the names begin, with --first-row {number} or --first-row {number + 1}."
        )
    return columns


def _require_distinct(place: str, header: list[str], columns: list[int], layout: Layout) -> None:
    if any(map(_is_number, layout.columns)):
        return
    headings = list(map(_heading, header))
    if twice := [header[column] for column in columns if headings.count(headings[column]) > 1]:
        raise InputError(
            f"{place}: several columns are headed {quoted(twice[0])}. "
            f"Choose by number with --column. {_columns_of(header)}"
        )


def _reading(path: Path, sheet: Sheet, header_row: int, columns: list[int]) -> str:
    source = f"{path}, sheet {quoted(sheet.title)}" if sheet.title else str(path)
    if not columns:
        return f"{source}: there is no header, so each row is a name."
    header = sheet.rows.get(header_row, [])
    titles = [quoted(header[at]) if at < len(header) and header[at] else str(at + 1) for at in columns]
    where = f"the names are in the column{'s' if len(columns) > 1 else ''} {listed(titles)}"
    return f"{source}: row {header_row} is the header, and {where}." if header else f"{source}: {where}."


def _name_in(place: str, row: list[str], header: list[str], columns: list[int], sheet: Sheet, layout: Layout) -> str:
    if len(header) > 1 or layout.columns:
        # A comma within a name would shift the cells. A workbook's cells cannot shift.
        if len(row) > len(header) > 1 and not (sheet.title or layout.columns):
            raise InputError(
                f"{place}: this line has more cells than the header. "
                "Put a name with a comma in quotes, or name the columns with --column."
            )
        return " ".join(row[at] for at in columns if at < len(row) and row[at])
    cells = list(filter(None, row))
    is_name_with_comma = sheet.is_plain_text and len(cells) == 2 and not re.search(r"[\d@]", "".join(cells))
    if len(cells) > 1 and not is_name_with_comma:
        raise InputError(
            f"{place}: no header says which cells hold the name. {_columns_of(row)} Choose with --column, once for "
            "each part of the name, and say where the names begin with --first-row."
        )
    return " ".join(cells)


def _why_no_student(name: str, row: list[str]) -> str:
    if not name.strip(string.punctuation + " "):
        return "it has no name"
    return _NOT_STUDENTS.get(folded(row[0])) or _NOT_STUDENTS.get(folded(name), "")


def _has_title_word(text: str) -> bool:
    return text.startswith("#") or ":" in text or not _TITLE_WORDS.isdisjoint(re.findall(r"\w+", folded(text)))


def _titles(rows: dict[int, str]) -> list[int]:
    """Return the rows that look like a title, unless that is how most names in this list look."""
    titles = [number for number, name in rows.items() if _has_title_word(name)]
    return titles if 2 * len(titles) <= len(rows) else []


def _first_stands_out(rows: dict[int, str]) -> bool:
    """Return whether the first row differs from all the others in a way that a title or an unknown heading would."""
    (number, first), *rest = rows.items()
    others = [name for _, name in rest]
    if len(others) < 2:
        return False
    alone_has_number = re.search(r"\b\d", first) and not re.search(r"\d", "".join(others))
    alone_is_one_word = first.isalpha() and not first.islower() and all(" " in name for name in others)
    alone_is_set_apart = rest[0][0] > number + 1 and rest[-1][0] - rest[0][0] == len(rest) - 1
    return bool(alone_has_number or alone_is_one_word or alone_is_set_apart)


def _require_clear_ends(found: ClassList, has_header: bool, layout: Layout) -> None:
    """Refuse a list that may begin with a title or end with a total, unless the organiser has said where it does."""
    numbers = list(found.rows)
    first = numbers[0]
    last = numbers[-1]
    if not layout.first_row and (first in found.doubtful or (not has_header and _first_stands_out(found.rows))):
        raise InputError(
            f"{found.path}:{first}: {quoted(found.rows[first])} may be a title or an entrant. "
            f"If it is a title, add --first-row {numbers[1]}. If it is an entrant, add --first-row {first}."
        )
    if not layout.last_row and last in found.doubtful:
        raise InputError(
            f"{found.path}:{last}: {quoted(found.rows[last])} may be a remark or an entrant. "
            f"If it is a remark, add --last-row {numbers[-2]}. If it is an entrant, add --last-row {last}."
        )
