"""A review in format 1 is made from a judged sample of decisions. docs/comparing.md describes its JSON."""

from collections import Counter
from collections.abc import Callable
from pathlib import Path
from random import Random
from statistics import NormalDist, fmean
from typing import Any

import msgspec
import numpy as np

from arena.analysis.output import as_argument
from arena.analysis.review.judging import JudgeClient, Judgement
from arena.analysis.review.panel import Panel
from arena.analysis.review.sample import Decision, DecisionSample, draw_sample
from arena.analysis.sources import Matches
from arena.core.errors import InputError
from arena.core.text import quoted, suggestion
from arena.games.rules import Game, Rules
from arena.referee.setup import Limits, Setup
from arena.tournament.executors.cores import usable_cores
from arena.tournament.executors.start import local_workers
from arena.tournament.stats.blocks import Floats
from arena.tournament.stats.intervals import Estimate, ratio_estimate
from arena.tournament.watcher import Watcher

FORMAT = 1
POSITIONS = 10
FEWEST_JUDGED = 15
"""A kind is called a weakness only if at least this many of its decisions were judged."""
SHORTLIST = 24
SECOND_LOOKS = 3
"""The costliest decisions make a shortlist, so long for POSITIONS, and each is judged this many times more."""
JUDGE_TIME_MS = 4000
JUDGED_SWING = 0.25
"""A judge's estimate is a mean over many guessed deals, so it swings by only this share of what one deal does."""


class KindLoss(msgspec.Struct):
    """A kind of decision, such as a bid, is summed up by how often it comes up and what it costs."""

    kind: str
    decisions: float
    """The bot makes this many such decisions a deal. The loss is also in points a deal."""
    disputed: float | None
    """In this share of the decisions, the judge prefers a move of another value."""
    loss: float | None
    loss_low: float | None
    loss_high: float | None


class ReviewPosition(msgspec.Struct):
    match: int
    deal: int
    move: int
    seat: int
    kind: str
    played: str
    better: str
    loss: float
    """If the moves were played out, this is what the better one gained on these very cards."""
    note: str
    view: dict[str, Any]
    command: str


class Review(msgspec.Struct, kw_only=True):
    format: int = FORMAT
    game: str
    rules: Rules
    bot: str
    judge: str
    played_by: str | None = None
    """This bot played both moves out on the true cards. Without one, the losses are the judge's own estimates."""
    matches: int
    deals: int
    decisions: int
    kinds: list[KindLoss]
    """The costliest kind comes first."""
    total: KindLoss
    weakness: str | None
    """The weakness is the costliest kind whose loss is beyond doubt."""
    positions: list[ReviewPosition]


def review(
    matches: Matches,
    name: str,
    size: int,
    seed: int,
    workers: int | None,
    panel_of: Callable[[Game], Panel],
    watcher: Watcher,
    only_kind: str | None = None,
    top: int = POSITIONS,
) -> Review:
    """Review a bot. The positions are its `top` costliest, of any kind or of `only_kind`."""
    chance = Random(seed)
    name = matches.full_name(name)
    sample = draw_sample(matches.played_by(name, chance), name, size, chance)
    if sample is None:
        raise InputError(f"bot {quoted(name)} has made no decision in {matches.path}")
    game = sample.game
    judge, player = panel_of(game)
    decisions = [decision for stratum in sample.strata for decision in stratum.chosen]
    setup = Setup(game.name, sample.rules, (judge, player) if player else (judge,), Limits(time_ms=JUDGE_TIME_MS))
    judging = game.judging(sample.rules)
    if only_kind is not None and only_kind not in judging.kinds:
        hint = suggestion(only_kind, judging.kinds)
        raise InputError(f"--kind: {game.name} has no kind of decision {quoted(only_kind)}. {hint}")
    shortlist = max(top + SHORTLIST - POSITIONS, SHORTLIST) if top and not player else 0
    total = len(decisions) + SECOND_LOOKS * min(shortlist, len(decisions))
    with local_workers(setup, min(workers or usable_cores(), len(decisions)), None, watcher) as executor:
        client = JudgeClient(setup, seed, executor, watcher, total)
        judgements = client.judge(decisions)
        labels = [_kind(game, sample.rules, *pair) for pair in zip(decisions, judgements, strict=True)]
        wanted = [at for at, label in enumerate(labels) if only_kind in (None, label)]
        wanted.sort(key=lambda at: -judgements[at].loss)
        if player:
            # The judge chooses the positions, since the largest gains on the true cards are mostly luck.
            losses = client.play_out(sample.records, decisions, [each.better for each in judgements])
            confirmed = [at for at in wanted if losses[at] > 0 and judgements[at].loss > 0][:top]
            looks = {at: [judgements[at]._replace(loss=losses[at])] for at in confirmed}
        else:
            # The largest of many noisy losses are too large, so those shown are measured afresh.
            losses = [each.loss for each in judgements]
            again = client.judge([decisions[at] for at in wanted[:shortlist] for _ in range(SECOND_LOOKS)])
            looks = {at: again[place * SECOND_LOOKS :][:SECOND_LOOKS] for place, at in enumerate(wanted[:shortlist])}
    positions = [_position(game, sample.rules, matches.path, decisions[at], own) for at, own in looks.items()]
    positions = [each for each in positions if each.loss > 0 and only_kind in (None, each.kind)]
    swing = game.scoring(sample.rules).deal_swing * (1 if player else JUDGED_SWING)
    disputed = np.array([abs(each.loss) > 1e-9 for each in judgements])

    def summed(kind: str) -> KindLoss:
        member = np.array([kind in ("all", label) for label in labels], dtype=float)
        rate, doubted = (_per_deal(sample, member, values, 0).value or 0.0 for values in (member, disputed))
        loss = _per_deal(sample, member, np.array(losses), swing).rounded(4)
        return KindLoss(kind, round(rate, 4), round(doubted / rate, 4) if rate else None, *loss)

    kinds = sorted(map(summed, judging.kinds), key=lambda kind: -(kind.loss or 0))
    clear = (each.kind for each in kinds if labels.count(each.kind) >= FEWEST_JUDGED and _is_clear(each, len(kinds)))
    return Review(
        game=game.name,
        rules=sample.rules,
        bot=name,
        judge=judge.name,
        played_by=player.name if player else None,
        matches=len(sample.records),
        deals=sum(sample.deals),
        decisions=len(decisions),
        kinds=kinds,
        total=summed("all"),
        weakness=next(clear, None),
        positions=sorted(positions, key=lambda each: -each.loss)[:top],
    )


def _kind(game: Game, rules: Rules, decision: Decision, verdict: Judgement) -> str:
    view = msgspec.json.decode(decision.view, type=game.view_type)
    return game.judging(rules).kind_of(view, *map(game.move_type.parse, (decision.played, verdict.better)))


def _is_clear(kind: KindLoss, kinds: int) -> bool:
    """Say whether a loss is above zero, with an error rate of 5% for all the kinds together."""
    widening = max(NormalDist().inv_cdf(1 - 0.05 / kinds) / NormalDist().inv_cdf(0.975), 1)
    return Estimate(kind.loss, kind.loss_low).widened(widening).above_zero


def _per_deal(sample: DecisionSample, member: Floats, values: Floats, swing: float) -> Estimate:
    """Estimate the sum of some values a deal, over the decisions that are `member`s of a kind, from those judged.

    A judged decision stands for its share of its stratum. The decks are the clusters.
    """
    weights = member * np.concatenate([np.full(len(chosen), size / len(chosen)) for size, chosen in sample.strata])
    cards = [decision.cards for stratum in sample.strata for decision in stratum.chosen]
    totals, evidence = (np.bincount(cards, each, len(sample.deals)) for each in (weights * values, member))
    swing *= weights.sum() / max(member.sum(), 1)
    return ratio_estimate(totals.astype(float), np.array(sample.deals, float), swing, evidence.astype(float))


def _position(game: Game, rules: Rules, path: Path, decision: Decision, looks: list[Judgement]) -> ReviewPosition:
    better, _ = Counter(look.better for look in looks).most_common(1)[0]
    agreeing = [look for look in looks if look.better == better]
    match = decision.match
    deal = decision.deal
    move = decision.move
    seat = decision.seat
    return ReviewPosition(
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
