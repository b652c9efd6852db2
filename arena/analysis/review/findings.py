"""A review in format 1, made from a judged sample of decisions. docs/comparing.md describes its JSON."""

from collections import Counter
from collections.abc import Callable
from pathlib import Path
from random import Random
from statistics import NormalDist, fmean
from typing import Any, NamedTuple

import msgspec
import numpy as np

from arena.analysis.decisions import retry_command
from arena.analysis.output import as_argument
from arena.analysis.review.judging import JudgeClient, Judgement
from arena.analysis.review.panel import Panel
from arena.analysis.review.sample import DecisionSample, SampledDecision, draw_sample
from arena.analysis.sources import MatchSource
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
"""The fewest judged decisions with which a kind can be called a weakness."""
SHORTLIST = 24
"""The number of costliest decisions that are judged again. It grows if more than POSITIONS are to be shown."""
SECOND_LOOKS = 3
"""The number of further judgements of each decision on the shortlist."""
JUDGE_TIME_MS = 4000
JUDGED_SWING = 0.25
"""The ratio of the swing of a judge's estimate to that of one deal. It is a mean over many guessed deals."""


class KindLoss(msgspec.Struct):
    """How often one kind of decision, such as a bid, comes up, and what it costs."""

    kind: str
    decisions: float
    """The number of such decisions per deal. The loss is in points per deal too."""
    disputed: float | None
    """The share of the decisions in which the judge prefers a move of another value."""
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
    """The points lost. If the moves were played out, it is what the better one gained on these very cards."""
    note: str
    view: dict[str, Any]
    command: str
    retry: str = ""
    """The command that puts this decision to the bot again."""


class Review(msgspec.Struct, kw_only=True):
    format: int = FORMAT
    game: str
    rules: Rules
    bot: str
    judge: str
    played_by: str | None = None
    """The bot that played both moves out on the true cards. Without one, the losses are the judge's own estimates."""
    matches: int
    deals: int
    decisions: int
    kinds: list[KindLoss]
    """The costliest kind comes first."""
    total: KindLoss
    weakness: str | None
    """The costliest kind whose loss is significant."""
    positions: list[ReviewPosition]


class _Judged(NamedTuple):
    """What the panel found. The lists are in the order of the sample's decisions."""

    judgements: list[Judgement]
    kinds: list[str]
    losses: list[float]
    looks: dict[int, list[Judgement]]
    """The judgements behind each position that may be shown, by the index of its decision."""


def review(
    matches: MatchSource,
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
    rng = Random(seed)
    name = matches.full_name(name)
    sample = draw_sample(matches.played_by(name, rng), name, size, rng)
    if sample is None:
        raise InputError(f"bot {quoted(name)} has made no decision in {matches.path}")
    game = sample.game
    panel = panel_of(game)
    all_kinds = game.judging(sample.rules).kinds
    if only_kind is not None and only_kind not in all_kinds:
        hint = suggestion(only_kind, all_kinds)
        raise InputError(f"--kind: {game.name} has no kind of decision {quoted(only_kind)}. {hint}")

    judged = _judge(sample, panel, seed, workers, watcher, only_kind, top)

    decisions = sample.decisions
    positions = [_position(game, sample.rules, matches.path, decisions[at], own) for at, own in judged.looks.items()]
    positions = [each for each in positions if each.loss > 0 and only_kind in (None, each.kind)]
    swing = game.scoring(sample.rules).deal_swing * (1 if panel.player else JUDGED_SWING)
    kinds = [_kind_loss(kind, sample, judged, swing) for kind in all_kinds]
    kinds.sort(key=lambda kind: -(kind.loss or 0))
    return Review(
        game=game.name,
        rules=sample.rules,
        bot=name,
        judge=panel.judge.name,
        played_by=panel.player.name if panel.player else None,
        matches=len(sample.records),
        deals=sum(sample.deals),
        decisions=len(decisions),
        kinds=kinds,
        total=_kind_loss("all", sample, judged, swing),
        weakness=_weakness(kinds, judged),
        positions=sorted(positions, key=lambda each: -each.loss)[:top],
    )


def _judge(
    sample: DecisionSample,
    panel: Panel,
    seed: int,
    workers: int | None,
    watcher: Watcher,
    only_kind: str | None,
    top: int,
) -> _Judged:
    """Have every decision judged, and measure its loss. Then pick the positions that may be among the `top`."""
    decisions = sample.decisions
    judge, player = panel
    setup = Setup(
        sample.game.name, sample.rules, (judge, player) if player else (judge,), Limits(time_ms=JUDGE_TIME_MS)
    )
    shortlist_size = max(top + SHORTLIST - POSITIONS, SHORTLIST) if top and not player else 0
    total = len(decisions) + SECOND_LOOKS * min(shortlist_size, len(decisions) // 4)
    with local_workers(setup, min(workers or usable_cores(), len(decisions)), None, watcher) as executor:
        client = JudgeClient(setup, seed, executor, watcher, total)
        judgements = client.judge(decisions)
        kinds = [_kind(sample.game, sample.rules, *pair) for pair in zip(decisions, judgements, strict=True)]
        costliest = [at for at, kind in enumerate(kinds) if only_kind in (None, kind)]
        costliest.sort(key=lambda at: -judgements[at].loss)
        if player:
            # The judge chooses the positions, since the largest gains on the true cards are mostly luck.
            losses = client.play_out(sample.records, decisions, [each.better for each in judgements])
            confirmed = [at for at in costliest if losses[at] > 0 and judgements[at].loss > 0][:top]
            looks = {at: [judgements[at]._replace(loss=losses[at])] for at in confirmed}
        else:
            # The largest of many noisy losses are too large (the winner's curse), so those shown are measured afresh.
            losses = [each.loss for each in judgements]
            shortlist = [at for at in costliest[:shortlist_size] if losses[at] > 0]
            client.total = len(decisions) + SECOND_LOOKS * len(shortlist)
            again = client.judge([decisions[at] for at in shortlist for _ in range(SECOND_LOOKS)])
            looks = {at: again[place * SECOND_LOOKS :][:SECOND_LOOKS] for place, at in enumerate(shortlist)}
    return _Judged(judgements, kinds, losses, looks)


def _kind_loss(kind: str, sample: DecisionSample, judged: _Judged, swing: float) -> KindLoss:
    """Estimate the frequency and the cost of one kind of decision, or of "all"."""
    is_member = np.array([kind in ("all", own) for own in judged.kinds], dtype=float)
    is_disputed = np.array([abs(each.loss) > 1e-9 for each in judged.judgements])
    rate = _per_deal(sample, is_member, is_member, 0).value or 0.0
    disputed_rate = _per_deal(sample, is_member, is_disputed, 0).value or 0.0
    loss = _per_deal(sample, is_member, np.array(judged.losses), swing).rounded(4)
    return KindLoss(kind, round(rate, 4), round(disputed_rate / rate, 4) if rate else None, *loss)


def _weakness(kinds: list[KindLoss], judged: _Judged) -> str | None:
    """Return the first of these kinds that was judged often enough and whose loss is significant."""
    for each in kinds:
        if judged.kinds.count(each.kind) >= FEWEST_JUDGED and _is_significant(each, len(kinds)):
            return each.kind
    return None


def _kind(game: Game, rules: Rules, decision: SampledDecision, verdict: Judgement) -> str:
    view = msgspec.json.decode(decision.view, type=game.view_type)
    return game.judging(rules).kind_of(view, *map(game.move_type.parse, (decision.played, verdict.better)))


def _is_significant(kind: KindLoss, kinds: int) -> bool:
    """Return whether a loss is above zero, by a one-sided test at 5% with Bonferroni's correction for all `kinds`."""
    widening = max(NormalDist().inv_cdf(1 - 0.05 / kinds) / NormalDist().inv_cdf(0.975), 1)
    return Estimate(kind.loss, kind.loss_low).widened(widening).above_zero


def _per_deal(sample: DecisionSample, is_member: Floats, values: Floats, swing: float) -> Estimate:
    """Estimate the sum per deal of some values, over the decisions of one kind, from those that were judged.

    Each judged decision is weighted by the inverse of its stratum's sampling rate. The decks are the clusters.
    """
    inverse_rates = np.concatenate([np.full(len(chosen), size / len(chosen)) for size, chosen in sample.strata])
    weights = is_member * inverse_rates
    decks = [decision.deck for decision in sample.decisions]
    totals = np.bincount(decks, weights * values, len(sample.deals))
    evidence = np.bincount(decks, is_member, len(sample.deals))
    swing *= weights.sum() / max(is_member.sum(), 1)
    return ratio_estimate(totals.astype(float), np.array(sample.deals, float), swing, evidence.astype(float))


def _position(
    game: Game, rules: Rules, path: Path, decision: SampledDecision, looks: list[Judgement]
) -> ReviewPosition:
    """Describe a decision by the move that most `looks` prefer, and by their mean loss."""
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
        retry=retry_command(path, match, deal, move),
    )
