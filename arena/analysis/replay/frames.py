"""The data for the browser's viewer, which steps through the matches of a block together, one frame at a time."""

from collections.abc import Iterator, Sequence
from itertools import zip_longest
from pathlib import Path
from typing import Any

from arena.analysis.output import as_argument
from arena.analysis.replay.renderer import seat_names
from arena.analysis.replay.results import deal_points, forfeited_seats, with_partner
from arena.core.records import Record
from arena.core.text import printable
from arena.games.replayer import driver_for, replay_record

Frame = dict[str, Any]


def outline(block: Sequence[Record], folder: Path | None = None) -> dict[str, Any]:
    """Return a block's matches without their moves, and for each deal the position at which its seatings diverge.

    Given the run's `folder`, which a public page must not name, the viewer shows the command that retries a decision.
    """
    matches = [
        {
            "match": record.match,
            "key": record.key,
            "names": seat_names(record.seats or ()),
            "scores": record.scores,
            "forfeited": forfeited_seats(driver_for(record).sides, record.faults),
            "deals": len(record.deals),
        }
        for record in block
    ]
    deals = zip_longest(*(record.deals for record in block))
    partings = [_divergence([deal.moves or () for deal in same if deal]) for same in deals]
    return {"matches": matches, "partings": partings} | (
        {"retry": f"arena retry {as_argument(folder)}"} if folder else {}
    )


def _divergence(lines: Sequence[Sequence[object]]) -> int | None:
    """Return the position after the first move that differs. Every later one differs too, and so says nothing."""
    return next((at for at, moves in enumerate(zip_longest(*lines), 1) if len(set(moves)) > 1), None)


def frames(record: Record, deals: range, translated: bool = False, leads: bool = True) -> Iterator[list[Frame]]:
    """Yield those of these deals that the match has, with open cards: a frame at the start and after every move.

    A deal's last frame also has its outcome, its points and the score sheet. With `leads`, the points come with each
    side's lead where that differs.
    """
    match = driver_for(record)
    state = match.state
    presenter = match.game.presenter(state.rules, translated)
    with_leads = leads and match.game.scoring(state.rules).ranked_by != "score"
    scores_before = match.scores()
    shown: list[Frame] = []
    by_stand_in = False
    for step in replay_record(record, match):
        if step.deal >= deals.stop:
            return
        if step.deal < deals.start:
            if step.played is None:
                scores_before = match.scores()
            continue
        deal = record.deals[step.deal]
        views = {seat: state.view(seat) for seat in range(state.seats)}
        frame: Frame = {"scene": presenter.scene(views, state.seats, deal.deck or ()), "turn": state.turn}
        if step.played is not None and len(state.legal) > 1:
            frame["decision"] = True
        if step.move:
            seat, move = match.last_move()
            frame["told"] = f"{'A stand-in for ' * by_stand_in}[@{seat}] {presenter.tell(views[seat], move)}"
            frame["aftermath"] = presenter.aftermath(views[seat])
            frame["note"] = printable(deal.notes.get(str(step.move - 1), ""))
        if faults := [fault for fault in record.faults if (fault.deal, fault.move) <= (step.deal, step.move)]:
            frame["standIns"] = [fault.seat for fault in faults]
            frame["forfeited"] = forfeited_seats(match.sides, faults)
            new = (fault for fault in faults if (fault.deal, fault.move) == (step.deal, step.move))
            frame["fault"] = " ".join(
                f"[@{fault.seat}] forfeits ({fault.kind}){with_partner(match.sides, fault)}." for fault in new
            )
        shown.append(frame)
        by_stand_in = step.by_stand_in
        if step.played is None:
            frame |= {"outcome": presenter.outcome(views[0]), "sheet": presenter.sheet(views[0], match.scores())}
            frame["points"] = deal_points(match.sides, scores_before, match.scores(), with_leads)
            scores_before = match.scores()
            yield shown
            shown = []
