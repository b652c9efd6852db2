"""Open a run's database, and turn SQLite's failures into errors that say what to do."""

import errno
import shlex
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import msgspec

from arena.core.errors import ArenaError, InputError
from arena.core.text import printable, shorten
from arena.tournament.store.schema import APPLICATION_ID, FORMAT

BUSY_SECONDS = 20
TRY_AGAIN = "Make room, then try again."

_SIGNS_OF_DAMAGE = sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB, sqlite3.SQLITE_ERROR, sqlite3.SQLITE_CONSTRAINT
_SIGNS_OF_READ_ONLY = sqlite3.SQLITE_CANTOPEN, sqlite3.SQLITE_READONLY


class Damaged(Exception):
    """A value read from the store cannot be right. `explained` turns this into a DamagedStore, which has the path."""


class DamagedStore(InputError):
    """The error that users see for a damaged store. Its message names the problem and the remedy."""

    def __init__(self, path: Path, problem: str) -> None:
        super().__init__(path, problem)
        self.path = path
        self.problem = printable(shorten(problem, 100))

    def __str__(self) -> str:
        command = f"arena repair {shlex.quote(str(self.path.parent))}"
        return f"{self.path} is damaged: {self.problem}. To save what is intact, use `{command}`."


def connect(path: Path, writing: bool) -> sqlite3.Connection:
    try:
        return _connect(path, "mode=rw" if writing else "mode=ro")
    except sqlite3.Error as error:
        if writing or _code(error) not in _SIGNS_OF_READ_ONLY:
            raise
        # SQLite wants to make a log and its index beside a store that was left in write-ahead mode, and this folder
        # takes no files. A writer would have made both.
        if not log_of(path).exists():
            return _connect(path, "immutable=1")
        if not Path(f"{path}-shm").exists():
            return _connect(path, "mode=ro&vfs=unix-none", index_in_memory=True)
        raise


def log_of(path: Path) -> Path:
    """Return the path of a store's write-ahead log."""
    return path.with_name(f"{path.name}-wal")


def stored_format(connection: sqlite3.Connection) -> int:
    return int(connection.execute("PRAGMA user_version").fetchone()[0])


@contextmanager
def explaining_errors(path: Path, writing: bool = False, cure: str = TRY_AGAIN) -> Iterator[None]:
    """Turn a failure to use a path into an ArenaError. The `cure` is for a write that a full disk may have stopped."""
    try:
        yield
    except (Damaged, msgspec.DecodeError, UnicodeDecodeError) as error:
        raise DamagedStore(path, str(error)) from None
    except sqlite3.Error as error:
        if str(error).endswith("syntax error"):
            raise ArenaError(f"cannot use {path}: SQLite {sqlite3.sqlite_version} is too old: {error}") from None
        if _code(error) in _SIGNS_OF_DAMAGE:
            # Python follows a column's name with all the text that it could not decode, which may hold a secret seed.
            raise DamagedStore(path, str(error).partition(" with text")[0]) from None
        may_be_full = _code(error) in (sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR)
        raise _unusable(path, writing, str(error), may_be_full, cure) from None
    except OSError as error:
        may_be_full = error.errno in (errno.ENOSPC, errno.EDQUOT)
        raise _unusable(path, writing, error.strerror or str(error), may_be_full, cure) from None


def _connect(path: Path, access: str, index_in_memory: bool = False) -> sqlite3.Connection:
    address = f"{path.resolve().as_uri()}?{access}"
    connection = sqlite3.connect(address, uri=True, timeout=BUSY_SECONDS, isolation_level=None, check_same_thread=False)
    try:
        if index_in_memory:
            connection.execute("PRAGMA locking_mode = EXCLUSIVE")
        version = stored_format(connection)
        if version < 1 or connection.execute("PRAGMA application_id").fetchone()[0] != APPLICATION_ID:
            raise Damaged("it is not a store of the arena's")
        if version > FORMAT:
            raise InputError(
                f"{path} has store format {version}, newer than this arena's {FORMAT}. Upgrade arena to open it."
            )
    except BaseException:
        connection.close()
        raise
    return connection


def _code(error: sqlite3.Error) -> int:
    """Return the primary result code, without the bits of the extended one."""
    return getattr(error, "sqlite_errorcode", sqlite3.SQLITE_ERROR) & 0xFF


def _unusable(path: Path, writing: bool, cause: str, may_be_full: bool, cure: str) -> ArenaError:
    message = f"cannot {'write' if writing else 'read'} {path}: {cause}"
    if may_be_full:
        message += f". Is the disk full? {cure}"
    return ArenaError(message)
