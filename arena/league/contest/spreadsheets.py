"""Read the rows of a text table or an Excel workbook, with every cell as text."""

import csv
import io
import re
import warnings
import zipfile
from collections.abc import Iterable
from contextlib import closing
from pathlib import Path
from typing import Any, NamedTuple

from arena.core.errors import InputError
from arena.core.text import listed, quoted
from arena.core.textfiles import NotUnicode, open_bytes, read_text

MAX_BYTES = 4 << 20
MAX_UNPACKED_BYTES = 64 << 20
MAX_CELLS = 2_000_000
_ZIP_START = b"PK\x03\x04"
_OLE_START = b"\xd0\xcf\x11\xe0"  # Both an .xls and an encrypted .xlsx begin with these bytes.
_SAVE_AGAIN = "Save the list as CSV or .xlsx."


class Sheet(NamedTuple):
    rows: dict[int, list[str]]
    """The rows that are not empty, by their numbers from 1, without their trailing empty cells."""
    title: str = ""
    """The sheet's name, in a workbook."""
    is_plain_text: bool = False
    """Whether its only separators are commas before a space, as in `Horvat, Ana`."""


def read_sheet(path: Path, encoding: str | None = None, title: str | None = None) -> Sheet:
    """Read a file by its content, whatever its extension. `title` chooses among the sheets of a workbook."""
    if path.is_file():  # A pipe can be read only once, and is taken for text.
        with open_bytes(path) as stream:
            start = stream.read(4)
        if start == _OLE_START:
            raise InputError(f"{path} is an old .xls file, or needs a password. Save it as CSV or .xlsx, without one.")
        if start == _ZIP_START:
            return _read_workbook(path, title)
    if title is not None:
        raise InputError(f"--sheet is for an .xlsx file, and {path} is not one")
    return _read_text(path, encoding)


def _read_text(path: Path, encoding: str | None) -> Sheet:
    try:
        text = read_text(path, MAX_BYTES, encoding)
    except NotUnicode as error:
        if error.is_binary:
            raise InputError(f"{path} is not text. {_SAVE_AGAIN}") from None
        raise InputError(f"{error} Or name its code page, as in --encoding windows-1250 or windows-1251.") from None
    if "\0" in text or re.match(r"(?i)\s*(<(\?xml|!doctype|html|table)|\{\\rtf|%pdf)", text):
        raise InputError(f"{path} is not plain text. {_SAVE_AGAIN}")
    text = re.sub(r"(?i)\Asep=.$", "", text, flags=re.M)  # Such a line tells Excel the separator.
    lines = text.split("\n")
    # The comma loses a tie, since names and grades hold commas too.
    separator = max("\t;,", key=lambda sign: sum(sign in line.strip(" \t") for line in lines))
    reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True, strict=True)
    try:
        rows = _tidied((reader.line_num, row) for row in reader)
    except csv.Error as error:
        raise InputError(f"{path}:{reader.line_num}: {error}. Look for a quote that is not closed.") from None
    return Sheet(rows, is_plain_text=separator == "," and not re.search(r",\S", text))


def _read_workbook(path: Path, title: str | None) -> Sheet:
    import openpyxl  # It is slow to import, and most lists do without it.

    with open_bytes(path) as stream, warnings.catch_warnings():
        warnings.simplefilter("ignore")  # They are about styles and extensions, which a list does not need.
        try:
            _require_workbook(path)
            with closing(openpyxl.load_workbook(stream, read_only=True, data_only=True)) as workbook:
                visible = [each for each in workbook.worksheets if each.sheet_state == "visible"]
                chosen = [each for each in visible if title is None or each.title.casefold() == title.casefold()]
                sheets = [Sheet(_worksheet_rows(path, each), each.title) for each in chosen]
        except InputError:
            raise
        except Exception:  # openpyxl passes on whatever its zip and XML readers raise.
            raise InputError(f"{path} is damaged, and cannot be read as a workbook. {_SAVE_AGAIN}") from None
    if title is not None and not sheets:
        raise InputError(f"{path} has no sheet {quoted(title)}. It has {listed(quoted(s.title) for s in visible)}.")
    filled = [sheet for sheet in sheets if sheet.rows]
    if len(filled) > 1:
        raise InputError(f"{path} has the sheets {listed(quoted(s.title) for s in filled)}. Choose one with --sheet.")
    return filled[0] if filled else Sheet({})


def _require_workbook(path: Path) -> None:
    if path.stat().st_size > MAX_BYTES:
        raise InputError(f"{path} is larger than the limit of {MAX_BYTES >> 10:,} KiB")
    with zipfile.ZipFile(path) as archive:
        if "xl/workbook.xml" not in archive.namelist():
            raise InputError(f"{path} is neither text nor an .xlsx workbook. {_SAVE_AGAIN}")
        if sum(entry.file_size for entry in archive.infolist()) > MAX_UNPACKED_BYTES:
            raise InputError(f"{path} unpacks to more than the limit of {MAX_UNPACKED_BYTES >> 20} MiB")


def _worksheet_rows(path: Path, worksheet: Any) -> dict[int, list[str]]:
    worksheet.reset_dimensions()  # Some programs state a wrong size, which would cut the list short.
    rows = []
    cells = 0
    for number, row in enumerate(worksheet.iter_rows(), 1):
        cells += max(len(row), 1)
        if cells > MAX_CELLS:
            raise InputError(f"{path}: the sheet {quoted(worksheet.title)} exceeds the limit of {MAX_CELLS:,} cells")
        if row:
            rows.append((number, [_cell_text(cell) for cell in row]))
    return _tidied(rows)


def _cell_text(cell: Any) -> str:
    """Return a cell's value. A student's number keeps the leading zeros that its format shows, and gets no `.0`."""
    if type(cell.value) in (int, float) and cell.value % 1 == 0:
        width = len(cell.number_format) if set(cell.number_format) == {"0"} else 0
        return str(int(cell.value)).zfill(width)
    return "" if cell.value is None else str(cell.value)


def _tidied(numbered: Iterable[tuple[int, list[str]]]) -> dict[int, list[str]]:
    rows = {}
    for number, row in numbered:
        # Text that was pasted or joined from several files keeps these invisible characters.
        cells = [" ".join(re.sub("[\u200b\ufeff]", "", cell).split()) for cell in row]
        while cells and not cells[-1]:
            cells.pop()
        if cells:
            rows[number] = cells
    return rows
