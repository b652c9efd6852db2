"""Verify a record by replaying it, and comparing its result with the one that the rules give."""

from arena.core import records
from arena.core.errors import ArenaError, InputError
from arena.core.text import counted, shorten
from arena.games.driver import Driver
from arena.games.replayer import BrokenRecord, IncompleteDeal, driver_for, finish, replay_record
from arena.games.rules import RulesError


def verify_record(record: records.Record, place: str) -> int:
    """Return a record's number of moves. Raise ArenaError at the first thing that the rules do not bear out."""
    if record.match is not None:
        place += f", match {record.match}"
    try:
        match = driver_for(record)
        finish(replay_record(record, match, skips_moves=True))
        _verify_result(match, record)
    except RulesError as error:
        raise InputError(f"{place}: {error}") from None
    except BrokenRecord as error:
        error_type = InputError if isinstance(error, IncompleteDeal) else ArenaError
        raise error_type(f"{place}{error.place}: {error}") from None
    return len(match.choices())


def _verify_result(match: Driver, record: records.Record) -> None:
    seats = match.state.seats
    if record.seats is not None and len(record.seats) != seats:
        raise BrokenRecord(f"it names {counted(len(record.seats), 'seat')}, but the rules have {seats}")
    if any(fault.seat not in range(seats) or fault.deal not in range(len(match.deals)) for fault in record.faults):
        raise BrokenRecord("a fault names a seat or a deal that the match does not have")
    for what, claimed, right in (("scores", record.scores, match.scores()), ("ranks", record.ranks, match.ranks())):
        if claimed != right:
            raise BrokenRecord(f"the {what} are {right}, but the record has {shorten(str(claimed))}")
