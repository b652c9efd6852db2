"""These messages are all that a browser is sent of a room. Every card in them comes from its seat's own view."""

from typing import Any

from arena.analysis.replay.renderer import seat_names
from arena.apps.web.room import Room


def seating(room: Room) -> dict[str, Any]:
    """Return what anybody with the room's link may know."""
    kept, match = room.kept, room.match
    kinds = [
        ("here" if watchers else "away") if token else "computer" if kept.started else "empty"
        for token, watchers in zip(kept.tokens, room.watchers, strict=True)
    ]
    names = seat_names([player.name for player in match.players])
    return {
        "game": match.game.name,
        "title": match.game.title(match.state.rules),
        "started": kept.started,
        "names": names,
        "kinds": kinds,
        "sides": match.sides,
    }


def state_message(room: Room, seat: int, translated: bool) -> dict[str, Any]:
    match, state = room.match, room.match.state
    shown = {"type": "state", "seat": seat, "turn": match.moves, **seating(room)}
    if not room.kept.started:
        return shown
    presenter, view = match.game.presenter(state.rules, translated), state.view(seat)
    log = []
    for made in match.recent:
        seen = made.after.view(seat)
        # An aftermath that names no seat only repeats what the scene shows.
        aftermath = [part for part in [presenter.aftermath(seen)] if "[@" in part]
        log.append("; ".join([f"[@{made.seat}] {presenter.tell(seen, made.move)}", *aftermath]))
    legal = [
        {"move": move.text, "label": presenter.offer(view, move), **presenter.cards_in(move)._asdict()}
        for move in (state.legal if state.turn == seat else ())
    ]
    shown |= {
        "deal": state.deals - 1,
        "to_move": state.turn,
        "scene": presenter.scene({seat: view}, state.seats),
        "legal": legal,
    }
    shown |= {"log": log, "tallies": presenter.tallies([end.view(seat) for end in match.deal_ends])}
    shown["forfeited"] = [fault.seat for fault in match.faults]
    if match.between_deals:
        shown |= {
            "outcome": presenter.outcome(view),
            "sheet": presenter.sheet(view, match.scores()),
            "ready": seat in room.ready,
        }
    if state.over:
        shown["scores"], shown["ranks"] = match.scores(), match.ranks()
    return shown
