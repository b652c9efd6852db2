"""A live match is one of many that a referee plays at once. It queues each request for its seat's process."""

from collections.abc import Collection, Mapping, Sequence
from typing import Any, NamedTuple

import msgspec

from arena.core import protocol, records
from arena.games.dealer import Dealer, match_key
from arena.games.replayer import finish, replay_choices
from arena.games.rules import Game
from arena.referee.failures import Failure
from arena.referee.match import Notice, ProtocolMatch
from arena.referee.setup import Setup


class Seat(msgspec.Struct, gc=False):
    """A seat of a live match has its bot, and that bot's decisions and thinking time in seconds."""

    number: int
    bot: int
    queue: list["Waiting"]
    """The queue holds the requests that wait for the seat's process, which has seats in other blocks too."""
    wants: Collection[str] = ()
    decisions: int = 0
    thinking: float = 0.0
    slowest: float = 0.0


class Waiting(msgspec.Struct, gc=False):
    """A request waits for its answer. It was made after `move` moves of this `deal`."""

    match: "LiveMatch"
    seat: Seat
    request: protocol.Act[Any] | Notice
    deal: int
    move: int


class Charge(NamedTuple):
    """A charge is a fault with its evidence."""

    bot: int
    fault: records.Fault
    request: str
    failure: Failure


class LiveMatch(ProtocolMatch):
    def __init__(self, game: Game, setup: Setup, dealer: Dealer, seed: int, number: int, label: str = "") -> None:
        """A match that is played on the side of the one of this `number` has a `label`, and so a key of its own."""
        super().__init__(game, setup.rules, dealer, match_key(seed, f"{number}{label}"))
        self.number = number
        self.seats: list[Seat] = []
        self.charges: list[Charge] = []
        self.seen_by: Mapping[int, int] = {}
        """Each bot's first so many processes are shown the cards of the match's block."""
        self.standings: tuple[Sequence[int], ...] = ()
        """The sides' scores are kept after each deal."""
        self._time_ms = setup.limits.time_ms

    def queue_next_request(self) -> None:
        """Play on until a bot must be asked, and queue that request."""
        if self.advance():
            act = self.act(self._time_ms)  # This is `ask` written out, as it runs for every decision of a tournament.
            seat = self.seats[act.seat]
            seat.queue.append(Waiting(self, seat, act, act.deal, len(self.state.history)))

    def ask(self, seat: Seat) -> None:
        """Queue the request for the move that is due."""
        act = self.act(self._time_ms)
        seat.queue.append(Waiting(self, seat, act, act.deal, len(self.state.history)))

    def charge_request(self, waiting: Waiting, failure: Failure) -> records.Fault:
        """Make the seat of this request forfeit, and play on if the match was waiting for it."""
        fault = self.charge(waiting.seat.number, failure, waiting.deal, waiting.move)
        self.charges.append(Charge(waiting.seat.bot, fault, self._as_sent(waiting), failure))
        if self.state.turn == waiting.seat.number:
            self.queue_next_request()
        return fault

    def _deal_ended(self) -> None:
        self.deals[-1].moves = []  # Only `choices` is stored, and these would double a worker's memory.
        self.standings += (tuple(self.state.scores()),)
        for seat in self.seats:
            if seat.wants and seat.number not in self.forfeited:
                place = self.state.deals - 1, len(self.state.history)
                seat.queue.extend(
                    Waiting(self, seat, notice, *place) for notice in self.notices(seat.number, seat.wants)
                )

    def _as_sent(self, waiting: Waiting) -> str:
        request = waiting.request
        if isinstance(request, protocol.Act):
            # Its view shares lists with the state, which may have moved on since.
            then = ProtocolMatch(self.game, self.state.rules, self.dealer, self.key)
            moves = sum(len(deal.choices) for deal in self.deals[: waiting.deal]) + waiting.move
            finish(replay_choices(then, self.choices()[:moves]))
            then.advance()
            request = msgspec.structs.replace(request, view=then.state.view(request.seat))
        return protocol.encode(request).decode()
