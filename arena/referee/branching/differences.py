"""Ask two bots for every move of a match, and play the deal out from each point where they differ."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from itertools import groupby
from random import Random
from typing import NamedTuple

from arena.referee.branching.audit import audit, stateful_bots
from arena.referee.branching.findings import BranchPlan, Difference, Findings, KindCount, Obstacles
from arena.referee.branching.followers import Follower, fresh_slots
from arena.referee.branching.gains import BranchResult, holders, rivals_in
from arena.referee.branching.lines import Branch, BranchContext, Line, by_match, lines_of
from arena.referee.live_match import LiveMatch
from arena.referee.pool import BotPool

MAX_BRANCHES = 3
"""The limit for one side in one deal, since each branch needs processes of its own."""


class _Disagreement(NamedTuple):
    """A move at which the other bot would have made this `choice` instead."""

    deal: int
    move: int
    seat: int
    kind: str
    choice: int
    note: str


class _Observer(Follower):
    """A follower that asks the other bot for each move of one side in a whole match, and notes where it differs."""

    def __init__(self, context: BranchContext, match: LiveMatch, side: int) -> None:
        super().__init__(context, match, f"/observer {side}")
        self.side = side
        self.bot = 1 - holders(match)[side]
        self.kinds: defaultdict[str, KindCount] = defaultdict(KindCount)
        self.disagreements: list[_Disagreement] = []
        self._judging = match.game.judging(context.setup.rules)

    def play(self, choice: int, note: str = "") -> None:
        state = self.state
        played = self.played()
        if len(state.legal) > 1:
            move_of_bot_1 = state.legal[choice if self.bot == 1 else played]
            kind = self._judging.kind_of(state.view(state.turn), move_of_bot_1, move_of_bot_1)
            self.kinds[kind].decisions += 1
            if choice != played:
                self.kinds[kind].different += 1
                self.disagreements.append(
                    _Disagreement(state.deals - 1, len(state.history), state.turn, kind, choice, note)
                )
        super().play(played)


class _Fork(NamedTuple):
    """One side's deal in which the bots differ, with a branch for each of these disagreements."""

    disagreements: list[_Disagreement]
    branches: list[Branch]
    weight: int = 1


def find_differences(
    context: BranchContext, pool: BotPool, matches: Sequence[LiveMatch], plan: BranchPlan
) -> list[BranchResult]:
    """Return the findings for the sides that bots 0 and 1 hold. A match with a fault has none."""
    found = {match: Findings.none(len(holders(match))) for match in matches}
    seen_by = {match: Counter(match.seen_by) for match in matches if not match.faults}
    observers = [_Observer(context, match, side) for match in seen_by for side in rivals_in(match)]
    for observer in observers:
        observer.seat(fresh_slots(observer.match, {observer.side: observer.bot}, seen_by[observer.match]), pool)
    context.referee.play_out(observers)
    lines = {match: list(lines_of(match, seen)) for match, seen in seen_by.items()}
    forks: dict[LiveMatch, list[_Fork]] = {match: [] for match in seen_by}
    for observer in observers:
        _add_counts(found[observer.match], observer)
        forks[observer.match] += _forks(context, observer, lines[observer.match])
    if plan.with_history:
        forks = {match: [_sampled(match, own)] for match, own in forks.items() if own}
        _replay_history(context, pool, [fork for (fork,) in forks.values()], seen_by, found)
    branches = [branch for own in forks.values() for fork in own for branch in fork.branches]
    context.referee.play_out(branches)
    for match, own in forks.items():
        for fork in own:
            _add_fork(found[match], fork)
    if plan.with_history:
        return [BranchResult(own, Obstacles()) for own in found.values()]
    audits = by_match(matches, audit(context, (line for own in lines.values() for line in own), branches))
    listening = pool.listening(range(len(context.setup.bots)))
    for findings, own_audits in zip(found.values(), audits, strict=True):
        findings.asked[0] += sum(each.decisions for each in own_audits)
    return [
        BranchResult(findings, Obstacles(remembering=listening | stateful_bots(own_audits)))
        for findings, own_audits in zip(found.values(), audits, strict=True)
    ]


def _add_counts(found: Findings, observer: _Observer) -> None:
    found.asked[observer.side] += sum(seat.decisions for seat in observer.seats)
    found.faulty += [charge.bot for charge in observer.charges]
    if not observer.faults:
        found.tried[observer.side] = len(observer.deals)
        for kind, count in observer.kinds.items():
            total = found.kinds.setdefault(kind, KindCount())
            total.decisions += count.decisions
            total.different += count.different


def _forks(context: BranchContext, observer: _Observer, lines: Sequence[Line]) -> list[_Fork]:
    """Branch each deal at the first disagreement of each run of the same kind."""
    if observer.faults:
        return []
    forks = []
    for deal, disagreements in groupby(observer.disagreements, lambda each: each.deal):
        firsts = [next(run) for _, run in groupby(disagreements, lambda each: each.kind)][:MAX_BRANCHES]
        line = lines[deal]
        openings = ([*line.choices[: each.move], each.choice] for each in firsts)
        branches = [Branch(context, line, observer.side, observer.bot, opening) for opening in openings]
        forks.append(_Fork(firsts, branches))
    return forks


def _sampled(match: LiveMatch, forks: Sequence[_Fork]) -> _Fork:
    """Sample one fork to represent all of a match's, since a branch with its history needs processes of its own."""
    return Random(match.key).choice(forks)._replace(weight=len(forks))


def _replay_history(
    context: BranchContext,
    pool: BotPool,
    forks: Sequence[_Fork],
    seen_by: Mapping[LiveMatch, Counter[int]],
    found: Mapping[LiveMatch, Findings],
) -> None:
    """Have each branch played by processes that have followed its match up to where it diverges."""
    followers: dict[Branch, Follower] = {}
    for fork in forks:
        for disagreement, branch in zip(fork.disagreements, fork.branches, strict=True):
            match = branch.line.match
            followers[branch] = Follower(
                context, match, branch.line.fresh_label(), (disagreement.deal, disagreement.move)
            )
            followers[branch].seat(fresh_slots(match, holders(match) | {branch.side: branch.bot}, seen_by[match]), pool)
    context.referee.play_out(followers.values())
    for branch, follower in followers.items():
        branch.take_over(follower)
        branch.forfeit(*follower.faults)
        found[follower.match].faulty += [charge.bot for charge in follower.charges]


def _add_fork(found: Findings, fork: _Fork) -> None:
    """Add one side's branches of one deal. Each is compared with the next, so their worths telescope to the first's."""
    disagreements, branches, weight = fork
    first = branches[0]
    side = first.side
    scoring = first.game.scoring(first.state.rules)
    found.parted[side] += 1
    found.asked[side] += sum(branch.decisions for branch in branches)
    found.faulty += [charge.bot for branch in branches for charge in branch.charges]
    if not all(branch.complete for branch in branches):
        return
    ends = [*(branch.state for branch in branches), first.line.end]
    leads = [scoring.leads(end)[side] for end in ends]
    sign = 1 if first.bot == 0 else -1  # Worths are from bot 0's point of view.
    for index, (disagreement, branch) in enumerate(zip(disagreements, branches, strict=True)):
        found.differences.append(
            Difference(
                deal=disagreement.deal,
                move=disagreement.move,
                seat=disagreement.seat,
                kind=disagreement.kind,
                choices=branch.deals[-1].choices[disagreement.move :],
                note=disagreement.note,
                worth=(leads[index] - leads[index + 1]) * sign,
                is_last=branch is branches[-1],
                weight=weight,
            )
        )
