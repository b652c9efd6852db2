"""A match in progress: one of many that a referee plays at once. It queues each request for its seat's process.

This runs for every decision of a tournament, so live_match.pxd gives its C types.
"""

from collections.abc import Callable, Collection, Mapping, Sequence
from typing import NamedTuple

from arena.core import protocol, records
from arena.games.dealer import Dealer, match_key
from arena.games.parts.json_buffer import JsonBuffer
from arena.games.rules import Game
from arena.referee.failures import Failure
from arena.referee.match import NO_BANK, Notice, ProtocolMatch
from arena.referee.pool import Slot
from arena.referee.process import BotProcess
from arena.referee.replies import Answers, clean_note, clean_stats, read_move
from arena.referee.setup import Setup

USUAL_REQUEST_BYTES = 800


class Seat:
    """A seat of a live match: its bot, and that bot's count of decisions and thinking time in seconds."""

    def __init__(self, number: int, bot: int, queue: list["PendingRequest"], time_ms: int, bank_ms: int = 0) -> None:
        self.number = number
        self.bot = bot
        self.queue = queue
        """The requests that wait for the seat's process, which has seats in other blocks too."""
        self.time_ms = time_ms
        self.has_bank = bank_ms > 0
        self.bank_ms = bank_ms
        """What is left of the seat's reserve of time for this match."""
        self.wants: Collection[str] = ()
        self.decisions = 0
        self.thinking = 0.0
        self.slowest = 0.0

    def draw_on_bank(self, seconds: float) -> None:
        """Take the part of a reply's time that was over the limit out of the bank."""
        self.bank_ms = max(self.bank_ms - max(round(1000 * seconds) - self.time_ms, 0), 0)


class PendingRequest:
    """A request that waits for its answer. It was made after `move` moves of this `deal`.

    Unless it is a notice, it asks for the move that is due. The match does not change meanwhile, so the request is
    serialised only when it is sent.
    """

    def __init__(self, match: "LiveMatch", seat: Seat, notice: Notice | None) -> None:
        self.match = match
        self.seat = seat
        self.notice = notice
        self.deal = match.state.deals - 1
        self.move = len(match.state.history)
        self._page: JsonBuffer | None = None

    def write(self, buffer: JsonBuffer, request_id: int) -> None:
        self._page = buffer
        self._start = buffer.size
        if self.notice is None:
            bank_ms = self.seat.bank_ms if self.seat.has_bank else NO_BANK
            self._first_move = self.match.write_act(buffer, request_id, self.seat.time_ms, bank_ms)
        else:
            self.notice.id = request_id
            buffer.add(protocol.encode(self.notice))
        self._end = buffer.size

    def choice_of(self, move: object, line: bytes) -> int | Failure:
        """Return the index in `legal` of a reply's move, or its failure.

        Nearly always it is spelt as it was offered.
        """
        if (
            type(move) is str
            and self._page is not None
            and (choice := self._page.index_in_list(move, self._first_move)) >= 0
        ):
            return choice
        return read_move(self.match.game, [each.text for each in self.match.state.legal], move, line)

    def text(self) -> str:
        """Return the request as it was last sent, or with id 0 if it never was."""
        if (buffer := self._page) is None:
            buffer = JsonBuffer()
            self.write(buffer, 0)
        return buffer.between(self._start, self._end).decode()


class ChargedFault(NamedTuple):
    """A fault with its evidence."""

    bot: int
    fault: records.Fault
    request: str
    failure: Failure


class LiveMatch(ProtocolMatch):
    def __init__(self, game: Game, setup: Setup, dealer: Dealer, seed: int, number: int, label: str = "") -> None:
        """Set up match `number`. An extra match that derives from it has a `label`, and so a key of its own."""
        ProtocolMatch.__init__(self, game, setup.rules, dealer, match_key(seed, f"{number}{label}"))
        self.number = number
        self.seats: list[Seat] = []
        self.slots: Sequence[Slot] = ()
        """The slot of each seat, in a match of the schedule."""
        self.charges: list[ChargedFault] = []
        self.seen_by: Mapping[int, int] = {}
        """For each bot, the number of its processes that are shown the cards of the match's block."""
        self.standings: tuple[Sequence[int], ...] = ()
        """The sides' scores after each deal."""

    def queue_next_request(self) -> None:
        """Play on until a bot must be asked, and queue that request."""
        if self.advance():
            self.ask(self.seats[self.state.turn])

    def ask(self, seat: Seat) -> None:
        """Queue the request for the move that is due."""
        seat.queue.append(PendingRequest(self, seat, None))

    def keep_stats(self, stats: dict[str, float] | None) -> None:
        """Keep the numbers that a bot gave with the move that is due."""
        if stats:
            self.deals[-1].stats[len(self.state.history)] = stats

    def charge_request(self, waiting: PendingRequest, failure: Failure) -> records.Fault:
        """Make the seat of this request forfeit, and play on if the match was waiting for it."""
        fault = self.charge(waiting.seat.number, failure, waiting.deal, waiting.move)
        self.charges.append(ChargedFault(waiting.seat.bot, fault, waiting.text(), failure))
        if self.state.turn == waiting.seat.number:
            self.queue_next_request()
        return fault

    def _deal_ended(self) -> None:
        self.deals[-1].moves = []  # Only `choices` is stored, and these would double a worker's memory.
        self.standings += (tuple(self.state.scores()),)
        for seat in self.seats:
            if seat.wants and seat.number not in self.forfeited:
                seat.queue += [PendingRequest(self, seat, notice) for notice in self.notices(seat.number, seat.wants)]


def request_lines(waiting: list[PendingRequest], first_id: int) -> bytes:
    """Serialise these requests as JSON Lines, with consecutive ids."""
    buffer = JsonBuffer(USUAL_REQUEST_BYTES * len(waiting))
    for entry in waiting:
        entry.write(buffer, first_id)
        buffer.put(ord("\n"))
        first_id += 1
    return buffer.between(0, buffer.size)


def play_replies(
    waiting: list[PendingRequest],
    answers: Answers,
    charge: Callable[[PendingRequest, Failure, BotProcess], object],
    process: BotProcess,
) -> None:
    """Play the move of each good reply that came from a process, and `charge` each bad one."""
    replies = answers.replies
    lines = answers.lines
    times = answers.seconds
    for place in range(len(replies)):
        entry = waiting[place]
        reply = replies[place]
        seconds = times[place]
        match = entry.match
        seat = entry.seat
        if seat.has_bank:
            seat.draw_on_bank(seconds)
        if entry.notice is not None or (match.forfeited and seat.number in match.forfeited):
            continue
        seat.decisions += 1
        seat.thinking += seconds
        seat.slowest = max(seat.slowest, seconds)
        choice = entry.choice_of(reply.move, lines[place])
        if isinstance(choice, int):
            if reply.stats is not None:
                match.keep_stats(clean_stats(reply.stats))
            match.play(choice, "" if reply.note is None else clean_note(reply.note))
            match.queue_next_request()
        else:
            charge(entry, choice, process)
