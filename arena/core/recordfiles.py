"""Read match records from a JSON file, and validate their format."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import msgspec

from arena.core import records
from arena.core.errors import InputError
from arena.core.jsonfiles import read_objects, stated_format
from arena.core.text import shorten


def read_records(path: Path) -> Iterator[tuple[str, records.Record]]:
    """Yield each record's location in the file, for messages, and the record. Raise InputError for anything else."""
    for place, fields in read_objects(path, "record"):
        yield place, _record(fields, place)


def _record(fields: dict[str, Any], place: str) -> records.Record:
    if (version := stated_format(fields)) > records.FORMAT:
        raise InputError(f"{place}: record format {version} is newer than this arena's. Upgrade arena to read it.")
    try:
        record = msgspec.convert(fields, records.Record, strict=False)
    except (msgspec.ValidationError, UnicodeError) as error:
        raise InputError(f"{place}: not a match record: {shorten(str(error).replace('$.', ''), 200)}") from None
    if record.format != records.FORMAT:
        raise InputError(f"{place}: there is no record format {shorten(str(record.format))}")
    return record
