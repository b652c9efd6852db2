"""Enter submissions into a league, and record each outcome on a ticket."""

import re
import time
from pathlib import Path

from arena.core.errors import ArenaError, Unavailable
from arena.league import ladder
from arena.league.contest.downloads import exists
from arena.league.contest.file_names import stem
from arena.league.contest.roster import as_entrant
from arena.league.registry import Registry, Ticket
from arena.league.submission import Submission, Submitted, submit
from arena.tournament.watcher import Watcher


def with_outcome(ticket: Ticket, outcome: Submitted | ArenaError, submission: Submission, folder: Path) -> Ticket:
    if isinstance(outcome, Submitted):
        return ticket._replace(state=outcome.state, entry=outcome.name, message=outcome.remark)
    log = str(submission.log.relative_to(folder)) if submission.log else ""
    return ticket._replace(state="refused", message=str(outcome), log=log)


def enter(
    submission: Submission, folder: Path, watcher: Watcher, file: str | None = None
) -> tuple[Ticket, Submitted | ArenaError]:
    """Submit a bot from the organiser's own machine, and keep its ticket for the handout.

    `file` is the name under which the bot was handed in, if the source is a copy.
    """
    ladder.read(folder).close()
    registry = Registry(folder)
    received = time.time()
    outcome: Submitted | ArenaError
    try:
        outcome = submit(submission, folder, watcher)
    except Unavailable:
        raise  # An outage is not the bot's fault, so it gets no ticket.
    except ArenaError as error:
        if not exists(submission.source):
            raise  # A ticket would make an entrant of a mistyped path.
        outcome = error
    ticket = Ticket(
        None, submission.name or _name_of(submission.source), file or Path(submission.source).name, received
    )
    ticket = with_outcome(ticket, outcome, submission, folder)
    parent = Path(submission.source).expanduser().parent
    # The entrant will read the message, so the organiser's own paths are removed from it.
    folders = (re.escape(f"{path}/") for path in (parent.resolve(), parent.absolute(), parent) if path.name)
    message = re.sub(rf"(?<![\w/])({'|'.join(folders)})", "", ticket.message)
    return registry.put(ticket._replace(message=message)), outcome


def _name_of(source: str) -> str:
    path = Path(source).absolute()
    return as_entrant(path.name if path.is_dir() else stem(path.name))
