"""The mutable part of a store: the run's row, the bots' totals, and the set of stored blocks.

A block's rows never change once they are stored. So a header is a snapshot of the whole store, and tells which rows
should be in it.
"""

import sqlite3
from collections.abc import Sequence
from typing import NamedTuple, TypeVar

import msgspec

import arena
from arena.games.registry import find_game
from arena.referee.conduct import FaultCount, FaultLedger
from arena.tournament.settings import Settings
from arena.tournament.store.blockset import SHELF, BlockSet
from arena.tournament.store.database import Damaged
from arena.tournament.store.rows import (
    BlockRows,
    BotRow,
    RunRow,
    ShelfRow,
    TotalsRow,
    row_checksum,
    with_checksum,
)
from arena.tournament.store.schema import FORMAT

RowT = TypeVar("RowT", RunRow, BotRow, ShelfRow, TotalsRow)


class Header(NamedTuple):
    run: RunRow
    bots: tuple[BotRow, ...] = ()
    blocks: BlockSet = BlockSet()
    matches: int = 0
    next_block: int = 0
    """No block from this number on was ever stored, not even one that a repair has since dropped."""
    format: int = FORMAT

    @classmethod
    def new(cls, settings: Settings, started: float) -> "Header":
        run = RunRow(arena.__version__, find_game(settings.game).rules_version, started, 0, str(settings.seed), "")
        return cls(run).with_settings(settings)

    @property
    def discipline(self) -> FaultLedger:
        conduct = {row.bot: FaultCount(row.faults, row.matches) for row in self.bots}
        return FaultLedger(conduct, frozenset(row.bot for row in self.bots if row.disqualified))

    def with_settings(self, settings: Settings) -> "Header":
        return self._replace(run=self.run._replace(settings=msgspec.json.encode(settings).decode())).with_bots(settings)

    def with_bots(self, settings: Settings) -> "Header":
        """Return the header with a row for each of the settings' bots that has none yet."""
        joining = enumerate(settings.bots[len(self.bots) :], len(self.bots))
        new_rows = (BotRow(number, bot.name, bot.fingerprint) for number, bot in joining)
        return self._replace(bots=(*self.bots, *new_rows))

    def with_discipline(self, discipline: FaultLedger) -> "Header":
        bots = list(self.bots)
        for bot, (faults, matches) in discipline.conduct.items():
            is_out = int(bot in discipline.disqualified)
            bots[bot] = bots[bot]._replace(faults=faults, matches=matches, disqualified=is_out)
        return self._replace(bots=tuple(bots))

    def with_blocks(self, new: Sequence[BlockRows]) -> "Header":
        blocks = self.blocks.plus(rows.number for rows in new)
        matches = sum(rows.matches for rows in new)
        return self._replace(blocks=blocks, matches=self.matches + matches, next_block=max(self.next_block, blocks.end))

    def marked(self, finished: bool) -> "Header":
        return self._replace(run=self.run._replace(finished=int(finished)))


def read_header(connection: sqlite3.Connection) -> Header:
    """Read the header of a store in the present format. The caller holds a transaction."""
    run = read_run(connection)
    bots = tuple(_checked_rows(connection, "bots", BotRow))
    shelves = _checked_rows(connection, "contents", ShelfRow)
    blocks = BlockSet({shelf: int.from_bytes(bits, "little") for shelf, bits in shelves})
    totals = _only_row(connection, "totals", TotalsRow)
    header = Header(run, bots, blocks, totals.matches, totals.next_block)
    if totals != _totals(header):
        raise Damaged("its totals do not match its bots or its list of blocks")
    return header


def read_run(connection: sqlite3.Connection, table: str = "run") -> RunRow:
    return _only_row(connection, table, RunRow)


def seal_of(run: RunRow, bots: Sequence[BotRow]) -> int:
    return row_checksum((run, *bots))


def write_header(connection: sqlite3.Connection, header: Header, stored: Header | None = None) -> None:
    """Write the rows in which a header differs from the `stored` one. The caller holds a transaction."""
    if stored is None or header.run != stored.run:
        for table in ("run", "spare_run"):
            connection.execute(f"DELETE FROM {table}")
            _upsert(connection, table, [header.run])
    stored_bots = set(stored.bots) if stored else set()
    _upsert(connection, "bots", [row for row in header.bots if row not in stored_bots])
    stored_shelves = stored.blocks.shelves if stored else {}
    changed = ((shelf, bits) for shelf, bits in header.blocks.shelves.items() if bits != stored_shelves.get(shelf))
    _upsert(connection, "contents", [ShelfRow(shelf, bits.to_bytes(SHELF // 8, "little")) for shelf, bits in changed])
    connection.execute("DELETE FROM totals")
    _upsert(connection, "totals", [_totals(header)])


def _totals(header: Header) -> TotalsRow:
    return TotalsRow(len(header.blocks), header.matches, header.next_block, seal_of(header.run, header.bots))


def _upsert(connection: sqlite3.Connection, table: str, rows: Sequence[RowT]) -> None:
    if rows:
        columns = *rows[0]._fields, "checksum"
        statement = f"INSERT OR REPLACE INTO {table} ({','.join(columns)}) VALUES ({','.join('?' * len(columns))})"
        connection.executemany(statement, map(with_checksum, rows))


def _checked_rows(connection: sqlite3.Connection, table: str, row_type: type[RowT]) -> list[RowT]:
    rows = connection.execute(f"SELECT {', '.join(row_type._fields)}, checksum FROM {table} ORDER BY rowid").fetchall()
    if any(row_checksum(row[:-1]) != row[-1] for row in rows):
        raise Damaged(f"a row of its table `{table}` does not match its checksum")
    return [row_type._make(row[:-1]) for row in rows]


def _only_row(connection: sqlite3.Connection, table: str, row_type: type[RowT]) -> RowT:
    rows = _checked_rows(connection, table, row_type)
    if len(rows) != 1:
        raise Damaged(f"its table `{table}` has {len(rows)} rows, not one")
    return rows[0]
