"""The messages that a browser is sent of a room. Every card in them comes from its seat's own view."""

import re
from contextlib import suppress
from time import monotonic
from typing import Any

import msgspec

from arena.analysis.replay.renderer import seat_names
from arena.analysis.review.findings import ReviewPosition
from arena.apps.table.room import Room
from arena.apps.table.seats import Person
from arena.games.moves import Move
from arena.games.parts.presenter import Presenter

NEWS_SECONDS = 10
"""How long the page shows that a computer has stood in, or that a person is back."""
Message = dict[str, Any]


def seating(room: Room) -> Message:
    """Return what anybody with the room's link may know."""
    stored = room.stored
    match = room.match
    rules = room.match.state.rules
    kinds = [_seat_kind(person, stored.started) for person in room.seats.holders]
    return {
        "game": match.game.name,
        "title": match.game.title(rules),
        "variant": room.offer.variant_of(rules),
        "option": rules[match.game.hosting.table_option or ""],
        "started": stored.started,
        "over": match.state.over,
        "deal": match.state.deals - 1,
        "names": seat_names([player.name for player in match.players]),
        "called": [player.name for player in match.players],
        "kinds": kinds,
        "sides": match.sides,
        "host": stored.host,
        "hints": room.gives_hints,
    }


def _seat_kind(person: Person | None, started: bool) -> str:
    if person:
        return "here" if person.connections else "away"
    return "computer" if started else "empty"


def state_message(room: Room, person: Person, translated: bool) -> Message:
    """Return the whole state of a room as one person may see it."""
    match = room.match
    state = room.match.state
    seat = room.seats.seat_of(person)
    message = {"type": "state", "seat": seat, "turn": match.moves, "rematches": room.stored.rematches, **seating(room)}
    if not room.stored.started:
        return message
    presenter = match.game.presenter(state.rules, translated)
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
    legal = state.legal if state.turn == seat else ()
    message |= {
        "to_move": state.turn,
        "scene": presenter.scene({seat: view}, state.seats),
        "legal": [_move_option(presenter, view, move) for move in legal],
        "prompt": presenter.prompt(legal) if legal else None,
        "log": log,
        "tallies": presenter.tallies(deal_ends),
        "reckoning": presenter.reckoning(deal_ends) if deal_ends else [],
        "forfeited": [fault.seat for fault in match.faults],
        **_waiting_fields(room, person),
    }
    if state.turn == seat and room.gives_hints and (hint := room.advice.hints.get((match.moves, translated))):
        message["hint"] = {"pending": hint.pending}
        if answer := hint.answer:
            reason = _split_note(room, presenter, view, answer.note)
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
        if review := room.advice.review_for(seat, translated):
            found = review.result
            positions = None if found is None else [_reviewed_position(room, presenter, each) for each in found]
            message["review"] = {"pending": review.pending, "progress": review.progress, "positions": positions}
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
        "agreed": [seat for seat, person in people if person.ready_at is not None],
        "news": [
            {"seat": seat, "kind": news.kind, "missed": news.missed_moves, "seconds": news.at + NEWS_SECONDS - now}
            for seat, person in people
            if (news := person.news) and news.at + NEWS_SECONDS > now
        ],
    }


def _move_option(presenter: Presenter[Any, Any], view: object, move: Move) -> Message:
    return {"move": move.text, "label": presenter.offer(view, move), **presenter.cards_in(move)._asdict()}


def _reviewed_position(room: Room, presenter: Presenter[Any, Any], position: ReviewPosition) -> Message:
    game = room.match.game
    view = msgspec.convert(position.view, game.view_type)
    played, better = (
        _move_option(presenter, view, game.move_type.parse(each)) for each in (position.played, position.better)
    )
    return {
        "deal": position.deal,
        "loss": position.loss,
        "scene": presenter.scene({position.seat: view}, room.match.state.seats),
        "played": played,
        "better": better,
        # A note ends with the margin over the adviser's second choice, which would be mistaken for the loss.
        "reason": _split_note(room, presenter, view, position.note.rsplit("; ", 1)[0]),
    }


def _split_note(room: Room, presenter: Presenter[Any, Any], view: object, note: str) -> list[str]:
    """Split an adviser's note into a list that alternates between its own text and the moves that it names."""
    parts = [""]
    for word in re.split(r"([ ;,])", note):
        move = None
        with suppress(ValueError):
            move = room.match.game.move_type.parse(word)
        if move and move.text == word:  # Parsing is lenient, and would take "as" for an ace.
            parts += [presenter.offer(view, move), ""]
        else:
            parts[-1] += word
    return parts
