"""A review in format 1 is made from a judged sample of decisions. docs/comparing.md describes its JSON."""

from collections import Counter
from collections.abc import Callable
from pathlib import Path
from random import Random
from statistics import fmean
from typing import Any

import msgspec
import numpy as np

from arena.analysis.output import as_argument
from arena.analysis.review.judging import JudgeClient, Judgement
from arena.analysis.review.sample import Decision, Sample, draw_sample
from arena.analysis.sources import Matches
from arena.core.errors import InputError
from arena.core.text import quoted, suggestion
from arena.games.rules import Game, Rules
from arena.referee.setup import Bot, Limits, Setup
from arena.tournament.executors.cores import usable_cores
from arena.tournament.executors.start import local_workers
from arena.tournament.stats.intervals import Estimate, interval
from arena.tournament.watcher import Watcher

FORMAT = 1
POSITIONS = 10
FEWEST_JUDGED = 15
"""A kind is called a weakness only if at least this many of its decisions were judged."""
SHORTLIST, SECOND_LOOKS = 24, 3
"""The costliest decisions make a shortlist, so long for POSITIONS, and each is judged this many times more."""
JUDGE_TIME_MS = 4000


class Kind(msgspec.Struct):
    """A kind of decision, such as a bid, is summed up by how often it comes up and what it costs."""

    kind: str
    decisions: float
    """The bot makes this many such decisions a deal. The loss is also in points a deal."""
    disputed: float | None
    """In this share of the decisions, the judge prefers a move of another value."""
    loss: float | None
    loss_low: float | None
    loss_high: float | None


class Position(msgspec.Struct):
    match: int
    deal: int
    move: int
    seat: int
    kind: str
    played: str
    better: str
    loss: float
    note: str
    view: dict[str, Any]
    command: str


class Review(msgspec.Struct, kw_only=True):
    format: int = FORMAT
    game: str
    rules: Rules
    bot: str
    judge: str
    matches: int
    deals: int
    decisions: int
    kinds: list[Kind]
    """The costliest kind comes first."""
    total: Kind
    weakness: str | None
    """The weakness is the costliest kind, or None unless its loss is beyond doubt."""
    positions: list[Position]


def review(
    matches: Matches,
    name: str,
    size: int,
    seed: int,
    workers: int | None,
    judge_of: Callable[[Game], Bot],
    watcher: Watcher,
    only_kind: str | None = None,
    top: int = POSITIONS,
) -> Review:
    """Review a bot. The positions are its `top` costliest, of any kind or of `only_kind`."""
    chance, name = Random(seed), matches.full_name(name)
    sample = draw_sample(matches.played_by(name, chance), name, size, chance)
    if sample is None:
        raise InputError(f"bot {quoted(name)} has made no decision in {matches.path}")
    game, judge = sample.game, judge_of(sample.game)
    decisions = [decision for stratum in sample.strata for decision in stratum.chosen]
    setup = Setup(game.name, sample.rules, (judge,), Limits(time_ms=JUDGE_TIME_MS))
    judging = game.judging(sample.rules)
    if only_kind is not None and only_kind not in judging.kinds:
        hint = suggestion(only_kind, judging.kinds)
        raise InputError(f"--kind: {game.name} has no kind of decision {quoted(only_kind)}. {hint}")
    shortlist = max(top + SHORTLIST - POSITIONS, SHORTLIST) if top else 0
    total = len(decisions) + SECOND_LOOKS * min(shortlist, len(decisions))
    with local_workers(setup, min(workers or usable_cores(), len(decisions)), None, watcher) as executor:
        client = JudgeClient(setup, seed, executor, watcher, total)
        judgements = client.judge(decisions)
        labels = [_kind(game, sample.rules, *pair) for pair in zip(decisions, judgements, strict=True)]
        # The largest of many noisy losses are too large, so those shown are measured afresh.
        wanted = [at for at, label in enumerate(labels) if only_kind in (None, label)]
        worst = [decisions[at] for at in sorted(wanted, key=lambda at: -judgements[at].loss)[:shortlist]]
        again = client.judge([decision for decision in worst for _ in range(SECOND_LOOKS)])
    positions = [
        _position(game, sample.rules, matches.path, decision, again[place * SECOND_LOOKS : (place + 1) * SECOND_LOOKS])
        for place, decision in enumerate(worst)
    ]
    positions = [each for each in positions if each.loss > 0 and only_kind in (None, each.kind)]
    losses = [verdict.loss for verdict in judgements]

    def summed(kind: str) -> Kind:
        member = np.array([kind in ("all", label) for label in labels], dtype=float)
        rate, doubted = (
            _per_deal(sample, values).value or 0.0 for values in (member, member * (np.abs(losses) > 1e-9))
        )
        loss = (None if part is None else round(part, 4) + 0.0 for part in _per_deal(sample, member * losses))
        return Kind(kind, round(rate, 4), round(doubted / rate, 4) if rate else None, *loss)

    kinds = sorted(map(summed, judging.kinds), key=lambda kind: -(kind.loss or 0))
    return Review(
        game=game.name,
        rules=sample.rules,
        bot=name,
        judge=judge.name,
        matches=sample.matches,
        deals=sample.deals,
        decisions=len(decisions),
        kinds=kinds,
        total=summed("all"),
        weakness=kinds[0].kind
        if (kinds[0].loss_low or 0) > 0 and labels.count(kinds[0].kind) >= FEWEST_JUDGED
        else None,
        positions=sorted(positions, key=lambda each: -each.loss)[:top],
    )


def _kind(game: Game, rules: Rules, decision: Decision, verdict: Judgement) -> str:
    view = msgspec.json.decode(decision.view, type=game.view_type)
    return game.judging(rules).kind_of(view, *map(game.move_type.parse, (decision.played, verdict.better)))


def _per_deal(sample: Sample, values: Any) -> Estimate:
    """Estimate a total over all the sample's decisions from the values of those judged, and divide it by the deals.

    This is the estimator of a stratified sample, without the correction for a finite population. See Cochran, "Sampling
    Techniques" (1977).
    """
    total = variance = 0.0
    for size, chosen in sample.strata:
        own, values = values[: len(chosen)], values[len(chosen) :]
        total += size * own.mean()
        variance += size**2 * own.var() / max(len(own) - 1, 1)
    judged = sum(len(stratum.chosen) for stratum in sample.strata)
    return interval(total / sample.deals, variance / sample.deals**2, judged if variance else 0)


def _position(game: Game, rules: Rules, path: Path, decision: Decision, looks: list[Judgement]) -> Position:
    better, _ = Counter(look.better for look in looks).most_common(1)[0]
    agreeing = [look for look in looks if look.better == better]
    match, deal, move, seat = decision.match, decision.deal, decision.move, decision.seat
    return Position(
        match,
        deal,
        move,
        seat,
        kind=_kind(game, rules, decision, agreeing[0]),
        played=decision.played,
        better=better,
        loss=round(fmean(look.loss for look in agreeing), 4),
        note=agreeing[0].note,
        view=msgspec.json.decode(decision.view),
        command=f"arena replay {as_argument(path)} --match {match} --deal {deal} --move {move} --seat {seat}",
    )
