"""A live match is one of many that a referee plays at once. It queues each request for its seat's process.

This runs for every decision of a tournament, so live_match.pxd gives its C types.
"""

from collections.abc import Callable, Collection, Mapping, Sequence
from typing import Any, NamedTuple

from msgspec import Raw

from arena.core import protocol, records
from arena.core.protocol import Act
from arena.games.dealer import Dealer, match_key
from arena.games.rules import Game
from arena.referee.failures import Failure
from arena.referee.match import Notice, ProtocolMatch
from arena.referee.replies import Answers, clean_note, read_move
from arena.referee.setup import Setup


class Seat:
    """A seat of a live match has its bot, and that bot's decisions and thinking time in seconds."""

    def __init__(self, number: int, bot: int, queue: list["Waiting"]) -> None:
        self.number, self.bot, self.queue = number, bot, queue
        """The queue holds the requests that wait for the seat's process, which has seats in other blocks too."""
        self.wants: Collection[str] = ()
        self.decisions, self.thinking, self.slowest = 0, 0.0, 0.0


class Waiting:
    """A request waits for its answer. It was made after `move` moves of this `deal`."""

    def __init__(self, match: "LiveMatch", seat: Seat, request: Act[Any] | Notice, deal: int, move: int) -> None:
        self.match, self.seat, self.request, self.deal, self.move = match, seat, request, deal, move


class Charge(NamedTuple):
    """A charge is a fault with its evidence."""

    bot: int
    fault: records.Fault
    request: str
    failure: Failure


class LiveMatch(ProtocolMatch):
    def __init__(self, game: Game, setup: Setup, dealer: Dealer, seed: int, number: int, label: str = "") -> None:
        """A match that is played on the side of the one of this `number` has a `label`, and so a key of its own."""
        ProtocolMatch.__init__(self, game, setup.rules, dealer, match_key(seed, f"{number}{label}"))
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
            self.ask(self.seats[self.state.turn])

    def ask(self, seat: Seat) -> None:
        """Queue the request for the move that is due."""
        state = self.state
        act = self.act_with(Raw(state.view_json(seat.number)), self._time_ms)
        seat.queue.append(Waiting(self, seat, act, act.deal, len(state.history)))

    def charge_request(self, waiting: Waiting, failure: Failure) -> records.Fault:
        """Make the seat of this request forfeit, and play on if the match was waiting for it."""
        fault = self.charge(waiting.seat.number, failure, waiting.deal, waiting.move)
        self.charges.append(Charge(waiting.seat.bot, fault, protocol.encode(waiting.request).decode(), failure))
        if self.state.turn == waiting.seat.number:
            self.queue_next_request()
        return fault

    def _deal_ended(self) -> None:
        self.deals[-1].moves = []  # Only `choices` is stored, and these would double a worker's memory.
        self.standings += (tuple(self.state.scores()),)
        for seat in self.seats:
            if seat.wants and seat.number not in self.forfeited:
                place = self.state.deals - 1, len(self.state.history)
                seat.queue += [Waiting(self, seat, notice, *place) for notice in self.notices(seat.number, seat.wants)]


def requests_of(waiting: list[Waiting]) -> list[Act[Any] | Notice]:
    return [entry.request for entry in waiting]


def play_replies(waiting: list[Waiting], answers: Answers, charge: Callable[[Waiting, Failure], object]) -> None:
    """Play the move of each good reply, and `charge` each bad one."""
    replies, times = answers.replies, answers.seconds
    for place in range(len(replies)):
        entry, reply, seconds = waiting[place], replies[place], times[place]
        match, seat, request = entry.match, entry.seat, entry.request
        if type(request) is not Act or (match.forfeited and seat.number in match.forfeited):
            continue
        seat.decisions += 1
        seat.thinking += seconds
        seat.slowest = max(seat.slowest, seconds)
        legal, move = request.legal, reply.move
        choice = legal.index(move) if move in legal else read_move(match.game, legal, move, answers.lines[place])
        if isinstance(choice, int):
            match.play(choice, "" if reply.note is None else clean_note(reply.note))
            match.queue_next_request()
        else:
            charge(entry, choice)
