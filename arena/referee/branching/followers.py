"""Followers, which take bots through a match that has been played, so that they see what they would have seen in it."""

from collections import Counter
from collections.abc import Mapping

from arena.referee.branching.lines import BranchContext
from arena.referee.live_match import LiveMatch, Seat
from arena.referee.pool import BotPool, Slot


def fresh_slots(match: LiveMatch, bots: Mapping[int, int], seen_by: Counter[int]) -> dict[int, Slot]:
    """Return by seat a slot for the bot of each of these sides, whose process has not seen the match's cards."""
    slots = {}
    for seat, side in enumerate(match.sides):
        if (bot := bots.get(side)) is not None:
            slots[seat] = Slot(bot, seen_by[bot])
            seen_by[bot] += 1
    return slots


class Follower(LiveMatch):
    """A replay of a match that asks bots for its moves, up to a `last` deal and move, and ignores their answers."""

    def __init__(
        self, context: BranchContext, match: LiveMatch, label: str, last: tuple[int, int] | None = None
    ) -> None:
        super().__init__(match.game, context.setup, match.dealer, context.seed, match.number, label)
        self.match = match
        self._referee = context.referee
        self._last = last

    def seat(self, slots: Mapping[int, Slot], pool: BotPool) -> None:
        """Give these seats their processes. The others are never asked."""
        self._asked = slots
        for number in range(len(self.sides)):
            seat = Seat(number, 0, [], 0)
            if number in slots:
                seat = self._referee.seat_for(number, slots[number])
                seat.wants = pool.wants.get(seat.bot, ())
            self.seats.append(seat)

    def queue_next_request(self) -> None:
        while not self.faults and self.advance():
            if self._last and (self.state.deals - 1, len(self.state.history)) > self._last:
                return
            if self.state.turn in self._asked:
                self.ask(self.seats[self.state.turn])
                return
            super().play(self.played())

    def play(self, choice: int, note: str = "") -> None:
        super().play(self.played())

    def played(self) -> int:
        """Return the choice that the original match made at this point."""
        return self.match.deals[self.state.deals - 1].choices[len(self.state.history)]

    def _deal_ended(self) -> None:
        """Send no notice of the deal that a branch is to play in another way."""
        if not self._last or self.state.deals - 1 < self._last[0]:
            super()._deal_ended()
