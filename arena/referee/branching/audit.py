"""A branch starts in the middle of a match, without what a bot would remember. An audit checks that this is harmless.

It asks a bot again for decisions that it has made, in another process and each as if from a match of its own.
"""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence

from arena.games.driver import Driver
from arena.referee.branching.lines import Branch, Line, SideDeal, Stage

DEALS_AN_AUDIT = 4
"""Besides the deals in which the bots part, one in this many is audited."""


class Audit(SideDeal):
    """An audit repeats a line, and asks these `sides` for their moves until one of them chooses another."""

    def __init__(self, stage: Stage, line: Line, sides: Collection[int]) -> None:
        super().__init__(stage, line, [seat.bot for seat in line.match.seats])
        self._asked = [side in sides for side in self.sides]
        self._first_key = self.key
        self.remembering: int | None = None
        """This bot has chosen differently from how it did in the match."""

    def queue_next_request(self) -> None:
        state = self.state
        script = self.line.choices
        while self.remembering is None and not self.faults and (move := len(state.history)) < len(script):
            if self._asked[state.turn] and self.needs_decision:
                self.set_key(self._first_key ^ move)
                self.ask(self._seat(state.turn))
                return
            Driver.play(self, script[move])

    def play(self, choice: int, note: str = "") -> None:
        if choice == self.line.choices[len(self.state.history)]:
            Driver.play(self, choice)
        else:
            self.remembering = self._bots[self.state.turn]


def audit(
    stage: Stage, lines: Iterable[Line], branches: Sequence[Branch] = (), one_in: int = DEALS_AN_AUDIT
) -> list[Audit]:
    """Audit each side's deal in which one of the branches parted, and all sides in one in so many of the lines.

    Where memory makes a bot play unlike its rival, the two part, so the very first such move is found. The sample finds
    memory that both share, or that makes a bot play just as its rival does.
    """
    sides: defaultdict[Line, set[int]] = defaultdict(set)
    for branch in branches:
        if branch.parted is not None:
            sides[branch.line].add(branch.side)
    audits = []
    for line in lines:
        if (line.match.key + line.standing.deals) % one_in == 0:
            sides[line] = set(line.match.sides)
        if sides[line]:
            audits.append(Audit(stage, line, sides[line]))
    stage.referee.play_out(audits)
    return audits


def remembering(audits: Iterable[Audit]) -> frozenset[int]:
    return frozenset(each.remembering for each in audits if each.remembering is not None)
