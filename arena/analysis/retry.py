"""Send the request of a stored fault to its bot once more."""

from pathlib import Path
from typing import NamedTuple

import msgspec
from msgspec.structs import replace

from arena.core.errors import InputError
from arena.core.text import listed
from arena.games.registry import find_game
from arena.games.rules import Game
from arena.referee.failures import Cause, Failure
from arena.referee.replies import Answers, read_last_move
from arena.referee.setup import Setup
from arena.tournament.config.identity import present_fingerprint
from arena.tournament.executors.start import local_workers, outcomes_of
from arena.tournament.executors.tasks import Query, QueryResult
from arena.tournament.store.reader import RunReader
from arena.tournament.store.rows import FaultRow
from arena.tournament.watcher import Watcher

FAULTS_NAMED = 8


class Retried(NamedTuple):
    lines: list[bytes]
    """The lines of the bot's reply."""
    log: bytes
    problem: str | None


def find_fault(run: RunReader, match: int, seat: int | None) -> FaultRow:
    for fault in run.faults_in(match):
        if seat in (None, fault.seat):
            return fault
    bots = range(len(run.settings.bots))
    known = sorted((row.match, row.seat) for bot in bots for row in run.faults(bot, FAULTS_NAMED))
    hint = listed([f"match {number} seat {fault_seat}" for number, fault_seat in known[:FAULTS_NAMED]])
    at_seat = "" if seat is None else f" at seat {seat}"
    raise InputError(
        f"match {match} has no fault{at_seat}. " + (f"Some that do: {hint}." if known else "No match has.")
    )


def retry(setup: Setup, folder: Path, fault: FaultRow, watcher: Watcher) -> Retried | None:
    """Ask the bot as its files are now. Return None if the watcher interrupts."""
    bots = list(setup.bots)
    bots[fault.bot] = replace(bots[fault.bot], fingerprint=present_fingerprint(bots[fault.bot]))
    with local_workers(setup._replace(bots=tuple(bots)), 1, folder, watcher) as executor:
        for outcome in outcomes_of(executor, [Query(fault.bot, [fault.request])], watcher):
            assert isinstance(outcome.result, QueryResult)
            answers = outcome.result.answers
            log = b"".join(part.logs.get(fault.bot, b"") for part in (outcome, *executor.finish()))
            return Retried(answers.lines, log, _problem(find_game(setup.game), fault.request, answers))
    return None


def _problem(game: Game, request: str, answers: Answers) -> str | None:
    legal = msgspec.json.decode(request).get("legal")
    # A notice needs no move, and has no reply at all if the bot no longer asks for it.
    verdict = read_last_move(game, legal, answers) if legal else answers.first_failure
    if not isinstance(verdict, Failure):
        return None
    hint = f"; the legal moves are {listed(legal)}" if verdict.cause is Cause.ILLEGAL_MOVE else ""
    return f"{verdict.kind}: {verdict.detail}{hint}"
