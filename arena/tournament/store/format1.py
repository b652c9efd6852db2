"""Support for store format 1, which is read as it is, and migrated by the first transaction that writes it.

It has checksums only for the settings, the sides and the plays, and no list of its blocks. Its other columns are
compared with those where that is possible.
"""

import sqlite3

import msgspec

from arena.referee.conduct import MIN_FAULTS, FaultLedger
from arena.tournament.settings import Settings
from arena.tournament.store.blockset import BlockSet
from arena.tournament.store.database import Damaged
from arena.tournament.store.header import Header, write_header
from arena.tournament.store.rows import BotRow, FaultRow, RunRow, checksum, row_checksum
from arena.tournament.store.schema import ADDED_CHECKSUMS, ADDED_TABLES, FORMAT, create_table


def read_header(connection: sqlite3.Connection) -> Header:
    """Put a header together from the tables. The caller holds a transaction."""
    rows = connection.execute(f"SELECT {', '.join(BotRow._fields)} FROM bots ORDER BY bot").fetchall()
    bots = msgspec.convert(rows, tuple[BotRow, ...])
    blocks = BlockSet().plus(block for (block,) in connection.execute("SELECT block FROM blocks"))
    matches, plays = connection.execute("SELECT total(matches), (SELECT count(*) FROM plays) FROM blocks").fetchone()
    if len(blocks) != plays:
        raise Damaged("a block is missing")
    return Header(read_run(connection), bots, blocks, int(matches), blocks.end, format=1)


def read_run(connection: sqlite3.Connection) -> RunRow:
    rows = connection.execute(f"SELECT {', '.join(RunRow._fields)}, checksum FROM run").fetchall()
    if len(rows) != 1:
        raise Damaged("its settings are missing")
    run = msgspec.convert(rows[0][:-1], RunRow)
    if run_checksum(run) != rows[0][-1]:
        raise Damaged("its settings do not match their checksum")
    return run


def run_checksum(run: RunRow) -> int:
    return checksum(0, run.settings.encode())


def check_header(header: Header, settings: Settings) -> None:
    """Raise Damaged for a header that no run with these settings could have left."""
    if [row.bot for row in header.bots] != list(range(len(settings.bots))):
        raise Damaged("a bot is missing")
    if not {header.run.finished, *(row.disqualified for row in header.bots)} <= {0, 1}:
        raise Damaged("a flag is neither set nor clear")
    conduct, disqualified, _ = header.discipline
    if any(conduct[bot].faults < MIN_FAULTS for bot in disqualified):
        raise Damaged("a bot is disqualified without cause")
    # A comparison that ends with one disqualification does not judge the other bot.
    if not (settings.stop and disqualified) and FaultLedger({}).after(conduct).disqualified - disqualified:
        raise Damaged("a disqualification is missing")
    if disqualified or settings.league:
        return
    if settings.stop and len(header.blocks) != header.blocks.end:  # A comparison stores its blocks in order.
        raise Damaged("a block is missing")
    if not settings.stop and header.run.finished and len(header.blocks) != settings.blocks:
        raise Damaged("it is marked as finished, but a block is missing")


def migrate(connection: sqlite3.Connection, header: Header) -> None:
    """Bring a store that has been checked to the present format. The caller holds a transaction.

    Every column stays as it is named, so a reader that began under format 1 can read on.
    """
    for table in ADDED_TABLES:
        create_table(connection, table)
    for table in ADDED_CHECKSUMS:
        connection.execute(f"ALTER TABLE {table} ADD COLUMN checksum INTEGER NOT NULL DEFAULT 0")
    connection.create_function("row_checksum", -1, lambda *row: row_checksum(row))
    connection.execute(f"UPDATE faults SET checksum = row_checksum({', '.join(FaultRow._fields)})")
    write_header(connection, header)
    connection.execute(f"PRAGMA user_version = {FORMAT}")
