"""The rows of a damaged SQLite file are read straight from its pages.

SQLite gives up on a whole table, or on the whole file, for one bad byte in a page that leads to others. Here each leaf
page is read by itself, so damage costs only the rows that it touches. The layout is that of SQLite's document "Database
File Format". Nothing here knows which table a row belongs to, or whether it is right.
"""

import os
import struct
from collections.abc import Iterator
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import IO, Any, NamedTuple, Self

from arena.tournament.store.database import log_of
from arena.tournament.store.schema import PAGE_BYTES

_TABLE_LEAF = b"\x0d"
_LEAF_HEADER_BYTES = 8
_LOG_HEADER_BYTES = 32
_FRAME_HEADER_BYTES = 24
_MOST_LOCAL = PAGE_BYTES - 35
_LEAST_LOCAL = (PAGE_BYTES - 12) * 32 // 255 - 23
"""A row that is longer than the first keeps at least the second in its leaf, and the rest in overflow pages."""
_FIXED_WIDTHS = (0, 1, 2, 3, 4, 6, 8, 8, 0, 0)
"""These are the widths of a null, six kinds of integer, a float, and the constants 0 and 1."""


class CellAddress(NamedTuple):
    page: int
    offset: int


class RawRow(NamedTuple):
    place: CellAddress
    rowid: int
    values: list[Any]
    """An INTEGER PRIMARY KEY is None here, because it is the `rowid`."""


class RawFile:
    """A raw file is a database together with what its write-ahead log has committed."""

    def __init__(self, path: Path) -> None:
        with ExitStack() as files:
            self._file = files.enter_context(path.open("rb"))
            self._log = files.enter_context(log_of(path).open("rb")) if log_of(path).exists() else None
            self._logged = _committed_pages(self._log) if self._log else {}
            self._files = files.pop_all()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self._files.close()

    def rows(self) -> Iterator[RawRow]:
        """Yield whatever can be read as a row of a table. The first page, with the schema, is left out."""
        in_file = range(2, -(-os.fstat(self._file.fileno()).st_size // PAGE_BYTES) + 1)
        for number in sorted({*in_file, *self._logged} - {1}):
            page = self._page(number)
            if not page.startswith(_TABLE_LEAF):
                continue
            pointers = page[_LEAF_HEADER_BYTES:][: 2 * int.from_bytes(page[3:5])]
            for (offset,) in struct.iter_unpack(">H", pointers):
                with suppress(IndexError, ValueError, struct.error):
                    yield self._row(page, CellAddress(number, offset))

    def row_at(self, place: CellAddress) -> RawRow:
        return self._row(self._page(place.page), place)

    def _page(self, number: int) -> bytes:
        """Return a page. What the file lacks or the disk cannot read is zeros."""
        file = self._file
        start = (number - 1) * PAGE_BYTES
        if self._log and number in self._logged:
            file = self._log
            start = self._logged[number]
        try:
            return os.pread(file.fileno(), PAGE_BYTES, start).ljust(PAGE_BYTES, b"\0")
        except OSError:
            return bytes(PAGE_BYTES)

    def _row(self, page: bytes, place: CellAddress) -> RawRow:
        size, at = _varint(page, place.offset)
        rowid, at = _varint(page, at)
        local = size if size <= _MOST_LOCAL else _LEAST_LOCAL + (size - _LEAST_LOCAL) % (PAGE_BYTES - 4)
        if local > _MOST_LOCAL:
            local = _LEAST_LOCAL
        record = bytearray(page[at : at + local])
        link = page[at + local : at + local + 4]
        followed = {0}
        while len(record) < size:
            if (number := int.from_bytes(link)) in followed:
                raise ValueError("the row's overflow pages end early, or run in a circle")
            followed.add(number)
            overflow = self._page(number)
            link = overflow[:4]
            record += overflow[4:]
        return RawRow(place, rowid, _values(bytes(record[:size])))


def _committed_pages(log: IO[bytes]) -> dict[int, int]:
    """Return where a write-ahead log holds the last committed copy of each page."""
    committed: dict[int, int] = {}
    pending: dict[int, int] = {}
    salt = log.read(_LOG_HEADER_BYTES)[16:24]
    frame_bytes = _FRAME_HEADER_BYTES + PAGE_BYTES
    while len(frame := log.read(frame_bytes)) == frame_bytes:
        page, commits, own_salt = struct.unpack_from(">II8s", frame)
        if own_salt == salt:  # The other frames are left from before the log last began anew.
            pending[page] = log.tell() - PAGE_BYTES
            if commits:
                committed |= pending
                pending.clear()
    return committed


def _varint(data: bytes, start: int) -> tuple[int, int]:
    """Return the number at this place, and the place after it."""
    number = 0
    for at in range(start, start + 8):
        number = number << 7 | data[at] & 0x7F
        if data[at] < 0x80:
            return number, at + 1
    return number << 8 | data[start + 8], start + 9


def _values(record: bytes) -> list[Any]:
    header_end, at = _varint(record, 0)
    values = []
    start = header_end
    while at < header_end:
        kind, at = _varint(record, at)
        end = start + (_FIXED_WIDTHS[kind] if kind < 12 else (kind - 12) // 2)
        values.append(_value(kind, record[start:end]))
        start = end
    if start != len(record):
        raise ValueError("the values do not fill the row")
    return values


def _value(kind: int, data: bytes) -> object:
    match kind:
        case 0:
            return None
        case 7:
            return struct.unpack(">d", data)[0]
        case 8 | 9:
            return kind - 8
        case _ if kind < 7:
            return int.from_bytes(data, signed=True)
    return data.decode() if kind % 2 else data
