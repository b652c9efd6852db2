"""Accept uploads within the organiser's limits. An upload is on the disk before it is acknowledged."""

import secrets
import shutil
import threading
import time
from collections.abc import Sequence
from datetime import datetime
from pathlib import Path

from arena.core.errors import ArenaError
from arena.core.files import sync
from arena.core.text import counted
from arena.league import ladder
from arena.league.registry import PENDING, Registry, Ticket
from arena.tournament.settings import League
from arena.tournament.store.database import explaining_errors
from arena.tournament.store.folders import safe_name

UPLOADS = "uploads"
MAX_PENDING = 3
"""The number of submissions that one entrant may have in the queue at once."""
MAX_FAILED_PER_DAY = 10
CHECKS_PER_HOUR = 20
HOUR_SECONDS = 3600
DAY_SECONDS = 86_400


class SubmissionsClosed(ArenaError):
    """The league refuses this entrant's submissions: for about `seconds`, or for good if that is None.

    If a `moment` is given, the message goes on with it.
    """

    def __init__(self, reason: str, seconds: float | None = None, moment: float | None = None) -> None:
        super().__init__(reason if moment is None else f"{reason} {format_timestamp(moment)}")
        self.reason = reason
        self.seconds = seconds
        self.moment = moment


def format_timestamp(seconds: float) -> str:
    return f"{datetime.fromtimestamp(seconds).astimezone():%Y-%m-%d %H:%M:%S %Z}"


def counted_today(tickets: Sequence[Ticket]) -> list[Ticket]:
    """Return the uploads of the last 24 hours that count towards the daily limit."""
    since = time.time() - DAY_SECONDS
    return [ticket for ticket in tickets if ticket.upload and ticket.received > since and ticket.state != "failed"]


def checks_this_hour(checks: Sequence[Ticket]) -> list[Ticket]:
    return [check for check in checks if check.received > time.time() - HOUR_SECONDS and check.state != "failed"]


def require_open(league: League, own: Sequence[Ticket], is_check: bool = False) -> None:
    """Raise SubmissionsClosed unless the entrant who has these submissions, or these checks, may send another."""
    if league.deadline is not None and time.time() > league.deadline:
        raise SubmissionsClosed("the deadline has passed: it was", moment=league.deadline)
    if is_check:
        _require_below(checks_this_hour(own), CHECKS_PER_HOUR, HOUR_SECONDS, f"{CHECKS_PER_HOUR} checks an hour")
        if any(check.state in PENDING for check in own):
            raise SubmissionsClosed("your last check has not ended yet. Wait for it", 5)
        return
    _require_below(counted_today(own), league.per_day, DAY_SECONDS, f"{counted(league.per_day, 'submission')} a day")
    failed_today = sum(ticket.state == "failed" and ticket.received > time.time() - DAY_SECONDS for ticket in own)
    if failed_today >= MAX_FAILED_PER_DAY:
        raise SubmissionsClosed(
            f"the server has trouble, and already keeps {MAX_FAILED_PER_DAY} of your submissions to try again", 600
        )
    if sum(ticket.state in PENDING for ticket in own) >= MAX_PENDING:
        raise SubmissionsClosed(
            f"you have {MAX_PENDING} submissions in the queue, which is the limit. Wait for one to end", 30
        )


def _require_below(recent: Sequence[Ticket], limit: int, period: float, words: str) -> None:
    if len(recent) >= limit:
        reopens = recent[-limit].received + period
        raise SubmissionsClosed(
            f"you have reached the limit of {words}. The next is at", reopens - time.time(), reopens
        )


class Intake:
    """The uploads folder of a contest, and the step from an upload to a queued ticket."""

    def __init__(self, registry: Registry) -> None:
        self.registry = registry
        self.uploads = registry.folder / UPLOADS
        self._accepting = threading.Lock()

    def league(self) -> League:
        """Return the league's current terms. The organiser may change them while the server runs."""
        with ladder.read(self.registry.folder) as stored:
            return ladder.league_of(stored.settings)

    def new_upload(self, file_name: str) -> Path:
        """Return the path for an incoming file. It keeps the extension, which says what kind of bot it is."""
        given = Path(file_name.replace("\\", "/"))
        name = safe_name(given.stem) + (f".{safe_name(given.suffix)[:10]}" if given.suffix else "")
        folder = self.uploads / secrets.token_hex(8)
        with explaining_errors(self.uploads, writing=True):
            folder.mkdir(parents=True)
        return folder / name

    def accept(self, entrant: str, upload: Path, sha256: str, is_check: bool = False) -> Ticket:
        """Queue a complete upload. If the same file is pending, as after a lost response, return that ticket."""
        try:
            with explaining_errors(upload, writing=True):
                sync(upload, upload.parent, self.uploads)
            with self._accepting:
                own = self.registry.tickets(entrant, is_check)
                pending = {(each.sha256, each.file): each for each in own if each.state in PENDING}
                if not (duplicate := pending.get((sha256, upload.name))):
                    require_open(self.league(), own, is_check)
                    ticket = Ticket(None, entrant, upload.name, time.time(), "queued", upload.parent.name, sha256)
                    return self.registry.put(ticket._replace(is_check=is_check))
        except ArenaError:
            self.discard(upload.parent.name)
            raise
        self.discard(upload.parent.name)
        return duplicate

    def discard(self, upload: str) -> None:
        shutil.rmtree(self.uploads / upload, ignore_errors=True)

    def recover(self) -> None:
        """Queue again all that the last server left unfinished, and remove the uploads that nothing needs."""
        unfinished = self.registry.unfinished()
        for ticket in unfinished:
            self.registry.put(ticket._replace(state="queued", message=""))
        on_disk = {path.name for path in self.uploads.glob("*") if path.is_dir()}
        for upload in on_disk - {ticket.upload for ticket in unfinished}:
            self.discard(upload)
