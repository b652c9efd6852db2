"""The summary of a stored diff, in format 1. docs/improving.md describes its JSON."""

import shlex
from collections import Counter
from collections.abc import Sequence
from typing import Any

import msgspec
import numpy as np

from arena.analysis.decisions import retry_command
from arena.analysis.diff.branches import Fork, fork_of
from arena.analysis.output import as_argument
from arena.core.text import counted, listed, path_text
from arena.games.rules import Rules
from arena.referee.branching.findings import Difference
from arena.tournament.results import pages
from arena.tournament.stats.blocks import Floats
from arena.tournament.stats.intervals import Estimate, clopper_pearson_bound, ratio_estimate
from arena.tournament.store.reader import RunReader

FORMAT = 1
POSITIONS = 6
"""The number of positions shown. Half of them favour each bot, if there are enough of both."""
# The columns of the sums that are kept for each match and kind of decision.
COLUMNS = range(5)
DECISIONS, DIFFERENT, PLAYED_OUT, WEIGHT, WORTH = COLUMNS


class Contender(msgspec.Struct):
    name: str
    options: dict[str, Any]
    faults: int
    disqualified: bool
    side_faults: int
    """The number of its faults when it was asked for the other's moves, or in a branch."""
    command: str | None
    """The command that sends it the request of its first fault in a match."""


class KindWorth(msgspec.Struct):
    """The summary of one kind of decision. A worth is in points, and is positive if the first bot's move was better."""

    kind: str
    decisions: int
    different: int
    rate: float | None
    rate_low: float | None
    rate_high: float | None
    played_out: int
    worth: float | None
    """The mean gain from one difference that was played out."""
    worth_low: float | None
    worth_high: float | None
    gain: float | None
    """The gain in points per deal from all differences of this kind."""
    gain_low: float | None
    gain_high: float | None


class DiffPosition(msgspec.Struct):
    match: int
    deal: int
    move: int
    seat: int
    kind: str
    moves: list[str]
    """The first bot's move and the second's. `notes` and `commands` are in the same order."""
    notes: list[str]
    worth: float
    view: dict[str, Any]
    command: str
    """The command that shows the position. Each of the `commands` shows one bot's line of play."""
    commands: list[str]
    retries: list[str]
    """For each bot, the command that puts this decision to it again."""


class Diff(msgspec.Struct, kw_only=True):
    format: int = FORMAT
    game: str
    rules: Rules
    seed: str
    folder: str
    finished: bool
    bots: list[Contender]
    matches: int
    deals: int
    """A deal counts once for each side."""
    identical: bool
    kinds: list[KindWorth]
    total: KindWorth
    positions: list[DiffPosition]
    against: list[Contender] = []
    """The common opponents, if the two bots played those in place of each other."""
    edited: list[str] = []
    summary: str = ""


def build_diff(run: RunReader, names: Sequence[str]) -> Diff:
    kinds = run.game.judging(run.settings.rules).kinds
    largest = list[tuple[int, Difference]]()
    sums = list[Floats]()
    side_faults = Counter[int]()
    for match in run.plays():
        match_sums = np.zeros((len(kinds), len(COLUMNS)))
        sums.append(match_sums)
        found = match.findings
        if not found:
            continue
        side_faults.update(found.faulty)
        for kind, count in found.kinds.items():
            match_sums[kinds.index(kind), :PLAYED_OUT] = count.decisions, count.different
        for difference in found.differences:
            match_sums[kinds.index(difference.kind), PLAYED_OUT:] += (
                1,
                difference.weight,
                difference.weight * difference.worth,
            )
        # Only a side's last branch of a deal is set against the match itself, so that both ways can be replayed.
        replayable = [(match.number, each) for each in found.differences if each.is_last and each.worth]
        largest = _largest(largest + replayable)
    deals = np.concatenate([np.zeros(0), *(page.sides["tried"].sum((1, 2)) for page in pages(run, ()))])
    by_kind = np.reshape(sums, (-1, len(kinds), len(COLUMNS)))
    bots = [_contender(run, bot, name, side_faults[bot]) for bot, name in enumerate(names)]
    total = _summarise_kind("all", by_kind.sum(1), deals, run.scoring.deal_swing)
    diff = Diff(
        game=run.game.name,
        rules=run.settings.rules,
        seed=str(run.settings.seed),
        folder=path_text(run.folder),
        finished=run.finished(),
        bots=bots[:2],
        against=bots[2:],
        matches=len(sums),
        deals=int(deals.sum()),
        identical=total.decisions > 0
        and not total.different
        and not any(bot.faults + bot.side_faults for bot in bots[:2]),
        kinds=[_summarise_kind(kind, by_kind[:, at], deals, run.scoring.deal_swing) for at, kind in enumerate(kinds)],
        total=total,
        positions=[_position(run, number, each, fork_of(run, number, each)) for number, each in largest],
        edited=[names[bot] for bot in run.settings.edited],
    )
    diff.summary = _summary(diff)
    return diff


def _contender(run: RunReader, bot: int, name: str, side_faults: int) -> Contender:
    discipline = run.discipline()
    options = run.settings.bots[bot].options
    command = next((f"arena retry {as_argument(run.folder)} --match {row.match}" for row in run.faults(bot, 1)), None)
    return Contender(
        name, options, discipline.conduct[bot].faults, bot in discipline.disqualified, side_faults, command
    )


def _largest(found: list[tuple[int, Difference]]) -> list[tuple[int, Difference]]:
    """Return the largest differences, each with its match, shared evenly between the bots as far as possible."""
    ordered = sorted(found, key=lambda pair: -abs(pair[1].worth))
    for_first = [pair for pair in ordered if pair[1].worth > 0]
    for_second = [pair for pair in ordered if pair[1].worth < 0]
    balanced = for_first[: POSITIONS // 2] + for_second[: POSITIONS // 2]
    others = [pair for pair in ordered[:POSITIONS] if pair not in balanced]
    chosen = (balanced + others)[:POSITIONS]
    return sorted(chosen, key=lambda pair: -abs(pair[1].worth))


def _summarise_kind(name: str, sums: Floats, deals: Floats, swing: float) -> KindWorth:
    """Summarise a kind of decision. Matches are the clusters, as the deals of one match are not independent."""
    decisions, different, played_out, weights, worths = sums.T
    rate = ratio_estimate(different, decisions, 1.0, decisions).clipped(0, 1)
    if decisions.sum() and not different.sum():
        rate = Estimate(0.0, 0.0, 1 - clopper_pearson_bound(decisions.sum()))
    swing *= weights.sum() / max(played_out.sum(), 1)
    worth = ratio_estimate(worths, weights, swing, played_out).rounded(6)
    gain = ratio_estimate(worths, deals, swing, played_out).rounded(6)
    if different.sum() and not played_out.sum():
        gain = Estimate()
    return KindWorth(
        name, int(decisions.sum()), int(different.sum()), *rate.rounded(6), int(played_out.sum()), *worth, *gain
    )


def _position(run: RunReader, match: int, difference: Difference, fork: Fork) -> DiffPosition:
    deal = f"arena replay {as_argument(run.folder)} --match {match} --deal {difference.deal}"
    order = slice(None, None, -1 if fork.holder else 1)  # This puts the first bot's item first.
    retry = retry_command(run.folder, match, difference.deal, difference.move)
    other = shlex.quote(run.settings.names[1 - fork.holder])
    return DiffPosition(
        match,
        difference.deal,
        difference.move,
        difference.seat,
        difference.kind,
        moves=[fork.played, fork.instead][order],
        notes=[fork.note, difference.note][order],
        worth=round(difference.worth, 4),
        view=fork.view,
        command=f"{deal} --move {difference.move} --seat {difference.seat}",
        commands=[deal, f"{deal} --branch {difference.move}"][order],
        retries=[retry, f"{retry} --bot {other}"][order],
    )


def _summary(diff: Diff) -> str:
    first, second = (bot.name for bot in diff.bots)
    total = diff.total
    if out := [bot.name for bot in diff.bots + diff.against if bot.disqualified]:
        return f"The diff was cut short: {listed(out)} {'was' if len(out) == 1 else 'were'} disqualified for faults."
    if not total.decisions:
        return "No decision has been put to both bots yet."
    if not total.different:
        return (
            f"{first} and {second} {'are identical' if diff.identical else 'agree, apart from their faults,'} in all "
            f"{counted(total.decisions, 'decision')}. At 95% confidence they differ in fewer than one in "
            f"{max(int(1 / (total.rate_high or 1)), 1):,}."
        )
    opening = f"{first} and {second} differ in {total.different:,} of {counted(total.decisions, 'decision')}"
    if total.gain_low is None or total.gain_high is None:
        return f"{opening}, too few to say what that is worth."
    worth = f"{total.gain:+z,.3g} points per deal to {first} (95%: {total.gain_low:+z,.3g} to {total.gain_high:+z,.3g})"
    if total.gain_low <= 0 <= total.gain_high:
        return f"{opening}. Neither is clearly better: the estimate is {worth}."
    main = max(diff.kinds, key=lambda kind: (kind.gain or 0) * (total.gain or 0))
    return f"{opening}. That is worth {worth}, most of it in '{main.kind}'."
