"""Read the rows of a damaged SQLite file straight from its pages.

SQLite gives up on a whole table, or on the whole file, for one bad byte in an interior page. Here each leaf page is
read by itself, so damage costs only the rows that it touches. The layout is that of SQLite's document "Database File
Format". Nothing here knows which table a row belongs to, or whether it is right.

This is our own code because Python's sqlite3 does not expose SQLite's recovery extension, the `.recover` command needs
a `sqlite3` program that users may lack, and dissect.database refuses a file whose first bytes are damaged.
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
_MAX_LOCAL = PAGE_BYTES - 35
"""The size in bytes of the largest row that fits in its leaf. The rest of a larger one goes to overflow pages."""
_MIN_LOCAL = (PAGE_BYTES - 12) * 32 // 255 - 23
"""The fewest bytes that such a larger row keeps in its leaf."""
_FIXED_WIDTHS = (0, 1, 2, 3, 4, 6, 8, 8, 0, 0)
"""The width in bytes of each serial type below 10: a null, six integers, a float, and the constants 0 and 1."""


class CellAddress(NamedTuple):
    page: int
    offset: int


class RawRow(NamedTuple):
    place: CellAddress
    rowid: int
    values: list[Any]
    """An INTEGER PRIMARY KEY is None here, because it is the `rowid`."""


class RawFile:
    """A database file, overlaid with the pages that its write-ahead log has committed."""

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
        page_count = -(-os.fstat(self._file.fileno()).st_size // PAGE_BYTES)
        in_file = range(2, page_count + 1)
        for number in sorted({*in_file, *self._logged} - {1}):
            page = self._page(number)
            if not page.startswith(_TABLE_LEAF):
                continue
            cell_count = int.from_bytes(page[3:5])
            pointers = page[_LEAF_HEADER_BYTES:][: 2 * cell_count]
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
        size, offset = _varint(page, place.offset)
        rowid, offset = _varint(page, offset)
        local = size if size <= _MAX_LOCAL else _MIN_LOCAL + (size - _MIN_LOCAL) % (PAGE_BYTES - 4)
        if local > _MAX_LOCAL:
            local = _MIN_LOCAL
        record = bytearray(page[offset : offset + local])
        link = page[offset + local : offset + local + 4]
        visited = {0}
        while len(record) < size:
            if (number := int.from_bytes(link)) in visited:
                raise ValueError("the row's overflow pages end early, or run in a circle")
            visited.add(number)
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
        page, is_commit, frame_salt = struct.unpack_from(">II8s", frame)
        if frame_salt == salt:  # The other frames are left from before the log last began anew.
            pending[page] = log.tell() - PAGE_BYTES
            if is_commit:
                committed |= pending
                pending.clear()
    return committed


def _varint(data: bytes, start: int) -> tuple[int, int]:
    """Return the variable-length integer at offset `start`, and the offset after it."""
    number = 0
    for offset in range(start, start + 8):
        number = number << 7 | data[offset] & 0x7F
        if data[offset] < 0x80:
            return number, offset + 1
    return number << 8 | data[start + 8], start + 9


def _values(record: bytes) -> list[Any]:
    header_end, offset = _varint(record, 0)
    values = []
    start = header_end
    while offset < header_end:
        serial_type, offset = _varint(record, offset)
        end = start + (_FIXED_WIDTHS[serial_type] if serial_type < 12 else (serial_type - 12) // 2)
        values.append(_value(serial_type, record[start:end]))
        start = end
    if start != len(record):
        raise ValueError("the values do not fill the row")
    return values


def _value(serial_type: int, data: bytes) -> object:
    match serial_type:
        case 0:
            return None
        case 7:
            return struct.unpack(">d", data)[0]
        case 8 | 9:
            return serial_type - 8
        case _ if serial_type < 7:
            return int.from_bytes(data, signed=True)
    return data.decode() if serial_type % 2 else data
