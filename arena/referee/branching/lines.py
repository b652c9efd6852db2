"""Lines and branches.

A line is one deal as it was played. A branch puts another bot in one side's place on the same cards.
"""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple, TypeVar

from arena.games.dealer import Dealer
from arena.games.driver import Driver
from arena.games.registry import find_game
from arena.games.replayer import finish, replay_choices
from arena.games.state import State
from arena.referee.live_match import LiveMatch, Seat
from arena.referee.pool import Slot
from arena.referee.referee import Referee
from arena.referee.setup import Setup


class BranchContext(NamedTuple):
    """What is needed to play lines and branches."""

    setup: Setup
    seed: int
    referee: Referee


class Line:
    """One deal as it was played: the state at its `start`, its `choices` so far, and the state in which they `end`."""

    def __init__(self, match: LiveMatch, dealer: Dealer, start: State, seen_by: Mapping[int, int]) -> None:
        self.match = match
        self.dealer = dealer
        self.start = start
        self.choices: Sequence[int] = ()
        self.end = start
        self._seen_by = Counter(seen_by)
        self._matches = 0

    def fresh_slot(self, bot: int) -> Slot:
        """Return a slot for a process of this bot that has not seen these cards, and count it as having seen them."""
        self._seen_by[bot] += 1
        return Slot(bot, self._seen_by[bot] - 1)

    def fresh_label(self) -> str:
        """Return a new label, from which an extra deal on this line gets a match key of its own."""
        self._matches += 1
        return f"/{self.dealer.name}/{self.start.deals}/{self._matches}"


def lines_of(match: LiveMatch, seen_by: Mapping[int, int] | None = None) -> Iterator[Line]:
    """Yield each deal of a finished match."""
    again = Driver(match.game, match.state.rules, match.dealer.deck)
    for deal in match.deals:
        line = Line(match, match.dealer, again.state.copy(), seen_by or match.seen_by)
        finish(replay_choices(again, deal.choices))
        line.choices = deal.choices
        line.end = again.state.copy()
        yield line


class ExtraDeal(LiveMatch):
    """A deal played outside its match: a line's cards from its start, under a new match key. A fault abandons it."""

    def __init__(self, context: BranchContext, line: Line, bots: Sequence[int]) -> None:
        game = find_game(context.setup.game)
        super().__init__(game, context.setup, line.dealer, context.seed, line.match.number, line.fresh_label())
        self.line = line
        self.state = line.start.copy()
        self._bots = bots
        self._referee = context.referee
        self._seated: dict[int, Seat] = {}
        self.next_deal()

    @property
    def complete(self) -> bool:
        return self.between_deals and not self.faults

    @property
    def decisions(self) -> int:
        return sum(seat.decisions for seat in self.seats)

    def queue_next_request(self) -> None:
        while not self.between_deals and not self.faults and not self._pauses():
            if self.needs_decision:
                self.ask(self._seat(self.state.turn))
                return
            self.play_unasked()

    def take_over(self, match: LiveMatch) -> None:
        """Continue with another match's key and processes, so that the bots remember what they saw there."""
        self.set_key(match.key)
        self.seats = match.seats
        self._seated = dict(enumerate(match.seats))

    def _pauses(self) -> bool:
        return False

    def _seat(self, number: int) -> Seat:
        """Return a seat, which gets its process only when it is first asked. Few branches need the other seats."""
        if number not in self._seated:
            self._seated[number] = self._referee.seat_for(number, self.line.fresh_slot(self._bots[number]))
            self.seats.append(self._seated[number])
        return self._seated[number]

    def _deal_ended(self) -> None:
        """Send no notices, because these processes never hear of the rest of the match."""


ExtraDealT = TypeVar("ExtraDealT", bound=ExtraDeal)


def by_match(matches: Sequence[LiveMatch], deals: Iterable[ExtraDealT]) -> list[list[ExtraDealT]]:
    """Return for each match the extra deals that were played from its lines."""
    grouped: dict[LiveMatch, list[ExtraDealT]] = {match: [] for match in matches}
    for deal in deals:
        grouped[deal.line.match].append(deal)
    return list(grouped.values())


class Scout(ExtraDeal):
    """A deal in which a match's own bots play other cards from one of its standings. It pauses after `last_phase`."""

    def __init__(self, context: BranchContext, line: Line, last_phase: int) -> None:
        super().__init__(context, line, [seat.bot for seat in line.match.seats])
        self.last_phase = last_phase
        line.choices = self.deals[-1].choices
        line.end = self.state

    def _pauses(self) -> bool:
        return self.state.phase() > self.last_phase


class Branch(ExtraDeal):
    """A deal that asks `bot` for one side's moves, and repeats the line's moves for as long as it agrees with them.

    Once it has diverged, every seat is asked. A branch that is given an `opening` diverges at the last move of that.
    """

    def __init__(self, context: BranchContext, line: Line, side: int, bot: int, opening: Sequence[int] = ()) -> None:
        match = line.match
        super().__init__(context, line, [bot if match.sides[each.number] == side else each.bot for each in match.seats])
        self.side = side
        self.bot = bot
        self.diverged_at: int | None = None
        """The index of the first move that differs from the line's."""
        self.diverged_phase = 0
        """The phase of that move."""
        self._script = tuple(line.choices)
        for choice in opening:
            self.play(choice)

    def play(self, choice: int, note: str = "") -> None:
        if self.diverged_at is None:
            move = len(self.state.history)
            if choice != self._script[move]:
                self.diverged_at = move
                self.diverged_phase = self.state.phase()
        super().play(choice, note)

    def queue_next_request(self) -> None:
        state = self.state
        while self.diverged_at is None and not self.faults:
            if (move := len(state.history)) == len(self._script):
                return
            if len(state.legal) > 1 and self.sides[state.turn] == self.side:
                self.ask(self._seat(state.turn))
                return
            Driver.play(self, self._script[move])
        super().queue_next_request()
