"""Lay a review out for reading, as sentences, a table and its costliest positions."""

from collections.abc import Iterator

from arena.analysis.output import Section, Table, Verbatim, interval_text, number_text
from arena.analysis.replay.positions import PositionLines
from arena.analysis.review.findings import Review
from arena.core.text import counted
from arena.games.registry import find_game


def sections(review: Review, kind: str | None = None) -> Iterator[Section]:
    game = find_game(review.game)
    yield f"Review of {review.bot}: {game.title(review.rules)}"
    yield (
        f"{review.judge} judged {counted(review.decisions, 'decision')} from {counted(review.deals, 'deal')} "
        f"in {counted(review.matches, 'match')}, knowing only what the seat knew."
    )
    rows = [
        [
            each.kind,
            f"{each.decisions:.2f}",
            number_text(each.disputed, ".0%"),
            number_text(each.loss, ",.2f"),
            interval_text(each.loss_low, each.loss_high, ",.2f"),
        ]
        for each in (*review.kinds, review.total)
    ]
    yield Table("Points lost per deal", ["Decision", "Count", "Disputed", "Lost", "95%"], rows)
    yield "Count is decisions per deal. Disputed is the share of them in which the judge prefers another move."
    if review.played_by:
        yield f"Lost is how much more the judge's moves scored when {review.played_by} played on with the actual cards."
    else:
        yield "Lost is how much more the judge expects its own moves to score, averaged over the hidden cards."
    if review.positions:
        lines = [line for place in range(len(review.positions)) for line in ("", *position_lines(review, place))]
        yield Verbatim("The costliest positions" + (f" of '{kind}'" if kind else ""), lines[1:])
    elif kind:
        yield f"No judged decision of the kind '{kind}' lost points."
    worst = next((each for each in review.kinds if each.kind == review.weakness), review.kinds[0])
    if review.weakness:
        span = interval_text(worst.loss_low, worst.loss_high, ",.2f")
        loss = f"{worst.loss:,.2f} points per deal (95%: {span})"
        yield f"The clearest weakness of {review.bot} is '{worst.kind}': {loss}."
    elif (review.total.loss_low or 0) > 0:
        yield f"{review.bot} loses points, most probably in '{worst.kind}'. To be sure, raise --decisions."
    elif (worst.loss_low or 0) > 0:
        yield f"'{worst.kind}' looks costliest, but this sample is too small to tell. To be sure, raise --decisions."
    else:
        yield f"By the judgement of {review.judge}, no kind of decision clearly costs {review.bot} points."


def position_lines(review: Review, place: int) -> Iterator[str]:
    game = find_game(review.game)
    position = review.positions[place]
    shown = PositionLines(game, review.rules, position.seat, position.view)
    cost = f"{position.loss:,.2f} points lost" + " with the actual cards" * bool(review.played_by)
    yield f"{place + 1}. {position.kind}: {cost}; {shown.heading}"
    yield from shown.cards()
    yield f"   played  {shown.move(position.played)}"
    yield f"   better  {shown.move(position.better, position.note)}"
    yield from (f"   {command}" for command in (position.command, position.retry) if command)
