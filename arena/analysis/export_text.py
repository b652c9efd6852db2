"""Write a run's export as text. A long one is shared out among the cores, and comes out the same."""

import gc
import signal
from collections import deque
from collections.abc import Generator, Iterable, Iterator, Sequence
from concurrent.futures import BrokenExecutor, Future, ProcessPoolExecutor
from functools import cache
from itertools import chain, islice
from multiprocessing import get_context
from pathlib import Path
from tempfile import TemporaryDirectory
from time import monotonic
from typing import NamedTuple, TypeVar

from arena.analysis.exports import Row, RowMaker, flat_columns
from arena.analysis.output import as_csv, columns_as_csv
from arena.core import signals
from arena.core.errors import ArenaError
from arena.core.protocol import encode_lines
from arena.core.records import Record
from arena.core.text import json_for_terminal
from arena.referee import orphans
from arena.tournament.executors.cores import usable_cores
from arena.tournament.store.reader import RunReader

PAGE_SECONDS = 0.04
"""The time that one page of blocks should take. The first blocks are timed to find its size."""
SOLO_PAGES = 10
"""The most pages that an export does without helper processes."""
COPY_BYTES = 1 << 16
MOST_HELPERS = 8
ROWS_A_PIECE = 200
RECORDS_A_PIECE = 20

ItemT = TypeVar("ItemT")


class Export(NamedTuple):
    level: str
    bot: str | None
    form: str

    def pieces(self, stored: RunReader, blocks: list[int]) -> Iterator[bytes]:
        """Yield the text of these blocks, without the header of a CSV."""
        if self.form == "json" and self.level == "match":
            matches = ([record] for record in stored.records(blocks) if self.bot in (None, *(record.seats or ())))
            return map(_json_lines, _gathered(matches, RECORDS_A_PIECE))
        pieces = _gathered(RowMaker(stored, self.bot).rows(self.level, blocks), ROWS_A_PIECE)
        return map(_csv_lines if self.form == "csv" else _json_lines, pieces)

    def header(self, stored: RunReader) -> bytes:
        if self.form != "csv":
            return b""
        first = next(filter(None, RowMaker(stored, self.bot).rows(self.level)), None)
        return as_csv([flat_columns(first)]).encode() if first else b""


def _gathered(lists: Iterable[list[ItemT]], size: int) -> Iterator[list[ItemT]]:
    """Join lists until they have this size. All that comes before a damaged block is yielded before the error."""
    items: list[ItemT] = []
    try:
        for more in lists:
            items += more
            if len(items) >= size:
                yield items
                items = []
    except ArenaError:
        if items:
            yield items
        raise
    if items:
        yield items


def _json_lines(lines: Sequence[Row | Record]) -> bytes:
    return json_for_terminal(encode_lines(lines))


def _csv_lines(rows: Sequence[Row]) -> bytes:
    return columns_as_csv(flat_columns(rows).values()).encode()


def export_text(stored: RunReader, export: Export) -> Generator[bytes, None, None]:
    yield export.header(stored)
    blocks = stored.stored_blocks()
    done = 0
    started = monotonic()
    while monotonic() < started + PAGE_SECONDS and (page := list(islice(blocks, 1 + done // 4))):
        yield from export.pieces(stored, page)
        done += len(page)
    pages = iter(lambda: list(islice(blocks, max(done, 1))), [])
    ahead = list(islice(pages, SOLO_PAGES + 1))
    rest = stored.metered(chain(ahead, pages), done)
    if usable_cores() > 1 and len(ahead) > SOLO_PAGES:
        yield from _with_helpers(stored, export, rest)
    else:
        for page in rest:
            yield from export.pieces(stored, page)


def _with_helpers(stored: RunReader, export: Export, pages: Iterator[list[int]]) -> Iterator[bytes]:
    """Yield the text of the pages. It comes from the helpers in files, as a pipe would take as long as making it."""
    count = min(usable_cores(), MOST_HELPERS)
    pending = deque[tuple[list[int], Path, Future[None]]]()
    with (
        TemporaryDirectory(prefix="arena-export-") as scratch,
        ProcessPoolExecutor(count, get_context("spawn"), orphans.die_with_parent) as helpers,
    ):
        # The empty pages at the end flush the queue.
        for number, page in enumerate(chain(pages, [[]] * 2 * count)):
            path = Path(scratch, str(number))
            try:
                with signals.blocked(signal.SIGINT):  # The helpers leave Ctrl-C to the command.
                    pending.append((page, path, helpers.submit(_write_page, stored.folder, export, page, path)))
            except BrokenExecutor:
                raise ArenaError("a process that helped with the export has died") from None
            if len(pending) > 2 * count:
                page, path, written = pending.popleft()
                # A page that failed is done again here, so that all before the damage is printed, and then the error.
                yield from export.pieces(stored, page) if written.exception() else _consumed(path)


def _write_page(folder: Path, export: Export, blocks: list[int], path: Path) -> None:
    with path.open("wb") as file:
        file.writelines(export.pieces(_opened(folder), blocks))


def _consumed(path: Path) -> Iterator[bytes]:
    with path.open("rb") as file:
        path.unlink()
        yield from iter(lambda: file.read(COPY_BYTES), b"")


@cache
def _opened(folder: Path) -> RunReader:
    gc.set_threshold(50_000)  # Records hold no cycles.
    return RunReader(folder)
