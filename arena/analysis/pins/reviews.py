"""Pin the costliest positions of a review."""

from pathlib import Path

from arena.analysis.pins.file import Pin, add_pins
from arena.analysis.review.findings import Review
from arena.analysis.sources import MatchSource
from arena.core.text import counted


def pin_review(review: Review, matches: MatchSource, path: Path) -> str:
    """Pin each position with the move played as the one to avoid, and return a sentence that says what was done.

    The judge's move is not wanted outright, since others may be as good.
    """
    pins = []
    for position in review.positions:
        decision = matches.decision(position.match, position.deal, position.move)
        name = f"{matches.path}, {decision.place}"
        comment = f"{position.kind}: {review.judge} prefers {position.better}, by {position.loss:,.2f} points"
        pins.append(Pin(name, comment, [], [position.played], review.game, decision.rules, decision.request))
    added = add_pins(path, pins).count(None)
    rest = f" It had {len(pins) - added:,} already." if added < len(pins) else ""
    return f"Pinned {counted(added, 'position')} to {path}.{rest}"
