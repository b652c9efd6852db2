"""Estimate what one bot gains over another in a match's seats, as the sum of its branches' gains over their lines.

By the performance difference lemma (Kakade and Langford 2002), the gains of single deals add up to that of whole
matches, if the standings come from real matches and each is valued by what it is likely to lead to.
"""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from arena.games.parts.scoring import Scoring
from arena.referee.branching.audit import DEALS_PER_AUDIT, Audit, audit, stateful_bots
from arena.referee.branching.findings import BranchPlan, Findings, Obstacles
from arena.referee.branching.lines import Branch, BranchContext, Line, Scout, by_match, lines_of
from arena.referee.live_match import LiveMatch


def gain_of(branch: Branch, scoring: Scoring) -> float:
    """Return what the branch's bot gains over the line's. That is exactly 0 if it never diverged."""
    if branch.diverged_at is None or not branch.complete or branch.line.end.legal:
        return 0.0
    return scoring.prospects(branch.state)[branch.side] - scoring.prospects(branch.line.end)[branch.side]


def holders(match: LiveMatch) -> dict[int, int]:
    """Return the bot on each side."""
    return {match.sides[seat.number]: seat.bot for seat in match.seats}


def rivals_in(match: LiveMatch) -> dict[int, int]:
    """Return the sides that bots 0 and 1 hold, with their bots. Any other bot is a common opponent."""
    return {side: bot for side, bot in holders(match).items() if bot in (0, 1)}


class BranchResult(NamedTuple):
    """The result of branching one match."""

    findings: Findings
    obstacles: Obstacles
    last_phase: int = 0
    """The latest phase in which the bots diverged."""


def obstacles_in(matches: Iterable[LiveMatch], audits: Sequence[Audit] = ()) -> Obstacles:
    faulty = frozenset(charge.bot for match in (*matches, *audits) for charge in match.charges)
    return Obstacles(faulty, stateful_bots(audits))


def branch_out(context: BranchContext, matches: Sequence[LiveMatch], plan: BranchPlan) -> list[BranchResult]:
    """Put each of bots 0 and 1 in the other's places, in every deal of each match."""
    played = [line for match in matches if not match.faults for line in lines_of(match)]
    scouts = [
        Scout(context, Line(line.match, line.dealer.another(f"scout {number}"), line.start, {}), plan.last_phase)
        for line in played
        for number in range(plan.scouts)
    ]
    context.referee.play_out(scouts)
    lines = played + [scout.line for scout in scouts if not scout.faults]
    branches = [Branch(context, line, side, 1 - bot) for line in lines for side, bot in rivals_in(line.match).items()]
    context.referee.play_out(branches)
    # A scout is played to its end only if a branch has to be compared with it.
    needed = {branch.line for branch in branches if branch.diverged_at is not None}
    unfinished = [scout for scout in scouts if scout.line in needed]
    for scout in unfinished:
        scout.last_phase = len(scout.game.phases)
    context.referee.play_out(unfinished)
    # Scouts multiply the bias from a lack of memory, and next to their cost an audit of every deal is cheap.
    audits = audit(context, played, branches, 1 if plan.scouts else DEALS_PER_AUDIT)
    grouped = zip(
        matches, by_match(matches, scouts), by_match(matches, branches), by_match(matches, audits), strict=True
    )
    return [_summed(*group, plan) for group in grouped]


def _summed(
    match: LiveMatch, scouts: list[Scout], branches: list[Branch], audits: list[Audit], plan: BranchPlan
) -> BranchResult:
    found = Findings.none(len(holders(match)))
    found.asked[0] = sum(each.decisions for each in (*scouts, *audits))
    scoring = match.game.scoring(match.state.rules)
    for branch in branches:
        found.tried[branch.side] += 1
        found.asked[branch.side] += branch.decisions
        if branch.diverged_at is not None:
            found.parted[branch.side] += 1
            # The early phases are tried on all the decks of a standing, and the later ones on the match's own alone.
            decks = 1 + plan.scouts if branch.diverged_phase <= plan.last_phase else 1
            gain = gain_of(branch, scoring) / decks
            found.gains[branch.side] += gain if branch.bot == 0 else -gain
    last_phase = max((branch.diverged_phase for branch in branches), default=0)
    return BranchResult(found, obstacles_in([match, *scouts, *branches], audits), last_phase)
