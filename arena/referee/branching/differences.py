"""Two bots are asked for every move of a match, and the deal is played out from where they differ."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import groupby
from typing import Any, NamedTuple

from arena.games.parts.judging import Judging
from arena.referee.branching.findings import Difference, Findings, KindCount
from arena.referee.branching.gains import holders
from arena.referee.branching.lines import Branch, Line, Stage, lines_of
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


class _Observer(LiveMatch):
    """An observer asks the other bot for each move of one side through a whole match, and plays none of its answers."""

    def __init__(self, stage: Stage, match: LiveMatch, side: int, judging: Judging[Any, Any]) -> None:
        super().__init__(match.game, stage.setup, match.dealer, stage.seed, match.number, f"/observer {side}")
        self.match, self.side, self.bot, self._judging = match, side, 1 - holders(match)[side], judging
        self.kinds: defaultdict[str, KindCount] = defaultdict(KindCount)
        self.objections: list[_Objection] = []

    def queue_next_request(self) -> None:
        while not self.faults and self.advance():
            if self.sides[self.state.turn] == self.side:
                self.ask(self.seats[self.state.turn])
                return
            super().play(self._played())

    def play(self, choice: int, note: str = "") -> None:
        state, played = self.state, self._played()
        if len(state.legal) > 1:
            second = state.legal[choice if self.bot else played]
            kind = self._judging.kind_of(state.view(state.turn), second, second)
            self.kinds[kind].decisions += 1
            if choice != played:
                self.kinds[kind].different += 1
                self.objections.append(_Objection(state.deals - 1, len(state.history), state.turn, kind, choice, note))
        super().play(played)

    def _played(self) -> int:
        return self.match.deals[self.state.deals - 1].choices[len(self.state.history)]


def find_differences(stage: Stage, pool: BotPool, matches: Sequence[LiveMatch]) -> list[Findings]:
    """Return the findings of matches between bots 0 and 1. A match with a fault has none."""
    found = {match: Findings.none(len(holders(match))) for match in matches}
    observers, lines = list[_Observer](), dict[LiveMatch, list[Line]]()
    for match in (match for match in matches if not match.faults):
        seen_by = Counter(match.seen_by)
        observers += [_seated(stage, pool, match, side, seen_by) for side in holders(match)]
        lines[match] = list(lines_of(match, seen_by))
    stage.referee.play_out(observers)
    forks = []
    for observer in observers:
        own = found[observer.match]
        own.asked[observer.side] += sum(seat.decisions for seat in observer.seats)
        own.faulty += [charge.bot for charge in observer.charges]
        if observer.faults:
            continue
        own.tried[observer.side] = len(observer.deals)
        for kind, count in observer.kinds.items():
            total = own.kinds.setdefault(kind, KindCount())
            total.decisions, total.different = total.decisions + count.decisions, total.different + count.different
        for deal, objections in groupby(observer.objections, lambda each: each.deal):
            line = lines[observer.match][deal]
            firsts = [next(run) for _, run in groupby(objections, lambda each: each.kind)][:MOST_BRANCHES]
            openings = ([*line.choices[: each.move], each.choice] for each in firsts)
            forks.append((firsts, [Branch(stage, line, observer.side, observer.bot, each) for each in openings]))
    stage.referee.play_out(branch for _, branches in forks for branch in branches)
    for firsts, branches in forks:
        _add_fork(found[branches[0].line.match], firsts, branches)
    return list(found.values())


def _seated(stage: Stage, pool: BotPool, match: LiveMatch, side: int, seen_by: Counter[int]) -> _Observer:
    observer = _Observer(stage, match, side, match.game.judging(stage.setup.rules))
    for number, seats_side in enumerate(match.sides):
        seat = Seat(number, observer.bot, [])  # The other sides are never asked.
        if seats_side == side:
            seat = stage.referee.seat_for(number, Slot(observer.bot, seen_by[observer.bot]))
            seat.wants = pool.wants.get(observer.bot, ())
            seen_by[observer.bot] += 1
        observer.seats.append(seat)
    return observer


def _add_fork(found: Findings, objections: Sequence[_Objection], branches: Sequence[Branch]) -> None:
    """Add one side's branches of one deal. Each is set against the next, so their worths add up to the first's."""
    first = branches[0]
    side, scoring = first.side, first.game.scoring(first.state.rules)
    found.parted[side] += 1
    found.asked[side] += sum(branch.decisions for branch in branches)
    found.faulty += [charge.bot for branch in branches for charge in branch.charges]
    if not all(branch.complete for branch in branches):
        return
    leads = [scoring.leads(end)[side] for end in (*(branch.state for branch in branches), first.line.end)]
    for place, (objection, branch) in enumerate(zip(objections, branches, strict=True)):
        worth = (leads[place] - leads[place + 1]) * (-1 if first.bot else 1)
        rest = branch.deals[-1].choices[objection.move :]
        found.differences.append(Difference(*objection[:4], rest, objection.note, worth, branch is branches[-1]))
