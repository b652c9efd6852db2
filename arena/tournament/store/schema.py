"""The tables of store format 2."""

import sqlite3
from contextlib import closing
from functools import cache

FORMAT = 2
APPLICATION_ID = 0x4172656E  # These bytes spell "Aren".
PAGE_BYTES = 8192

_RUN_COLUMNS = """(arena_version TEXT NOT NULL, rules_version INTEGER NOT NULL, started REAL NOT NULL,
                  finished INTEGER NOT NULL, seed TEXT NOT NULL, checksum INTEGER NOT NULL, settings TEXT NOT NULL)"""

TABLES = {
    "run": _RUN_COLUMNS,
    "bots": """(bot INTEGER PRIMARY KEY, name TEXT NOT NULL, fingerprint TEXT NOT NULL, faults INTEGER NOT NULL,
                matches INTEGER NOT NULL, disqualified INTEGER NOT NULL, checksum INTEGER NOT NULL)""",
    "blocks": "(block INTEGER PRIMARY KEY, matches INTEGER NOT NULL, checksum INTEGER NOT NULL, sides BLOB NOT NULL)",
    "plays": "(block INTEGER PRIMARY KEY, checksum INTEGER NOT NULL, play BLOB NOT NULL)",
    "faults": """(bot INTEGER NOT NULL, match INTEGER NOT NULL, seat INTEGER NOT NULL, kind TEXT NOT NULL,
                  deal INTEGER NOT NULL, move INTEGER NOT NULL, detail TEXT NOT NULL, request TEXT NOT NULL,
                  reply TEXT NOT NULL, exit_status INTEGER, stderr TEXT NOT NULL, checksum INTEGER NOT NULL,
                  PRIMARY KEY (bot, match, seat))""",
    "contents": "(shelf INTEGER PRIMARY KEY, bits BLOB NOT NULL, checksum INTEGER NOT NULL)",
    "totals": """(blocks INTEGER NOT NULL, matches INTEGER NOT NULL, next_block INTEGER NOT NULL,
                  seal INTEGER NOT NULL, checksum INTEGER NOT NULL)""",
    "spare_run": _RUN_COLUMNS,
}
"""A repair can rebuild all else from the blocks but not the settings, so `spare_run` holds a second copy of `run`."""

ADDED_TABLES = ("contents", "totals", "spare_run")
"""The tables that format 1 lacks."""
ADDED_CHECKSUMS = ("bots", "faults")
"""The tables that format 1 has without their last column, the checksum."""


def create_table(connection: sqlite3.Connection, table: str) -> None:
    connection.execute(f"CREATE TABLE {table} {' '.join(TABLES[table].split())}")


def table_with_wrong_columns(connection: sqlite3.Connection, version: int) -> str | None:
    """Return a table whose columns are not those of this format. SQLite keeps them as text, which damage can change."""
    return next(
        (table for table, expected in _shapes(version).items() if _columns(connection, table) != expected), None
    )


@cache
def _shapes(version: int) -> dict[str, list[tuple[str, str, int]]]:
    with closing(sqlite3.connect(":memory:")) as model:
        for table in TABLES:
            create_table(model, table)
        shapes = {table: _columns(model, table) for table in TABLES}
    if version == 1:
        shapes |= {table: [] for table in ADDED_TABLES} | {table: shapes[table][:-1] for table in ADDED_CHECKSUMS}
    return shapes


def _columns(connection: sqlite3.Connection, table: str) -> list[tuple[str, str, int]]:
    return connection.execute("SELECT name, type, pk FROM pragma_table_info(?)", (table,)).fetchall()
