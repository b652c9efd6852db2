"""Background threads that work through a contest's queue, and play the league while the queue is empty."""

import errno
import logging
import shutil
import tempfile
import threading
import time
from collections.abc import Callable
from contextlib import suppress

from arena.core.errors import ArenaError, BotError, Unavailable
from arena.league import play
from arena.league.contest.entering import with_outcome
from arena.league.contest.intake import Intake
from arena.league.registry import PENDING, Ticket, TicketState
from arena.league.submission import Submission, submit
from arena.referee.launch.cache import cache_folder
from arena.referee.launch.probe import require_sandbox
from arena.tournament.watcher import Watcher

QUEUE_THREADS = 2
"""The number of entrants served at once, so that one slow build holds up nobody else."""
PATIENCE_SECONDS = 60
"""The time after which a placement yields the league to other writers."""
ROUND_SECONDS = 60
"""The league is played in rounds of this length, each with the matches that are due in it."""
POLL_SECONDS = 1
STOP_SECONDS = 10
MIN_RETRY_SECONDS = 15
MAX_RETRY_SECONDS = 600
FAILED = "The server had trouble of its own with this submission. It is kept, and will be tried again."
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


class Keeper:
    """The threads that process submissions, and one that plays `per_hour` matches an hour in between."""

    def __init__(self, intake: Intake, workers: int | None, per_hour: int, tell: Callable[[str], None]) -> None:
        self._intake = intake
        self._registry = intake.registry
        self._folder = intake.registry.folder
        self._workers = workers
        self._per_hour = per_hour
        self._tell = tell
        self._stop = threading.Event()
        self._queue_changed = threading.Event()
        self._turn = threading.Condition()
        jobs = [self._serve_queue] * QUEUE_THREADS
        if per_hour:
            jobs.append(self._play_rounds)
        self._threads = [threading.Thread(target=job, daemon=True) for job in jobs]

    def start(self) -> None:
        self._intake.recover()
        for thread in self._threads:
            thread.start()

    def wake(self) -> None:
        """Notify the threads that the queue has changed."""
        self._queue_changed.set()
        with self._turn:
            self._turn.notify_all()

    def close(self) -> None:
        self._stop.set()
        self.wake()
        deadline = time.monotonic() + STOP_SECONDS
        for thread in filter(threading.Thread.is_alive, self._threads):
            thread.join(max(deadline - time.monotonic(), 0))

    def _serve_queue(self) -> None:
        unsaved: Ticket | None = None
        while not self._stop.is_set():
            try:
                if not unsaved and (ticket := self._take()):
                    unsaved = self._work_on(ticket)
                if unsaved:
                    self._finish(unsaved)
                    unsaved = None
            except ArenaError as error:  # The registry cannot be written, as on a full disk.
                self._tell(f"Warning: {error}")
                self._stop.wait(STOP_SECONDS)

    def _take(self) -> Ticket | None:
        """Return the next ticket of an entrant who is not being served, or None after a short wait for one."""
        with self._turn:
            served = {ticket.entrant for ticket in self._registry.in_states(*PENDING) if ticket.state != "queued"}
            for ticket in self._registry.queue():
                if ticket.entrant not in served:
                    return self._registry.put(ticket._replace(state="building", started=time.time()))
            for ticket in self._registry.unfinished():
                # Each retry waits as long as all the earlier ones together, which is exponential backoff.
                pause = min(max(ticket.started - ticket.received, MIN_RETRY_SECONDS), MAX_RETRY_SECONDS)
                if ticket.state == "failed" and time.time() > ticket.started + pause and ticket.entrant not in served:
                    self._registry.put(ticket._replace(state="queued", message=""))
            self._turn.wait(POLL_SECONDS)
        return None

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
            return ticket._replace(state="failed", message=FAILED)

    def _enter(self, ticket: Ticket) -> Ticket:
        """Return the ticket with its outcome. Raise any error that is not the entrant's."""
        relay = _Relay(self._stop, self._tell)
        relay.is_own = True

        def on_stage(stage: TicketState) -> None:
            relay.is_own = stage != "placing"
            with suppress(ArenaError):
                self._registry.put(ticket._replace(state=stage))

        source = str(self._intake.uploads / ticket.upload / ticket.file)
        submission = Submission(
            source, ticket.entrant, self._workers, among_rivals=True, patience=PATIENCE_SECONDS, on_stage=on_stage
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

    def _finish(self, ticket: Ticket) -> None:
        self._registry.put(ticket)
        if ticket.state not in ("queued", "failed"):
            self._intake.discard(ticket.upload)
            self._tell(f"Submission {ticket.id}, by {ticket.entrant}: {ticket.state}")

    def _play_rounds(self) -> None:
        matches = max(self._per_hour * ROUND_SECONDS // 3600, 1)
        while not self._stop.is_set():
            self._queue_changed.clear()
            pause = 3600 * matches / self._per_hour
            due = time.monotonic() + pause
            try:
                if self._stop.is_set() or self._registry.in_states(*PENDING):
                    self._stop.wait(POLL_SECONDS)
                    continue
                with suppress(KeyboardInterrupt):
                    play.run(self._folder, matches, _Relay(self._queue_changed, self._tell), self._workers)
            except ArenaError as error:
                self._tell(f"Warning: the league cannot be played now: {error}")
            if not self._queue_changed.is_set():
                self._stop.wait(due - time.monotonic())
