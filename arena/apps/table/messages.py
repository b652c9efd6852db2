"""The messages that a browser is sent of a room. Every card in them comes from its seat's own view."""

from collections.abc import Sequence
from time import monotonic
from typing import Any

from arena.apps.table.finished import FinishedGame
from arena.apps.table.room import Room
from arena.apps.table.seats import Person
from arena.apps.table.wording import move_option, split_note
from arena.core.records import Fault
from arena.games.registry import find_game

NEWS_SECONDS = 10
"""How long the page shows that a computer has stood in, or that a person is back."""
Message = dict[str, Any]


def seating(room: Room) -> Message:
    """Return what anybody with the room's link may know."""
    stored = room.stored
    match = room.match
    rules = room.rules
    kinds = [_seat_kind(person, stored.started) for person in room.seats.holders]
    return {
        "game": match.game.name,
        "title": match.game.title(rules),
        "variant": room.offer.variant_of(rules),
        "option": rules[match.game.hosting.table_option or ""],
        "started": stored.started,
        "over": match.state.over,
        "deal": match.state.deals - 1,
        "called": [player.name for player in match.players],
        "kinds": kinds,
        "sides": match.sides,
        "host": stored.host,
        "hints": room.gives_hints,
        "rematches": stored.rematches,
        "practice": stored.practice,
    }


def summary(room: str, number: int, game: FinishedGame, token_hash: str | None) -> Message:
    """Describe a finished game. Its `seat` is the one that the token held, if any."""
    match = game.match
    played = find_game(match.game)
    return {
        "room": room,
        "number": number,
        "game": match.game,
        "variant": game.variant,
        "option": match.rules[played.hosting.table_option or ""],
        "ended": game.ended,
        "called": [player.name for player in match.players],
        "kinds": ["computer" if player.bot else "away" for player in match.players],
        "sides": played.sides(played.stored_rules(match.rules, match.rules_version)),
        "scores": game.scores,
        "ranks": game.ranks,
        "resigned": _resigned(match.faults),
        "seat": game.tokens.index(token_hash) if token_hash and token_hash in game.tokens else None,
    }


def _resigned(faults: Sequence[Fault]) -> list[int]:
    return [fault.seat for fault in faults if fault.kind == "resigned"]


def _seat_kind(person: Person | None, started: bool) -> str:
    if person:
        return "here" if person.connections else "away"
    return "computer" if started else "empty"


def state_message(room: Room, person: Person, translated: bool) -> Message:
    """Return the whole state of a room as one person may see it."""
    match = room.match
    state = room.match.state
    seat = room.seats.seat_of(person)
    message = {"type": "state", "seat": seat, "turn": match.moves, **seating(room)}
    message["claims"] = [
        room.seats.seat_of(other) for other in room.seats if other.open_claim and room.may_answer_for(person, other)
    ]
    if not room.stored.started:
        return message
    presenter = match.game.presenter(room.rules, translated)
    view = state.view(seat)
    log = []
    for made in match.recent:
        seen = made.after.view(seat)
        line = f"[@{made.seat}] {presenter.tell(seen, made.move)}"
        aftermath = presenter.aftermath(seen)
        if "[@" in aftermath:  # One that names no seat only repeats what the scene shows.
            line += f"; {aftermath}"
        log.append(line)
    deal_ends = [end.view(seat) for end in match.deal_ends]
    legal = state.legal if room.is_asked(person) else ()
    message |= {
        "to_move": state.turn,
        "scene": presenter.scene({seat: view}, state.seats),
        "legal": [move_option(presenter, view, move) for move in legal],
        "prompt": presenter.prompt(legal) if legal else None,
        "reminder": presenter.reminder(view, seat) if legal else "",
        "log": log,
        "tallies": presenter.tallies(deal_ends),
        "reckoning": presenter.reckoning(deal_ends) if deal_ends else [],
        "forfeited": [fault.seat for fault in match.faults],
        "resigned": _resigned(match.faults),
        "decided": room.is_decided,
        **_waiting_fields(room, person),
    }
    if match.recent and not room.is_decided:
        made = match.recent[-1]
        message["last_move"] = {
            "seat": made.seat,
            "gathering": room.gathering(seat, translated),
            "taken": presenter.cards_in(made.move).table,
            "event": presenter.event(made.after.view(seat), made.move),
            "pause_ms": room.pause_ms,
        }
    if earlier := room.finished.get(room.stored.rematches - 1):
        message["previous"] = summary(room.key, room.stored.rematches - 1, earlier, person.token_hash)
    if legal and room.gives_hints and (hint := room.hints.given.get((match.moves, translated))):
        message["hint"] = {"pending": hint.pending}
        if answer := hint.answer:
            reason = split_note(match.game, presenter, view, answer.note)
            message["hint"] |= {"move": state.legal[answer.choice].text, "reason": reason}
    if match.between_deals:
        message |= {
            "outcome": presenter.outcome(view),
            "sheet": presenter.sheet(view, match.scores()),
            "ready": person.ready_at is not None,
        }
    if state.over:
        message["scores"] = match.scores()
        message["ranks"] = match.ranks()
        before = match.by_seat(match.deal_ends[-2].scores())[seat] if len(match.deal_ends) > 1 else 0
        message["points"] = match.scores()[seat] - before
    return message


def _waiting_fields(room: Room, asker: Person) -> Message:
    """Say who is ready or stood in for, and what will happen when. Times are in seconds from now."""
    now = monotonic()
    countdown = room.next_countdown()
    hurry_at = room.may_hurry_at(asker)
    people = [(room.seats.seat_of(person), person) for person in room.seats]
    counts_down = countdown and countdown.kind != "move" and countdown.due > now
    return {
        "countdown": {"kind": countdown.kind, "seconds": countdown.due - now} if countdown and counts_down else None,
        "hurry_in": None if hurry_at is None else max(hurry_at - now, 0),
        "hurried": asker.hurried_at is not None,
        "covered": [seat for seat, person in people if person.has_stand_in],
        "left": [seat for seat, person in people if person.has_left],
        "agreed": [seat for seat, person in people if person.ready_at is not None],
        "news": [
            {"seat": seat, "kind": news.kind, "missed": news.missed_moves, "seconds": news.at + NEWS_SECONDS - now}
            for seat, person in people
            if (news := person.news) and news.at + NEWS_SECONDS > now
        ],
    }
