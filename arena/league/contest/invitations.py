"""Invite entrants by name, or from a class list exported by a spreadsheet or a school's system."""

import csv
import io
import re
import unicodedata
from collections.abc import Mapping
from pathlib import Path

from arena.core.errors import InputError
from arena.core.files import make_private
from arena.core.text import quoted
from arena.core.textfiles import NotUnicode, read_text
from arena.league import ladder
from arena.league.registry import Invitation, Registry, folded

MAX_LIST_BYTES = 4 << 20
_FIRST_NAMES = "first name", "firstname", "given name", "ime"
_LAST_NAMES = "last name", "lastname", "surname", "family name", "prezime"
_WHOLE_NAMES = (
    *("name", "full name", "student name", "team name", "entrant", "student", "team"),
    *("ime i prezime", "prezime i ime", "učenik", "username"),
)
MAX_TITLE_ROWS = 10


def invite(folder: Path, names: Mapping[str, str], again: bool) -> list[Invitation]:
    """Invite all these entrants or none.

    The keys of `names` say where each name was written, for messages. Unless `again`, no entrant may have a token yet.
    """
    with ladder.read(folder) as league:
        key = league.settings.seed
        entered = ladder.entrants(league.settings)
        anchors = {folded(entry.family) for entry in ladder.league_of(league.settings).entries if entry.anchor}
    make_private(folder)
    registry = Registry(folder)
    places = dict[str, str]()
    clean = []
    for place, typed in names.items():
        try:
            name = ladder.require_name(unicodedata.normalize("NFC", " ".join(typed.split())), "Give another.")
        except InputError as error:
            raise InputError(f"{place}: {error}") from None
        if folded(name) in anchors:
            raise InputError(f"{place}: {quoted(name)} is an anchor of this league. Give another name.")
        if (earlier := places.setdefault(folded(name), place)) != place:
            raise InputError(f"{place}: {quoted(name)} is also at {earlier}. Give each entrant a name of their own.")
        if not again and registry.has_token(name):
            raise InputError(
                f"{quoted(name)} has a token already. To print it, add --again. "
                "For a new one, first use `arena league revoke`."
            )
        clean.append(ladder.known_spelling(name, entered))
    return registry.invite(clean, key)


def read_class_list(path: Path, encoding: str | None = None) -> dict[str, str]:
    """Return the names in a file, keyed by location. It has a name on each line, or a header over a column of names."""
    try:
        text = read_text(path, MAX_LIST_BYTES, encoding)
    except NotUnicode as error:
        if error.is_binary:
            raise InputError(f"{path} is not text. Save the list as CSV.") from None
        raise InputError(f"{error} Or name its code page, as in --encoding windows-1250 or windows-1251.") from None
    if "\0" in text:
        raise InputError(f"{path} is not text. Save the list as CSV.")
    rows = _rows(path, text)
    header, body = _split_header(rows)
    names = {}
    for place, row in body.items():
        if len(row) > len(header) > 1:
            raise InputError(f"{place}: this line has more cells than the header. Put a name with a comma in quotes.")
        if len(header) > 1:
            row = [row[at] for at in _name_columns(header) if at < len(row)]
        elif len(row) > 2 or (len(row) == 2 and re.search(r"[\d@]", "".join(row))):
            raise InputError(f"{place}: this line has more than a name. Add a header that calls one column `name`.")
        names[place] = " ".join(row)
    if not names:
        raise InputError(f"{path} lists nobody")
    return names


def _split_header(rows: dict[str, list[str]]) -> tuple[list[str], dict[str, list[str]]]:
    """Return the header, or [] if there is none, and the rows below it. A title may stand above the header."""
    numbered = list(rows.items())
    for index, (_, row) in enumerate(numbered[:MAX_TITLE_ROWS]):
        # Below the first row, a single cell could be an entrant who is called Team.
        if _name_columns(row) and (index == 0 or len(row) > 1):
            return row, dict(numbered[index + 1 :])
    return [], rows


def _rows(path: Path, text: str) -> dict[str, list[str]]:
    """Return the non-empty rows, keyed by location, without their trailing empty cells."""
    lines = io.StringIO(re.sub(r"(?i)\Asep=.$", "", text, flags=re.M))  # Such a line tells Excel the separator.
    reader = csv.reader(lines, delimiter=max(",;\t", key=text.count), skipinitialspace=True, strict=True)
    rows = {}
    try:
        for row in reader:
            while row and not row[-1].strip():
                row.pop()
            rows[f"{path}:{reader.line_num}"] = row
    except csv.Error as error:
        raise InputError(f"{path}:{reader.line_num}: {error}. Look for a quote that is not closed.") from None
    return {place: row for place, row in rows.items() if row}


def _name_columns(header: list[str]) -> list[int]:
    """Return the indices of the columns that together make up a name, or [] if there are none."""
    titles = [" ".join(title.casefold().replace("_", " ").split()) for title in header]

    def column(known: tuple[str, ...]) -> list[int]:
        return [titles.index(title) for title in known if title in titles][:1]

    first = column(_FIRST_NAMES)
    last = column(_LAST_NAMES)
    whole = column(_WHOLE_NAMES)
    if last:
        return (first or whole) + last
    return whole or first
