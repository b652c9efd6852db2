"""Create and write a run's store. It has one writer at a time, which holds a lock on its folder."""

import shlex
import sqlite3
import time
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, ExitStack, closing, contextmanager, suppress
from pathlib import Path
from typing import IO, Self

import msgspec

from arena.core.text import path_text
from arena.referee.conduct import FaultLedger
from arena.referee.launch.files import STORE_FILE
from arena.tournament.settings import Settings
from arena.tournament.store import format1
from arena.tournament.store.database import explaining_errors
from arena.tournament.store.drafts import draft_of
from arena.tournament.store.folders import require_free
from arena.tournament.store.header import Header, write_header
from arena.tournament.store.legacy_fingerprints import with_stored_fingerprints
from arena.tournament.store.locks import take_lock
from arena.tournament.store.reader import RunReader
from arena.tournament.store.rows import BlockRows, with_checksum
from arena.tournament.store.schema import APPLICATION_ID, FORMAT, PAGE_BYTES, TABLES, create_table


class RunWriter(RunReader):
    """A reader that also writes, and whose reads include what it has written."""

    def __init__(self, folder: Path, lock: IO[bytes] | None = None) -> None:
        with ExitStack() as undo:
            self._lock = undo.enter_context(lock or take_lock(folder))
            super().__init__(folder, writing=True)
            undo.callback(self._connection.close)
            # A resumed run must end whole, and a migration must not put checksums on damage. A league is opened for
            # every submission, so it checks only what it reads.
            if self._header.format < FORMAT or not self.settings.league:
                self.check_pages()
            with self._explained():
                self._connection.execute("PRAGMA journal_mode = WAL")
                self._connection.execute("PRAGMA synchronous = FULL")
            undo.pop_all()

    @classmethod
    def create(cls, folder: Path, settings: Settings) -> Self:
        """Create a run's store, which appears whole or not at all, and return its writer."""
        require_free(folder)
        path = folder / STORE_FILE
        with explaining_errors(path, writing=True):
            folder.mkdir(parents=True, exist_ok=True)
        lock = take_lock(folder)
        try:
            require_free(folder)
            settings = msgspec.structs.replace(settings, stored_in=path_text(folder.resolve()), worst_deals=True)
            header = Header.new(settings, time.time())
            with explaining_errors(path, writing=True):
                with drafting(path) as connection:
                    write_header(connection, header)
                draft_of(path).rename(path)
        except BaseException:
            lock.close()
            raise
        return cls(folder, lock)

    def add(
        self, blocks: Sequence[BlockRows] = (), discipline: FaultLedger | None = None, settings: Settings | None = None
    ) -> None:
        """Store these in one transaction. The discipline holds totals, so storing the same again changes nothing.

        A league gives its new `settings` along with the matches of a bot that joins it.
        """
        new = list({rows.number: rows for rows in blocks if rows.number not in self._header.blocks}.values())
        header = self._header.with_blocks(new)
        if settings:
            header = header.with_settings(with_stored_fingerprints(settings, self.stored_fingerprints))
        if discipline:
            header = header.with_discipline(discipline)
        self._commit(header, new)
        if settings:
            self._read_settings()

    def start_over(self, settings: Settings) -> None:
        """Drop every match, and keep these settings for playing the run in another way."""
        header = Header.new(with_stored_fingerprints(settings, self.stored_fingerprints), self.started)
        with self._explained(), self._connection as connection:
            connection.execute("BEGIN IMMEDIATE")
            for table in TABLES:
                connection.execute(f"DELETE FROM {table}")
            write_header(connection, header)
        self._header = header
        self._read_settings()

    def reopen(self, settings: Settings) -> None:
        """Keep settings that ask for more matches, and mark the run as unfinished in the same transaction."""
        header = self._header.with_settings(with_stored_fingerprints(settings, self.stored_fingerprints))
        self._commit(header.marked(finished=False))
        self._read_settings()

    def finish(self) -> None:
        self._commit(self._header.marked(finished=True))

    def close(self) -> None:
        # This leaves one file that can be copied, or read on a read-only disk. If a reader or a full
        # disk prevents it, the log stays beside the file and nothing is lost.
        with suppress(sqlite3.Error):
            self._connection.execute("PRAGMA busy_timeout = 200")
            self._connection.execute("PRAGMA wal_checkpoint(TRUNCATE)")
            self._connection.execute("PRAGMA journal_mode = DELETE")
        super().close()
        self._lock.close()

    def _commit(self, header: Header, blocks: Sequence[BlockRows] = ()) -> None:
        connection = self._connection
        stored = self._header
        with self._explained(), connection:
            connection.execute("BEGIN IMMEDIATE")
            if stored.format == 1:
                format1.migrate(connection, stored)
            write_blocks(connection, blocks)
            write_header(connection, header, stored)
        self._header = header._replace(format=FORMAT)

    def _explained(self) -> AbstractContextManager[None]:
        resume = f"use `arena resume {shlex.quote(str(self.folder))}`"
        cure = f"What was stored is safe: make room, then {'try again' if self.settings.league else resume}."
        return explaining_errors(self.path, writing=True, cure=cure)


@contextmanager
def drafting(path: Path) -> Iterator[sqlite3.Connection]:
    """Make the empty tables of a store's draft, which the caller fills in the same transaction and then renames."""
    draft = draft_of(path)
    draft.unlink(missing_ok=True)
    try:
        with closing(sqlite3.connect(draft)) as connection:
            connection.executescript(
                f"PRAGMA journal_mode = MEMORY; PRAGMA page_size = {PAGE_BYTES}; BEGIN;"
                f"PRAGMA application_id = {APPLICATION_ID}; PRAGMA user_version = {FORMAT};"
            )
            for table in TABLES:
                create_table(connection, table)
            yield connection
            connection.commit()
    except BaseException:
        draft.unlink(missing_ok=True)
        raise


def write_blocks(connection: sqlite3.Connection, blocks: Sequence[BlockRows]) -> None:
    sides = ((rows.number, rows.matches, rows.sides_checksum, rows.sides) for rows in blocks)
    connection.executemany("INSERT INTO blocks VALUES (?,?,?,?)", sides)
    plays = ((rows.number, rows.play_checksum, rows.play) for rows in blocks)
    connection.executemany("INSERT INTO plays VALUES (?,?,?)", plays)
    faults = (with_checksum(fault) for rows in blocks for fault in rows.faults)
    connection.executemany("INSERT INTO faults VALUES (?,?,?,?,?,?,?,?,?,?,?,?)", faults)
