"""Entrants are invited by name, or from a class list as a spreadsheet or a school's system saves it."""

import csv
import unicodedata
from collections.abc import Mapping
from pathlib import Path

from arena.core.errors import InputError
from arena.core.text import quoted
from arena.core.textfiles import as_text, open_bytes
from arena.tournament.league import ladder
from arena.tournament.league.registry import Registry, folded

MAX_LIST_CHARS = 1_000_000
_FIRST_NAMES = "first name", "firstname", "given name", "ime"
_LAST_NAMES = "last name", "lastname", "surname", "family name", "prezime"
_WHOLE_NAMES = "name", "full name", "entrant", "student", "team", "ime i prezime", "prezime i ime", "username"


def invite(folder: Path, names: Mapping[str, str]) -> dict[str, str]:
    """Invite all these entrants or none, and return the tokens of those who had none. Each key is a name's place."""
    with ladder.read(folder) as league:
        anchors = {folded(entry.family) for entry in ladder.league_of(league.settings).entries if entry.anchor}
    places, clean = dict[str, str](), []
    for place, typed in names.items():
        try:
            name = ladder.require_name(unicodedata.normalize("NFC", " ".join(typed.split())), "Give another.")
        except InputError as error:
            raise InputError(f"{place}: {error}") from None
        if folded(name) in anchors:
            raise InputError(f"{place}: {quoted(name)} is an anchor of this league. Give another name.")
        if (earlier := places.setdefault(folded(name), place)) != place:
            raise InputError(f"{place}: {quoted(name)} is also at {earlier}. Give each entrant a name of their own.")
        clean.append(name)
    return Registry(folder).invite(clean)


def read_class_list(path: Path) -> dict[str, str]:
    """Return the names in a file by their places. It has a name on each line, or a header over a column of names."""
    with open_bytes(path) as stream:
        text = as_text(stream).read(MAX_LIST_CHARS + 1)
    if len(text) > MAX_LIST_CHARS:
        raise InputError(f"{path} is longer than the limit of {MAX_LIST_CHARS:,} characters")
    if "\0" in text:
        raise InputError(f"{path} is not text. Save the list as CSV.")
    first_line = text.lstrip().partition("\n")[0]
    lines = text.split("\n")
    if first_line.lower().startswith("sep="):  # This line tells Excel the separator.
        lines[lines.index(first_line)] = ""
    reader = csv.reader(lines, delimiter=max(",;\t", key=first_line.count), skipinitialspace=True)
    try:
        rows = {f"{path}:{reader.line_num}": row for row in reader if "".join(row).strip()}
    except csv.Error as error:
        raise InputError(f"{path}:{reader.line_num}: {error}") from None
    if columns := _name_columns(next(iter(rows.values()), [])):
        rows = {place: [row[at] for at in columns if at < len(row)] for place, row in list(rows.items())[1:]}
    elif wide := next(
        (place for place, row in rows.items() if len([*filter(str.strip, row)]) > 2 or "@" in "".join(row[1:])), None
    ):
        raise InputError(f"{wide}: this line has more than a name. Add a header that calls one column `name`.")
    if not rows:
        raise InputError(f"{path} lists nobody")
    return {place: " ".join(row) for place, row in rows.items()}


def _name_columns(header: list[str]) -> list[int]:
    titles = [" ".join(title.casefold().replace("_", " ").split()) for title in header]
    first, last, whole = (
        [titles.index(title) for title in known if title in titles][:1]
        for known in (_FIRST_NAMES, _LAST_NAMES, _WHOLE_NAMES)
    )
    return (first or whole) + last if last else whole or first
