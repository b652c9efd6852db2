"""The threads that work through a contest's queue of uploads."""

import errno
import logging
import shutil
import tempfile
import threading
import time
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from typing import NamedTuple

from arena.core.errors import ArenaError, BotError, Unavailable
from arena.league.contest.background import Background
from arena.league.contest.entering import with_outcome
from arena.league.contest.intake import Intake
from arena.league.registry import Ticket, TicketState
from arena.league.submission import Submission, submit
from arena.referee.launch.cache import cache_folder
from arena.referee.launch.probe import require_sandbox
from arena.tournament.executors.cores import usable_cores
from arena.tournament.executors.sharing import Account, CoreShare
from arena.tournament.watcher import Watcher

FRESH_SUBMISSIONS = 2
"""The number of submissions that are begun at once. One that lasts longer than FRESH_SECONDS does not count."""
FRESH_SECONDS = 5
MAX_AT_ONCE = 10
PATIENCE_SECONDS = 120
"""The time after which a placement goes on in the background, and its entrant gets a provisional place."""
POLL_SECONDS = 1
STOP_SECONDS = 10
MIN_RETRY_SECONDS = 15
MAX_RETRY_SECONDS = 600
FAILED = "The server had trouble of its own with this submission. It is kept, and will be tried again."
CHECK_FAILED = "The server had trouble of its own with this check. Send it again later."
TROUBLES_KEPT = 20
MIN_FREE_BYTES = 50 << 20
_MACHINE_ERRORS = errno.ENOSPC, errno.EDQUOT, errno.EFBIG, errno.EIO, errno.EMFILE, errno.ENFILE, errno.ENOMEM

_log = logging.getLogger(__name__)


def _blames_machine(error: BaseException | None) -> bool:
    """Return whether an error, or one that led to it, was caused by this machine's limits.

    Within a build, a full disk looks like any other failure. So at the end of the chain the free space is checked.
    """
    if error is None:
        return any(
            shutil.disk_usage(path).free < MIN_FREE_BYTES for path in (tempfile.gettempdir(), cache_folder("bots"))
        )
    return getattr(error, "errno", None) in _MACHINE_ERRORS or _blames_machine(error.__context__)


class _Relay(Watcher):
    """A watcher that collects warnings for the entrant while `is_own`, and otherwise tells them to the organiser.

    During a placement a warning may be about any bot, so the entrant must not see it.
    """

    def __init__(self, stop: threading.Event, tell: Callable[[str], None]) -> None:
        super().__init__()
        self.stop = stop
        self._tell = tell
        self.is_own = False

    def warn(self, message: str) -> None:
        if self.is_own:
            self.warnings.append(message)
        else:
            self._tell(message)

    def tell(self, message: str) -> None:
        if self.is_own and "\n" in message:  # A check that passes with warnings lists them.
            self.warnings.append(message)


class Trouble(NamedTuple):
    time: float
    message: str


class _Work(NamedTuple):
    thread: threading.Thread
    began: float


class Keeper:
    """A contest's work: each entrant's next upload in a thread of its own, and the matches in the background."""

    def __init__(self, intake: Intake, workers: int | None, per_hour: int, tell: Callable[[str], None]) -> None:
        self._intake = intake
        self._registry = intake.registry
        self._folder = intake.registry.folder
        self._tell = tell
        self.share = CoreShare(workers or usable_cores())
        self.started = time.time()
        self.troubles = deque[Trouble](maxlen=TROUBLES_KEPT)
        """The latest warnings for the organiser."""
        self._stop = threading.Event()
        self._queue_changed = threading.Event()
        self._work: dict[str, _Work] = {}
        self._background = Background(self._folder, self.share, per_hour, lambda: _Relay(self._stop, self.warn))
        self._threads = [threading.Thread(target=job, daemon=True) for job in (self._serve_queue, self._background.run)]

    def start(self) -> None:
        self._intake.recover()
        for thread in self._threads:
            thread.start()

    def wake(self) -> None:
        """Notify the keeper that the queue has changed."""
        self._queue_changed.set()

    def warn(self, message: str) -> None:
        self.troubles.append(Trouble(time.time(), message))
        self._tell(f"Warning: {message}")

    def close(self) -> None:
        self._stop.set()
        self.wake()
        self._background.changed.set()
        deadline = time.monotonic() + STOP_SECONDS

        def join(threads: list[threading.Thread]) -> None:
            for thread in filter(threading.Thread.is_alive, threads):
                thread.join(max(deadline - time.monotonic(), 0))

        join(self._threads)  # These start the others.
        join([*(work.thread for work in self._work.copy().values()), *self._background.threads()])

    def _serve_queue(self) -> None:
        while not self._stop.is_set():
            self._queue_changed.clear()
            try:
                self._begin_submissions()
                self._queue_retries()
            except Exception as error:  # The disk or the memory may be full, and the queue must outlast that.
                self.warn(str(error))
                self._stop.wait(STOP_SECONDS)
            if not self._stop.is_set():
                self._queue_changed.wait(POLL_SECONDS)

    def _begin_submissions(self) -> None:
        """Begin the next tickets of the entrants who are not being served."""
        for ticket in self._registry.queue():
            working = self._work.copy()
            fresh = sum(time.monotonic() < work.began + FRESH_SECONDS for work in working.values())
            if fresh >= FRESH_SUBMISSIONS or len(working) >= MAX_AT_ONCE:
                return
            if ticket.entrant not in working:
                ticket = self._registry.put(ticket._replace(state="building", started=time.time()))
                thread = threading.Thread(target=self._serve, args=[ticket], daemon=True)
                self._work[ticket.entrant] = _Work(thread, time.monotonic())
                try:
                    thread.start()
                except RuntimeError:
                    del self._work[ticket.entrant]
                    self._registry.put(ticket._replace(state="queued"))
                    raise

    def _queue_retries(self) -> None:
        for ticket in self._registry.unfinished():
            # Each retry waits as long as all the earlier ones together, which is exponential backoff.
            pause = min(max(ticket.started - ticket.received, MIN_RETRY_SECONDS), MAX_RETRY_SECONDS)
            if ticket.state == "failed" and time.time() > ticket.started + pause and ticket.entrant not in self._work:
                self._registry.put(ticket._replace(state="queued", message=""))

    def _serve(self, ticket: Ticket) -> None:
        done = self._work_on(ticket)
        while not self._finish(done) and not self._stop.wait(STOP_SECONDS):
            pass
        del self._work[ticket.entrant]
        self.wake()
        self._background.changed.set()

    def _work_on(self, ticket: Ticket) -> Ticket:
        try:
            # These are checked first, so that their failure is never taken for the bot's.
            require_sandbox()
            self._intake.league()
            return self._enter(ticket)
        except KeyboardInterrupt:
            return ticket._replace(state="queued")
        except Exception as error:
            _log.error("Submission %s failed: %s", ticket.id, error, exc_info=not isinstance(error, ArenaError))
            self.troubles.append(Trouble(time.time(), f"Submission {ticket.id} failed: {error}"))
            return ticket._replace(state="failed", message=CHECK_FAILED if ticket.is_check else FAILED)

    def _enter(self, ticket: Ticket) -> Ticket:
        """Return the ticket with its outcome. Raise any error that is not the entrant's."""
        relay = _Relay(self._stop, self.warn)
        relay.is_own = True

        def on_stage(stage: TicketState) -> None:
            relay.is_own = stage != "placing"
            with suppress(ArenaError):
                self._registry.put(ticket._replace(state=stage))

        source = str(self._intake.uploads / ticket.upload / ticket.file)
        submission = Submission(
            source,
            ticket.entrant,
            among_rivals=True,
            patience=PATIENCE_SECONDS,
            account=Account(self.share, ticket.entrant),
            upload=ticket.upload,
            only_check=bool(ticket.is_check),
            on_stage=on_stage,
        )
        try:
            entered = submit(submission, self._folder, relay)
            done = with_outcome(ticket, entered, submission, self._folder)
            if entered.outcome in ("known", "reinstated"):
                relay.warnings.append("For an older version to play the final, choose it on the page /submit.")
        except ArenaError as error:
            is_about_the_bot = relay.is_own or isinstance(error, BotError)
            if isinstance(error, Unavailable) or _blames_machine(error) or not is_about_the_bot:
                raise
            done = with_outcome(ticket, error, submission, self._folder)
        if self._stop.is_set() and done.state == "refused":
            return ticket._replace(state="queued")  # A signal to every process may have ended its bot too.
        return done._replace(message="\n".join(filter(None, [done.message, *relay.warnings])))

    def _finish(self, ticket: Ticket) -> bool:
        """Store a ticket's outcome, and return whether that could be done."""
        try:
            self._registry.put(ticket)
        except ArenaError as error:
            self.warn(str(error))
            return False
        if ticket.state != "queued" and (ticket.is_check or ticket.state != "failed"):
            self._intake.discard(ticket.upload)
            self._tell(
                f"{'Check' if ticket.is_check else 'Submission'} {ticket.id}, by {ticket.entrant}: {ticket.state}"
            )
        return True
