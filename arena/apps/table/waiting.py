"""The rules for whom a room waits, and when it moves on by itself."""

from math import inf
from typing import Literal, NamedTuple

from arena.apps.play.match import InteractiveMatch
from arena.apps.table.seats import Person, Seats
from arena.games.state import NOBODY

NEXT_DEAL_SECONDS = 20
"""The time that the others have to read the score sheet, once one person is ready for the next deal."""
RELOAD_SECONDS = 4
"""How long a person who has left the score sheet is awaited, since they may only be reloading the page."""


class Countdown(NamedTuple):
    """What the room will do when the monotonic clock reaches `due`. A stand-in is for the `absentee`."""

    kind: Literal["move", "stand_in", "next_deal", "rematch"]
    due: float
    absentee: Person | None = None


def next_countdown(match: InteractiveMatch, seats: Seats, earliest_move: float, grace: float) -> Countdown | None:
    """Return what the room does next by itself, or None if it waits for a person, as when nobody is there.

    No computer moves before the time `earliest_move`. `grace` is the seconds that an absent person is awaited.
    """
    active = [person for person in seats if person.active]
    ready = [person.ready_at for person in active if person.ready_at is not None]
    if not active or (match.between_deals and not ready):
        return None
    if match.state.over:
        deadlines = [person.awaited_until(grace) for person in seats if person.ready_at is None]
        return None if None in deadlines else Countdown("rematch", max(filter(None, deadlines), default=0))
    if match.between_deals:
        readers = [person for person in seats if person.ready_at is None and not person.has_stand_in]
        readers = [person for person in readers if seats.seat_of(person) not in match.forfeited]
        read_until = [inf if person.active else person.left_at + min(RELOAD_SECONDS, grace) for person in readers]
        return Countdown("next_deal", min(min(ready) + NEXT_DEAL_SECONDS, max(read_until, default=0)))
    person = seats.holders[match.state.turn]
    if person is None or person.has_stand_in or match.state.turn in match.forfeited:
        return Countdown("move", earliest_move)
    due = person.awaited_until(grace)
    return None if due is None else Countdown("stand_in", due, person)


def awaited_people(match: InteractiveMatch, seats: Seats, asker: Person, moved_at: float) -> dict[Person, float]:
    """Return the people at the table who keep the `asker` waiting and are not yet hurried, each with since when."""
    if match.state.over and asker.ready_at is not None:
        awaited = [person for person in seats if person.ready_at is None]
        since = asker.ready_at
    elif match.state.turn not in (NOBODY, *match.forfeited) and (person := seats.holders[match.state.turn]):
        awaited = [person]
        since = moved_at
    else:
        return {}
    return {
        person: max(since, person.present_at)
        for person in awaited
        if person is not asker and person.active and asker.active and person.hurried_at is None
    }
