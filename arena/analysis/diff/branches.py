"""Replay a stored difference, up to where the bots diverge or along the other bot's line of play."""

from typing import Any, NamedTuple

import msgspec
from msgspec.structs import replace

from arena.core.errors import InputError
from arena.core.records import Record
from arena.core.text import listed
from arena.games.driver import Driver
from arena.games.replayer import finish, replay_choices, replay_record
from arena.referee.branching.findings import Difference
from arena.tournament.store.reader import RunReader


class Fork(NamedTuple):
    """A decision at which the bot that held the seat `played` one move, and the other would have played `instead`."""

    holder: int
    played: str
    note: str
    instead: str
    view: dict[str, Any]


def fork_of(run: RunReader, match: int, difference: Difference) -> Fork:
    (record,) = run.block_records(match)
    played = run.played(match)
    assert played
    state = _before(record, difference).state
    deal = record.deals[difference.deal]
    _, move = (deal.moves or [])[difference.move]
    note = deal.notes.get(str(difference.move), "")
    view = msgspec.json.decode(msgspec.json.encode(state.view(state.turn)))
    return Fork(played.bots[difference.seat], move, note, state.legal[difference.choices[0]].text, view)


def branch_record(run: RunReader, record: Record, deal: int, move: int) -> Record:
    """Return the record of a match that goes the other bot's way from this move, and ends with that deal."""
    played = run.played(record.match or 0)
    differences = played.findings.differences if played and played.findings else []
    found = {each.move: each for each in differences if each.deal == deal}
    if not played or move not in found:
        others = f"Its branches are at {listed(map(str, sorted(found)))}." if found else "An `arena diff` lists some."
        raise InputError(f"deal {deal} of match {record.match} has no branch at move {move}. {others}")
    difference = found[move]
    match = _before(record, difference)
    finish(replay_choices(match, difference.choices, {0: difference.note}))
    side = match.sides[difference.seat]
    bots = [run.settings.bots[1 - bot if match.sides[seat] == side else bot] for seat, bot in enumerate(played.bots)]
    return replace(
        record, seats=[bot.name for bot in bots], options=[bot.options for bot in bots], deals=match.deal_records()
    )


def _before(record: Record, difference: Difference) -> Driver:
    place = difference.deal, difference.move
    return next(step.match for step in replay_record(record) if (step.deal, step.move) == place)
