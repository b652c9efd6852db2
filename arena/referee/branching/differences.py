"""Two bots are asked for every move of a match, and the deal is played out from where they differ."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from itertools import groupby
from random import Random
from typing import NamedTuple

from arena.referee.branching.audit import audit, remembering
from arena.referee.branching.findings import BranchPlan, Difference, Findings, KindCount, Obstacles
from arena.referee.branching.gains import Branched, holders
from arena.referee.branching.lines import Branch, Line, Stage, by_match, lines_of
from arena.referee.live_match import LiveMatch, Seat
from arena.referee.pool import BotPool, Slot

MOST_BRANCHES = 3
"""A side has at most this many branches in a deal, since each needs processes of its own."""


class _Objection(NamedTuple):
    deal: int
    move: int
    seat: int
    kind: str
    choice: int
    note: str


class _Follower(LiveMatch):
    """A follower asks bots for the moves of a played match, up to a `last` deal and move, and ignores the answers."""

    def __init__(self, stage: Stage, match: LiveMatch, label: str, last: tuple[int, int] | None = None) -> None:
        super().__init__(match.game, stage.setup, match.dealer, stage.seed, match.number, label)
        self.match = match
        self._referee = stage.referee
        self._last = last

    def seat(self, bots: Mapping[int, int], pool: BotPool, seen_by: Counter[int]) -> None:
        """Give these sides their bots, in processes that have not seen the cards. The others are never asked."""
        self._bots = bots
        for number, side in enumerate(self.sides):
            seat = Seat(number, 0, [])
            if (bot := bots.get(side)) is not None:
                seat = self._referee.seat_for(number, Slot(bot, seen_by[bot]))
                seat.wants = pool.wants.get(bot, ())
                seen_by[bot] += 1
            self.seats.append(seat)

    def queue_next_request(self) -> None:
        while not self.faults and self.advance():
            if self._last and (self.state.deals - 1, len(self.state.history)) > self._last:
                return
            if self.sides[self.state.turn] in self._bots:
                self.ask(self.seats[self.state.turn])
                return
            super().play(self._played())

    def play(self, choice: int, note: str = "") -> None:
        super().play(self._played())

    def _played(self) -> int:
        return self.match.deals[self.state.deals - 1].choices[len(self.state.history)]

    def _deal_ended(self) -> None:
        """Send no notice of the deal that a branch is to play in another way."""
        if not self._last or self.state.deals - 1 < self._last[0]:
            super()._deal_ended()


class _Observer(_Follower):
    """An observer asks the other bot for each move of one side through a whole match, and notes where it differs."""

    def __init__(self, stage: Stage, match: LiveMatch, side: int) -> None:
        super().__init__(stage, match, f"/observer {side}")
        self.side = side
        self.bot = 1 - holders(match)[side]
        self.kinds: defaultdict[str, KindCount] = defaultdict(KindCount)
        self.objections: list[_Objection] = []
        self._judging = match.game.judging(stage.setup.rules)

    def play(self, choice: int, note: str = "") -> None:
        state = self.state
        played = self._played()
        if len(state.legal) > 1:
            second = state.legal[choice if self.bot else played]
            kind = self._judging.kind_of(state.view(state.turn), second, second)
            self.kinds[kind].decisions += 1
            if choice != played:
                self.kinds[kind].different += 1
                self.objections.append(_Objection(state.deals - 1, len(state.history), state.turn, kind, choice, note))
        super().play(played)


class _Fork(NamedTuple):
    """A fork is one side's deal in which the bots differ. It has a branch for each of these objections."""

    objections: list[_Objection]
    branches: list[Branch]
    weight: int = 1


def find_differences(stage: Stage, pool: BotPool, matches: Sequence[LiveMatch], plan: BranchPlan) -> list[Branched]:
    """Return the findings of matches between bots 0 and 1. A match with a fault has none."""
    found = {match: Findings.none(len(holders(match))) for match in matches}
    seen_by = {match: Counter(match.seen_by) for match in matches if not match.faults}
    observers = [_Observer(stage, match, side) for match in seen_by for side in holders(match)]
    for observer in observers:
        observer.seat({observer.side: observer.bot}, pool, seen_by[observer.match])
    stage.referee.play_out(observers)
    lines = {match: list(lines_of(match, seen)) for match, seen in seen_by.items()}
    forks: dict[LiveMatch, list[_Fork]] = {match: [] for match in seen_by}
    for observer in observers:
        _add_counts(found[observer.match], observer)
        forks[observer.match] += _forks(stage, observer, lines[observer.match])
    if plan.with_history:
        forks = {match: [_drawn(match, own)] for match, own in forks.items() if own}
        _give_history(stage, pool, [fork for (fork,) in forks.values()], seen_by, found)
    branches = [branch for own in forks.values() for fork in own for branch in fork.branches]
    stage.referee.play_out(branches)
    for match, own in forks.items():
        for fork in own:
            _add_fork(found[match], fork)
    if plan.with_history:
        return [Branched(own, Obstacles()) for own in found.values()]
    audits = by_match(matches, audit(stage, (line for own in lines.values() for line in own), branches))
    listening = pool.listening(range(len(stage.setup.bots)))
    for findings, own_audits in zip(found.values(), audits, strict=True):
        findings.asked[0] += sum(each.decisions for each in own_audits)
    return [
        Branched(findings, Obstacles(remembering=listening | remembering(own_audits)))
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


def _forks(stage: Stage, observer: _Observer, lines: Sequence[Line]) -> list[_Fork]:
    forks = []
    for deal, objections in groupby([] if observer.faults else observer.objections, lambda each: each.deal):
        firsts = [next(run) for _, run in groupby(objections, lambda each: each.kind)][:MOST_BRANCHES]
        openings = ([*lines[deal].choices[: each.move], each.choice] for each in firsts)
        forks.append(
            _Fork(firsts, [Branch(stage, lines[deal], observer.side, observer.bot, each) for each in openings])
        )
    return forks


def _drawn(match: LiveMatch, forks: Sequence[_Fork]) -> _Fork:
    """Draw one fork to stand for all of a match. A branch with its history needs processes of its own."""
    return Random(match.key).choice(forks)._replace(weight=len(forks))


def _give_history(
    stage: Stage,
    pool: BotPool,
    forks: Sequence[_Fork],
    seen_by: Mapping[LiveMatch, Counter[int]],
    found: Mapping[LiveMatch, Findings],
) -> None:
    """Have each branch played by processes that have followed its match up to where it parts."""
    followers: dict[Branch, _Follower] = {}
    for fork in forks:
        for objection, branch in zip(fork.objections, fork.branches, strict=True):
            match = branch.line.match
            followers[branch] = _Follower(stage, match, branch.line.fresh_label(), (objection.deal, objection.move))
            followers[branch].seat(holders(match) | {branch.side: branch.bot}, pool, seen_by[match])
    stage.referee.play_out(followers.values())
    for branch, follower in followers.items():
        branch.take_over(follower)
        branch.forfeit(*follower.faults)
        found[follower.match].faulty += [charge.bot for charge in follower.charges]


def _add_fork(found: Findings, fork: _Fork) -> None:
    """Add one side's branches of one deal. Each is set against the next, so their worths add up to the first's."""
    objections, branches, weight = fork
    first = branches[0]
    side = first.side
    scoring = first.game.scoring(first.state.rules)
    found.parted[side] += 1
    found.asked[side] += sum(branch.decisions for branch in branches)
    found.faulty += [charge.bot for branch in branches for charge in branch.charges]
    if not all(branch.complete for branch in branches):
        return
    leads = [scoring.leads(end)[side] for end in (*(branch.state for branch in branches), first.line.end)]
    for place, (objection, branch) in enumerate(zip(objections, branches, strict=True)):
        worth = (leads[place] - leads[place + 1]) * (-1 if first.bot else 1)
        rest = branch.deals[-1].choices[objection.move :]
        is_last = branch is branches[-1]
        found.differences.append(Difference(*objection[:4], rest, objection.note, worth, is_last, weight))
