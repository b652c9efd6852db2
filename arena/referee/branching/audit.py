"""Audits, which detect bots whose moves depend on what they remember.

A branch starts in the middle of a match, without that memory. To check that this is harmless, an audit asks a bot again
for decisions that it has made, in another process and each as if from a match of its own.
"""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence

from arena.games.driver import Driver
from arena.referee.branching.lines import Branch, BranchContext, ExtraDeal, Line

DEALS_PER_AUDIT = 4
"""One deal in this number is audited, besides all those in which the bots diverge."""


class Audit(ExtraDeal):
    """A replay of a line that asks these `sides` for their moves, until one of them chooses another."""

    def __init__(self, context: BranchContext, line: Line, sides: Collection[int]) -> None:
        super().__init__(context, line, [seat.bot for seat in line.match.seats])
        self._asked = [side in sides for side in self.sides]
        self._first_key = self.key
        self.stateful_bot: int | None = None
        """The bot that chose differently from how it did in the match, if any."""

    def queue_next_request(self) -> None:
        state = self.state
        script = self.line.choices
        while self.stateful_bot is None and not self.faults and (move := len(state.history)) < len(script):
            if self._asked[state.turn] and self.needs_decision:
                self.set_key(self._first_key ^ move)
                self.ask(self._seat(state.turn))
                return
            Driver.play(self, script[move])

    def play(self, choice: int, note: str = "") -> None:
        if choice == self.line.choices[len(self.state.history)]:
            Driver.play(self, choice)
        else:
            self.stateful_bot = self._bots[self.state.turn]


def audit(
    context: BranchContext, lines: Iterable[Line], branches: Sequence[Branch] = (), one_in: int = DEALS_PER_AUDIT
) -> list[Audit]:
    """Audit each side's deal in which a branch diverged, and all sides in a sample of one in `one_in` lines.

    Where memory makes a bot play unlike its rival, the two diverge, so the very first such move is found. The sample
    finds memory that both share, or that makes a bot play just as its rival does.
    """
    sides: defaultdict[Line, set[int]] = defaultdict(set)
    for branch in branches:
        if branch.diverged_at is not None:
            sides[branch.line].add(branch.side)
    audits = []
    for line in lines:
        if (line.match.key + line.start.deals) % one_in == 0:
            sides[line] = set(line.match.sides)
        if sides[line]:
            audits.append(Audit(context, line, sides[line]))
    context.referee.play_out(audits)
    return audits


def stateful_bots(audits: Iterable[Audit]) -> frozenset[int]:
    return frozenset(each.stateful_bot for each in audits if each.stateful_bot is not None)
