"""Split a match record into rows: one for the match, one for each deal, or one for each decision."""

from collections.abc import Iterable, Iterator
from typing import Any

import msgspec

from arena.analysis.decisions import replay_with_requests
from arena.core.records import Record
from arena.games.replayer import replay_record

Row = dict[str, Any]
_KEPT_WHOLE = ("view", "legal")
"""The lists and mappings that stay in one cell of a flat row. Any other list is by seat."""


def match_rows(record: Record) -> Iterator[Row]:
    seats = range(len(record.scores))
    faults = {fault.seat: fault.kind for fault in record.faults}
    yield _match_columns(record) | {
        "deals": len(record.deals),
        "seats": record.seats,
        "scores": record.scores,
        "ranks": record.ranks,
        "faults": [faults.get(seat) for seat in seats],
        "options": [own or None for own in record.options or [{}] * len(seats)],
    }


def deal_rows(record: Record) -> Iterator[Row]:
    before = [0] * len(record.scores)
    for step in replay_record(record):
        if step.played is None:
            state = step.match.state
            scores = step.match.scores()
            points = [after - earlier for after, earlier in zip(scores, before, strict=True)]
            own = {"deal": step.deal, "dealer": state.dealer, "seats": record.seats, "points": points, "scores": scores}
            yield _match_columns(record) | own | step.match.game.scoring(state.rules).deal_facts(state)
            before = scores


def decision_rows(record: Record, seed: int | None, bot: str | None = None) -> Iterator[Row]:
    """Yield a row for each move that a bot was asked for and made. Forced moves and a stand-in's are left out.

    `seed` is the one that the bots' seeds were drawn from, if that is known.
    """
    seats = record.seats or []
    for step, match in replay_with_requests(record, seed):
        state = match.state
        if len(state.legal) > 1 and not step.by_stand_in and bot in (None, seats[state.turn]):
            request = match.act(0)
            yield _match_columns(record) | {
                "deal": step.deal,
                "move": step.move,
                "seat": state.turn,
                "bot": seats[state.turn],
                "view": msgspec.json.decode(msgspec.json.encode(request.view)),
                "legal": request.legal,
                "played": str(step.played),
                "note": record.deals[step.deal].notes.get(str(step.move), ""),
                "seed": None if seed is None else request.seed,
                "stats": record.deals[step.deal].stats.get(str(step.move)),
            }


def rows_of(records: Iterable[Record], level: str, bot: str | None = None, seed: int | None = None) -> Iterator[Row]:
    for record in records:
        if level == "decision":
            yield from decision_rows(record, seed, bot)
        else:
            yield from deal_rows(record) if level == "deal" else match_rows(record)


def flat(row: Row) -> Row:
    """Spread each list that is by seat over columns such as `points_0`."""
    cells: Row = {}
    for name, value in row.items():
        by_seat = isinstance(value, list) and name not in _KEPT_WHOLE
        cells |= {f"{name}_{seat}": own for seat, own in enumerate(value)} if by_seat else {name: value}
    return cells


def _match_columns(record: Record) -> Row:
    return {"match": record.match, "key": record.key, "block": record.block}
