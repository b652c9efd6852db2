"""The registry of a league's entrants, their choices for the final, and every submission.

It is a database of its own, so that an upload never waits for the matches. docs/formats.md describes format 2.
"""

import hashlib
import hmac
import secrets
import sqlite3
import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Literal, NamedTuple

from arena.core.errors import InputError
from arena.tournament.store.database import BUSY_SECONDS, DamagedStore, explaining_errors, stored_format

FORMAT = 2
REGISTRY_FILE = "contest.db"
TicketState = Literal["queued", "building", "checking", "placing", "placed", "duplicate", "refused", "failed", "passed"]
"""A submission has `failed` if the trouble was the server's. It is tried again. Only a check ends as `passed`."""
PENDING: tuple[TicketState, ...] = "queued", "building", "checking", "placing"
ORGANISER = "@organiser"
"""The owner of the organiser's token. No entrant's name has an @."""

_TABLES = (
    "entrants (folded TEXT PRIMARY KEY, name TEXT NOT NULL)",
    "tokens (token_hash TEXT PRIMARY KEY, folded TEXT NOT NULL, nonce TEXT)",
    "choices (name TEXT PRIMARY KEY, entry TEXT NOT NULL)",
    "submissions (id INTEGER PRIMARY KEY, entrant TEXT NOT NULL, file TEXT NOT NULL, received REAL NOT NULL, "
    "state TEXT NOT NULL, upload TEXT NOT NULL, sha256 TEXT NOT NULL, started REAL NOT NULL, entry TEXT NOT NULL, "
    "message TEXT NOT NULL, log TEXT NOT NULL, is_check INTEGER NOT NULL)",
)


class Ticket(NamedTuple):
    """One row of the table `submissions`."""

    id: int | None
    entrant: str
    file: str
    received: float
    state: TicketState = "queued"
    upload: str = ""
    """The folder under `uploads` that holds the file, or "" if it did not come over the network."""
    sha256: str = ""
    started: float = 0.0
    entry: str = ""
    """The name of the version under which the league has its files."""
    message: str = ""
    log: str = ""
    """The path of a refused submission's log, relative to the league."""
    is_check: bool = False
    """Whether the bot is only to be checked, and not entered."""


class Invitation(NamedTuple):
    name: str
    token: str
    is_first: bool
    """Whether the entrant had no token before."""


def folded(name: str) -> str:
    """Return a name's normalised, case-folded form, which is equal for names that people would take for the same."""
    return unicodedata.normalize("NFKC", name.encode(errors="replace").decode()).casefold()


def _hashed(token: str) -> str:
    # A token is too long to guess, so it needs no salt and no slow hash.
    return hashlib.sha256(token.encode(errors="replace")).hexdigest()


def _token(key: int, nonce: str) -> str:
    """Derive a token, so that it can be shown again although the registry alone does not give it away."""
    return hmac.new(str(key).encode(), f"token/{nonce}".encode(), "sha256").hexdigest()[:40]


def _migrate(connection: sqlite3.Connection) -> None:
    """Make the tables of a new registry, or move the tokens of format 1 to their own table. They have no nonce."""
    is_format_1 = stored_format(connection) == 1
    if is_format_1:
        connection.execute("ALTER TABLE entrants RENAME TO old")
        connection.execute("ALTER TABLE submissions ADD COLUMN is_check INTEGER NOT NULL DEFAULT 0")
    for table in _TABLES:
        connection.execute(f"CREATE TABLE IF NOT EXISTS {table}")
    if is_format_1:
        connection.execute("INSERT INTO entrants SELECT folded, name FROM old ORDER BY rowid")
        connection.execute("INSERT INTO tokens SELECT token_hash, folded, NULL FROM old WHERE token_hash IS NOT NULL")
        connection.execute("DROP TABLE old")
    connection.execute(f"PRAGMA user_version = {FORMAT}")


class Registry:
    """A league's contest.db.

    Each method is one transaction on its own connection, so any thread or process may call it.
    """

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.path = folder / REGISTRY_FILE
        if self._format() < FORMAT:
            with self.locked() as connection:
                _migrate(connection)
        if (found := self._format()) > FORMAT:
            raise InputError(f"{self.path} has format {found}, newer than this arena's {FORMAT}. Upgrade arena.")

    def invite(self, names: Iterable[str], key: int) -> list[Invitation]:
        """Return each entrant's token, which is derived from the secret `key`. A known entrant keeps their spelling.

        An entrant whose token cannot be derived gets another, and both work.
        """
        invitations = []
        with self.locked() as connection:
            for name in names:
                entrant = folded(name)
                connection.execute("INSERT OR IGNORE INTO entrants VALUES (?, ?)", (entrant, name))
                (spelling,) = connection.execute("SELECT name FROM entrants WHERE folded = ?", [entrant]).fetchone()
                nonces = dict(connection.execute("SELECT token_hash, nonce FROM tokens WHERE folded = ?", [entrant]))
                derived = (_token(key, nonce) for nonce in nonces.values() if nonce)
                token = next((each for each in derived if _hashed(each) in nonces), None)
                if token is None:
                    nonce = secrets.token_hex(16)
                    token = _token(key, nonce)
                    connection.execute("INSERT INTO tokens VALUES (?, ?, ?)", (_hashed(token), entrant, nonce))
                invitations.append(Invitation(spelling, token, is_first=not nonces))
        return invitations

    def revoke(self, name: str) -> bool:
        """Revoke an entrant's tokens, and return whether there is such an entrant."""
        with self.locked() as connection:
            connection.execute("DELETE FROM tokens WHERE folded = ?", [folded(name)])
            return bool(connection.execute("SELECT 1 FROM entrants WHERE folded = ?", [folded(name)]).fetchone())

    def has_token(self, name: str) -> bool:
        with self._connected() as connection:
            return bool(connection.execute("SELECT 1 FROM tokens WHERE folded = ?", [folded(name)]).fetchone())

    def entrants(self) -> list[str]:
        with self._connected() as connection:
            found = connection.execute("SELECT name FROM entrants WHERE name != ? ORDER BY rowid", [ORGANISER])
            return [name for (name,) in found]

    def owner(self, token: str) -> str | None:
        """Return the name of the entrant who has this token, or ORGANISER, or None."""
        with self._connected() as connection:
            found = connection.execute(
                "SELECT name FROM entrants JOIN tokens USING (folded) WHERE token_hash = ?", [_hashed(token.strip())]
            )
            return next((name for (name,) in found), None)

    def choices(self) -> dict[str, str]:
        with self._connected() as connection:
            return dict(connection.execute("SELECT name, entry FROM choices"))

    def choose(self, name: str, entry: str | None) -> None:
        with self.locked() as connection:
            connection.execute("DELETE FROM choices WHERE name = ?", [name])
            if entry:
                connection.execute("INSERT INTO choices VALUES (?, ?)", (name, entry))

    def put(self, ticket: Ticket) -> Ticket:
        """Store a ticket, and return it with its id."""
        # SQLite refuses lone surrogates, which a file's name may hold.
        fields = (field.encode(errors="replace").decode() if isinstance(field, str) else field for field in ticket)
        ticket = Ticket._make(fields)
        with self.locked() as connection:
            stored = connection.execute(f"REPLACE INTO submissions VALUES ({','.join('?' * len(ticket))})", ticket)
            return ticket._replace(id=stored.lastrowid)

    def tickets(self, entrant: str | None = None, checks: bool = False) -> list[Ticket]:
        """Return an entrant's submissions or `checks`, or everybody's, oldest first."""
        return self._tickets("(?1 IS NULL OR entrant = ?1) AND is_check = ?2", entrant, checks)

    def ticket(self, number: int) -> Ticket | None:
        return next(iter(self._tickets("id = ?", number)), None)

    def in_states(self, *states: TicketState) -> list[Ticket]:
        return self._tickets(f"state IN ({','.join('?' * len(states))})", *states)

    def unfinished(self) -> list[Ticket]:
        """Return the pending tickets, and each failed submission whose entrant has had no later one placed."""
        later = "SELECT 1 FROM submissions AS later WHERE later.entrant = submissions.entrant"
        overtaken = f"EXISTS ({later} AND later.id > submissions.id AND later.state = 'placed')"
        return self._tickets(f"state IN (?,?,?,?) OR (state = 'failed' AND NOT is_check AND NOT {overtaken})", *PENDING)

    def queue(self) -> list[Ticket]:
        """Return the queued submissions in their order. Entrants take turns, and the one served longest ago is next.

        One that was cut off by a stop of the server comes before all.
        """
        queued = self.in_states("queued")  # This is read first, so that `last_served` has all their entrants.
        with self._connected() as connection:
            last_served = dict(connection.execute("SELECT entrant, max(started) FROM submissions GROUP BY entrant"))
        queued_before = Counter[str]()
        sort_keys = {}
        for ticket in queued:
            was_interrupted = bool(ticket.started)
            sort_keys[ticket] = (not was_interrupted, queued_before[ticket.entrant], last_served[ticket.entrant])
            queued_before[ticket.entrant] += 1
        return sorted(queued, key=lambda ticket: sort_keys[ticket])

    @contextmanager
    def locked(self) -> Iterator[sqlite3.Connection]:
        """Yield a connection within a transaction. Others may read meanwhile, but not write."""
        with self._connected(writing=True) as connection, connection:
            connection.execute("BEGIN IMMEDIATE")
            yield connection

    def _tickets(self, where: str, *values: object) -> list[Ticket]:
        with self._connected() as connection:
            rows = connection.execute(f"SELECT * FROM submissions WHERE {where} ORDER BY id", values)
            return [Ticket._make(row) for row in rows]

    def _format(self) -> int:
        with self._connected() as connection:
            return stored_format(connection)

    @contextmanager
    def _connected(self, writing: bool = False) -> Iterator[sqlite3.Connection]:
        try:
            with (
                explaining_errors(self.path, writing),
                closing(sqlite3.connect(self.path, timeout=BUSY_SECONDS, isolation_level=None)) as connection,
            ):
                yield connection
        except DamagedStore as error:
            advice = (
                "Restore it from a backup, or move it aside and invite the entrants again. The ladder does not need it."
            )
            raise InputError(f"{self.path} is damaged: {error.problem}. {advice}") from None
