"""Write a run's export as text. A long one is shared out among the cores, and comes out the same."""

import gc
import signal
from collections import deque
from collections.abc import Generator, Iterator
from concurrent.futures import BrokenExecutor, Future, ProcessPoolExecutor
from functools import cache
from itertools import chain, islice
from multiprocessing import get_context
from pathlib import Path
from time import monotonic
from typing import NamedTuple

from arena.analysis.decisions import seed_of
from arena.analysis.exports import flat, rows_of
from arena.analysis.output import as_csv
from arena.core.errors import ArenaError
from arena.core.protocol import encode
from arena.core.records import Record
from arena.core.text import json_for_terminal
from arena.referee import orphans
from arena.tournament.executors.cores import usable_cores
from arena.tournament.store.reader import RunReader

PAGE_SECONDS = 0.1
"""The time that one page of blocks should take. The first blocks are timed to find its size."""
SOLO_PAGES = 15
"""The most pages that an export does without helper processes."""
MOST_HELPERS = 8


class Export(NamedTuple):
    level: str
    bot: str | None
    form: str

    def pieces(self, stored: RunReader, blocks: list[int]) -> Iterator[bytes]:
        """Yield the text of these blocks, without the header of a CSV."""
        records = self._wanted(stored.records(blocks))
        rows = rows_of(records, self.level, self.bot, seed_of(stored.settings))
        if self.form == "csv":
            return (as_csv([flat(row).values()]).encode() for row in rows)
        lines = records if self.level == "match" else rows
        return (json_for_terminal(encode(line)) + b"\n" for line in lines)

    def header(self, stored: RunReader) -> bytes:
        rows = rows_of(self._wanted(stored.records()), self.level, self.bot) if self.form == "csv" else ()
        return as_csv(map(flat, islice(rows, 1))).encode()

    def _wanted(self, records: Iterator[Record]) -> Iterator[Record]:
        return records if self.bot is None else (record for record in records if self.bot in (record.seats or ()))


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
    if usable_cores() > 1 and len(ahead) > SOLO_PAGES:
        yield from _with_helpers(stored, export, chain(ahead, pages))
    else:
        for page in chain(ahead, pages):
            yield from export.pieces(stored, page)


def _with_helpers(stored: RunReader, export: Export, pages: Iterator[list[int]]) -> Iterator[bytes]:
    count = min(usable_cores(), MOST_HELPERS)
    pending = deque[tuple[list[int], Future[bytes]]]()
    with ProcessPoolExecutor(count, get_context("spawn"), orphans.die_with_parent) as helpers:
        # The empty pages at the end flush the queue.
        for page in chain(pages, [[]] * 2 * count):
            # A helper inherits this mask, and so leaves Ctrl-C to the command.
            mask = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
            try:
                pending.append((page, helpers.submit(_text_of, stored.folder, export, page)))
            except BrokenExecutor:
                raise ArenaError("a process that helped with the export has died") from None
            finally:
                signal.pthread_sigmask(signal.SIG_SETMASK, mask)
            if len(pending) > 2 * count:
                page, text = pending.popleft()
                # A page that failed is done again here, so that all before the damage is printed, and then the error.
                yield from export.pieces(stored, page) if text.exception() else [text.result()]


def _text_of(folder: Path, export: Export, blocks: list[int]) -> bytes:
    return b"".join(export.pieces(_opened(folder), blocks))


@cache
def _opened(folder: Path) -> RunReader:
    gc.set_threshold(50_000)  # Records hold no cycles.
    return RunReader(folder)
