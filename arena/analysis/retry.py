"""Send the request of a stored decision or fault to a bot once more."""

from pathlib import Path
from typing import Any, NamedTuple

import msgspec
from msgspec.structs import replace

from arena.analysis.decisions import Decision
from arena.analysis.sources import MatchSource, RunSource
from arena.core import protocol
from arena.core.errors import InputError
from arena.core.text import listed
from arena.games.registry import find_game
from arena.games.rules import Rules
from arena.referee.failures import Cause, Failure
from arena.referee.replies import Answers, ChosenMove, read_last_move
from arena.referee.setup import Setup
from arena.tournament.executors.start import local_workers, outcomes_of
from arena.tournament.executors.tasks import Query, QueryResult
from arena.tournament.store.reader import RunReader
from arena.tournament.store.rows import FaultRow
from arena.tournament.watcher import Watcher

FAULTS_NAMED = 8


class Answer(msgspec.Struct):
    bot: str
    move: str | None = None
    note: str = ""
    fault: str | None = None


class Asked(NamedTuple):
    """A request of a stored match, with what the bot was told at `hello`, and its answer."""

    game: str
    rules: Rules
    options: dict[str, Any]
    request: str
    answer: Answer


class Retried(msgspec.Struct):
    """The result of a retry. `arena.retry` describes the fields."""

    hello: str
    request: str
    before: Answer
    now: Answer | None = None
    replies: list[str] = []
    log: str = ""


def at_decision(decision: Decision, seat: int | None) -> Asked:
    record = decision.record
    request = decision.request
    if seat not in (None, request.seat):
        raise InputError(f"{decision.place} is a decision of seat {request.seat}, not of seat {seat}")
    answer = Answer(decision.bot, decision.played, decision.note)
    if fault := decision.fault:
        is_here = (fault.deal, fault.move) == (request.deal, decision.move)
        earlier = f"not asked, after its {fault.kind} at deal {fault.deal}, move {fault.move}"
        answer.fault = f"{fault.kind}: {fault.detail}" if is_here else earlier
    options = dict(enumerate(record.options or ())).get(request.seat, {})
    return Asked(record.game, decision.rules, options, protocol.encode(request).decode(), answer)


def at_fault(matches: MatchSource, match: int, seat: int | None) -> Asked:
    if not isinstance(matches, RunSource):
        raise InputError(f"{matches.path} is a file of records, which keeps no requests. Give --deal and --move")
    settings = matches.run.settings
    fault = find_fault(matches.run, match, seat)
    bot = settings.bots[fault.bot]
    answer = Answer(bot.name, fault=f"{fault.kind}: {fault.detail}")
    return Asked(settings.game, settings.rules, bot.options, fault.request, answer)


def find_fault(run: RunReader, match: int, seat: int | None) -> FaultRow:
    for fault in run.faults_in(match):
        if seat in (None, fault.seat):
            return fault
    bots = range(len(run.settings.bots))
    known = sorted((row.match, row.seat) for bot in bots for row in run.faults(bot, FAULTS_NAMED))
    hint = listed([f"match {number} seat {fault_seat}" for number, fault_seat in known[:FAULTS_NAMED]])
    at_seat = "" if seat is None else f" at seat {seat}"
    raise InputError(
        f"match {match} has no fault{at_seat}. "
        + (f"Some that do: {hint}." if known else "No match has.")
        + " For any other decision, give --deal and --move."
    )


def send(retried: Retried, setup: Setup, folder: Path | None, watcher: Watcher) -> Retried:
    """Put the request to the only bot of the setup, which may not see the run's `folder` if it is confined."""
    # Another bot is held to the clock that the request states, and not to its own.
    setup = setup._replace(bots=(replace(setup.bots[0], time_ms=msgspec.json.decode(retried.request).get("time_ms")),))
    with local_workers(setup, 1, folder, watcher) as executor:
        for outcome in outcomes_of(executor, [Query(0, [retried.request])], watcher):
            assert isinstance(outcome.result, QueryResult)
            answers = outcome.result.answers
            log = b"".join(part.logs.get(0, b"") for part in (outcome, *executor.finish()))
            return replace(
                retried,
                now=_answer(setup, retried.request, answers),
                replies=[line.decode(errors="replace").strip() for line in answers.lines],
                log=log.decode(errors="replace"),
            )
    raise KeyboardInterrupt


def _answer(setup: Setup, request: str, answers: Answers) -> Answer:
    name = setup.bots[0].name
    legal = msgspec.json.decode(request).get("legal")
    # A notice needs no move, and has no reply at all if the bot no longer asks for it.
    verdict = read_last_move(find_game(setup.game), legal, answers) if legal else answers.first_failure
    if isinstance(verdict, ChosenMove):
        return Answer(name, legal[verdict.choice], verdict.note)
    if not isinstance(verdict, Failure):
        return Answer(name)
    hint = f"; the legal moves are {listed(legal)}" if verdict.cause is Cause.ILLEGAL_MOVE else ""
    return Answer(name, fault=f"{verdict.kind}: {verdict.detail}{hint}")
