"""Enter submissions into a league, and record each outcome on a ticket."""

import re
import time
from collections.abc import Iterator, Sequence
from pathlib import Path

from arena.core.errors import ArenaError, Unavailable
from arena.league import ladder
from arena.league.registry import Registry, Ticket, folded
from arena.league.submission import Submission, Submitted, submit
from arena.referee.launch import files
from arena.tournament.config.keys import MAX_NAME_CHARS
from arena.tournament.watcher import Watcher


def with_outcome(ticket: Ticket, outcome: Submitted | ArenaError, submission: Submission, folder: Path) -> Ticket:
    if isinstance(outcome, Submitted):
        return ticket._replace(state=outcome.state, entry=outcome.name, message=outcome.remark)
    log = str(submission.log.relative_to(folder)) if submission.log else ""
    return ticket._replace(state="refused", message=str(outcome), log=log)


def name_of(source: str) -> str:
    """Derive an entrant's name from the name of their file or folder."""
    path = Path(source).absolute()
    if path.is_dir():
        name = path.name
    elif path.suffix.lower() in files.ARCHIVES:
        name = path.stem.removesuffix(".tar")
    else:
        name = path.stem
    return name.replace("@", "_")[:MAX_NAME_CHARS]


def enter(submission: Submission, folder: Path, watcher: Watcher) -> tuple[Ticket, Submitted | ArenaError]:
    """Submit a bot from the organiser's own machine, and keep its ticket for the handout."""
    ladder.read(folder).close()
    registry = Registry(folder)
    received = time.time()
    outcome: Submitted | ArenaError
    try:
        outcome = submit(submission, folder, watcher)
    except Unavailable:
        raise  # An outage is not the bot's fault, so it gets no ticket.
    except ArenaError as error:
        outcome = error
    ticket = Ticket(None, submission.name or name_of(submission.source), Path(submission.source).name, received)
    ticket = with_outcome(ticket, outcome, submission, folder)
    parent = Path(submission.source).expanduser().parent
    # The entrant will read the message, so the organiser's own paths are removed from it.
    folders = (re.escape(f"{path}/") for path in (parent.resolve(), parent.absolute(), parent) if path.name)
    message = re.sub(rf"(?<![\w/])({'|'.join(folders)})", "", ticket.message)
    return registry.put(ticket._replace(message=message)), outcome


def enter_all(sources: Sequence[str], folder: Path, workers: int | None, watcher: Watcher) -> Iterator[Ticket]:
    """Enter each bot under the name of its file or folder. A class's bots often all call themselves `my_bot`."""
    first_sources: dict[str, str] = {}
    for number, source in enumerate(sources, 1):
        name = name_of(source)
        first = first_sources.setdefault(folded(name), source)
        if first != source:
            watcher.warn(f"{source} has the same name as {first}, so it becomes that entrant's later version.")
        watcher.tell(f"{number} of {len(sources)}: {source}")
        ticket, _ = enter(Submission(source, name, workers, among_rivals=True), folder, watcher)
        yield ticket
