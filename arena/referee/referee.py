"""The referee, which plays many matches at once on a pool of processes, and decides whom each fault is charged to.

One process thinks at a time, with all that waits for it. So a worker needs one core, and the cost
of a switch between processes is shared by many decisions. referee.pxd gives the C types.
"""

import logging
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence

from arena.games.dealer import Dealer
from arena.games.registry import find_game
from arena.referee.batching import BatchOverrun
from arena.referee.conduct import FaultCount, FaultLedger
from arena.referee.failures import Failure
from arena.referee.isolation import Isolation
from arena.referee.live_match import LiveMatch, PendingRequest, Seat, play_replies, request_lines
from arena.referee.pool import BotPool, Slot
from arena.referee.process import BotProcess
from arena.referee.replies import Answers
from arena.referee.setup import Seating, Setup

_log = logging.getLogger(__name__)


class _Exchange:
    """A batch of requests sent to one slot, with what came back. It has no process if none could be started."""

    def __init__(self, slot: Slot, waiting: list[PendingRequest], answers: Answers, process: BotProcess | None) -> None:
        self.slot = slot
        self.waiting = waiting
        self.answers = answers
        self.process = process


class Referee:
    """A referee for a few blocks, which it plays once.

    `discipline` covers the run before them; without it nobody is disqualified. A bot `on_trial` is not asked again
    after its first fault, and its matches stay unfinished. After a BatchOverrun, the referee is of no use.
    """

    def __init__(
        self, setup: Setup, pool: BotPool, seed: int, discipline: FaultLedger | None, on_trial: Collection[int] = ()
    ) -> None:
        self._setup = setup
        self._in_flight = setup.limits.in_flight
        self._pool = pool
        self._live = pool.live
        self._seed = seed
        self._discipline = discipline
        self._on_trial = on_trial
        self._game = find_game(setup.game)
        self._matches: list[LiveMatch] = []
        self._queues: dict[Slot, list[PendingRequest]] = {}
        self._owners: dict[Slot, Slot] = {}
        self._seatings: dict[tuple[Slot, ...], list[LiveMatch]] = {}
        """The matches of each seating, in all the blocks. They share their slots."""
        self._tables_by_seating: dict[int, list[tuple[Slot, ...]]] = {}
        """The keys of `_seatings`, by the position that their matches have in a block."""
        self._last_answered: dict[Slot, PendingRequest] = {}
        self._faults: Counter[int] = Counter()
        self._cancelled: set[LiveMatch] = set()
        self.disqualified: frozenset[int] = frozenset()

    def seat(
        self,
        blocks: Mapping[int, Sequence[Seating]],
        deck_seed: int | None = None,
        type_of: Callable[[Seating], type[LiveMatch]] | None = None,
    ) -> None:
        """Set up the matches of these blocks. Their cards follow from the referee's seed, or from a `deck_seed`."""
        seed = self._seed if deck_seed is None else deck_seed
        for block, seatings in blocks.items():
            self._seat_block(Dealer(self._game.pack, seed, block), seatings, type_of)

    def start_processes(self) -> None:
        # A process that fails here is tried again when it is first needed, and charged then.
        self._pool.start(self._queues)

    def play(self) -> list[LiveMatch]:
        """Return the finished matches: all of them, unless a bot is disqualified on the way."""
        self._begin(self._matches)
        # Every slot is served once first, so that an early fault is weighed against every match that has begun.
        self._serve_round(self._queues)
        # A few processes that take turns stay in the processor's cache, so each seating is finished before the next.
        for slots in self._seatings:
            self._serve_to_the_end(slots)
        return self.finished()

    def play_isolated(self, isolation: Isolation) -> list[LiveMatch]:
        """Play as `play` does, but give each seating processes that live no longer than it.

        Blocks have different cards, so one process plays the same seating in all of them, at whatever table.
        """
        for tables in self._tables_by_seating.values():
            due = [slots for slots in tables if not self._cancelled.issuperset(self._seatings[slots])]
            if due:
                with isolation.seating(list(dict.fromkeys(slot for slots in due for slot in slots))):
                    for slots in due:
                        self._begin([match for match in self._seatings[slots] if match not in self._cancelled])
                        self._serve_to_the_end(slots, isolation.pause)
        return self.finished()

    def seat_for(self, number: int, slot: Slot) -> Seat:
        """Return a seat for a match that is given to `play_out`."""
        if slot not in self._queues:
            self._queues[slot] = []
            self._owners[slot] = self._pool.owner(slot)
        queue = self._queues[slot]
        return Seat(number, slot.bot, queue, self._setup.time_ms_of(slot.bot), self._setup.bank_ms_of(slot.bot))

    def play_out(self, matches: Iterable[LiveMatch]) -> None:
        """Play matches that seat themselves, also while they are being played, until none waits for a bot."""
        for match in matches:
            match.queue_next_request()
        while any(self._queues.values()):
            self._serve_round(list(self._queues))

    def finished(self) -> list[LiveMatch]:
        """Return the matches that were seated, less those that a disqualification has cancelled."""
        return [match for match in self._matches if match not in self._cancelled]

    def conduct(self, bot: int) -> FaultCount:
        """Return a bot's numbers of faults and of matches in these blocks."""
        took_part = (
            any(seat.bot == bot and (seat.decisions or seat.number in match.forfeited) for seat in match.seats)
            for match in self._matches
        )
        return FaultCount(self._faults[bot], sum(took_part))

    def _seat_block(
        self, dealer: Dealer, seatings: Sequence[Seating], type_of: Callable[[Seating], type[LiveMatch]] | None
    ) -> None:
        seats_taken: Counter[int] = Counter()
        # Bundled bots do not mind in what order they are asked. Alone at a table, they get larger batches in one queue.
        kinds = {self._setup.bots[bot].kind for seating in seatings for bot in seating.bots}
        is_pooled = type_of is None and kinds == {"bundled"}
        for position, seating in enumerate(seatings):
            match_type = type_of(seating) if type_of else LiveMatch
            match = match_type(self._game, self._setup, dealer, self._seed, seating.match)
            slots = []
            for seat, bot in enumerate(match.by_seat(seating.bots)):
                slot = Slot(bot, 0 if is_pooled else seats_taken[bot])
                seats_taken[bot] += 1
                slots.append(slot)
                match.seats.append(self.seat_for(seat, slot))
            match.seen_by = seats_taken  # All the block's matches share this counter, so they see its final values.
            match.slots = tuple(slots)
            if match.slots not in self._seatings:
                self._tables_by_seating.setdefault(position, []).append(match.slots)
            self._seatings.setdefault(match.slots, []).append(match)
            self._matches.append(match)

    def _begin(self, matches: Iterable[LiveMatch]) -> None:
        for match in matches:
            for seat in match.seats:
                seat.wants = self._pool.wants.get(seat.bot, ())
            match.queue_next_request()

    def _serve_to_the_end(self, slots: Sequence[Slot], pause: Callable[[bool], None] | None = None) -> None:
        queues = [self._queues[slot] for slot in slots]
        while any(queues):
            self._serve_round(slots)
            if pause is not None:
                pause(False)

    def _serve_round(self, slots: Iterable[Slot]) -> None:
        in_flight = self._in_flight
        for slot in slots:
            if queue := self._queues[slot]:
                waiting = queue[:in_flight]
                del queue[:in_flight]
                self._serve(slot, waiting)

    def _serve(self, slot: Slot, waiting: list[PendingRequest]) -> None:
        """Send the requests in as many batches as the bot's speed calls for.

        Their order never depends on that speed.
        """
        while waiting:
            size = self._pool.batching.size(slot.bot) if len(waiting) > 1 else 1
            batch = waiting[:size]
            waiting = waiting[size:]
            if self._faults:
                batch = list(filter(self._still_needed, batch))
            if batch and (again := self._serve_batch(slot, batch)):
                waiting[:0] = again

    def _serve_batch(self, slot: Slot, waiting: list[PendingRequest]) -> list[PendingRequest]:
        """Send one batch and play its replies. Return the requests that must be sent again."""
        exchange = self._exchange(slot, waiting)
        self._accept(exchange)
        if (failure := exchange.answers.failure) is None:
            return []
        unanswered = waiting[len(exchange.answers.replies) :]
        if len(unanswered) > 1 and exchange.process and failure.kind != "protocol":
            self._find_failing_request(slot, unanswered, failure)
        elif unanswered:
            self._charge(unanswered[0], failure)
            return unanswered[1:]
        return []

    def _still_needed(self, entry: PendingRequest) -> bool:
        if entry.seat.bot in self._on_trial and entry.seat.bot in self._faults:
            return False
        return entry.seat.number not in entry.match.forfeited and entry.match not in self._cancelled

    def _exchange(self, slot: Slot, waiting: list[PendingRequest]) -> _Exchange:
        process = self._live.get(self._owners[slot])
        if process is None:
            started = self._pool.process(slot)
            if isinstance(started, Failure):
                return _Exchange(slot, waiting, Answers(failure=started), None)
            process = started
        count = len(waiting)
        first = waiting[0]
        seat = first.seat
        bank_ms = max([entry.seat.bank_ms for entry in waiting]) if seat.has_bank else 0
        try:
            lines = request_lines(waiting, process.next_id)
            answers = process.exchange_lines(lines, count, seat.time_ms, bank_ms, count > 1)
        except BatchOverrun:
            _log.info("%s took more than one clock for %d requests", self._setup.bots[slot.bot].name, count)
            self._pool.batching.stop(slot.bot)
            self._pool.discard(slot)
            raise
        if answers.failure:
            self._pool.discard(slot)
        elif self._in_flight > 1:
            self._pool.batching.learn(slot.bot, count, answers.wall_seconds)
        return _Exchange(slot, waiting, answers, process)

    def _find_failing_request(self, slot: Slot, unanswered: list[PendingRequest], failure: Failure) -> None:
        """Send the requests again one at a time. The oldest is charged only if none fails by itself."""
        oldest = unanswered[0]
        withheld = []
        failed_again = False
        for entry in filter(self._still_needed, unanswered):
            exchange = self._exchange(slot, [entry])
            if exchange.answers.failure:
                failed_again = True
                self._charge(entry, exchange.answers.failure)
            elif entry.seat is oldest.seat:
                withheld.append(exchange)
            else:
                self._accept(exchange)
        if not failed_again:
            self._charge(oldest, failure)
        for exchange in withheld:
            self._accept(exchange)

    def _accept(self, exchange: _Exchange) -> None:
        """Play the move of each good reply, and charge each bad one."""
        slot = exchange.slot
        waiting = exchange.waiting
        answers = exchange.answers
        process = exchange.process
        if process is None or not answers.replies:
            return
        repeats = answers.repeats
        for repeat in repeats:
            if repeat.place < 0 and slot in self._last_answered:
                self._charge_reply(self._last_answered[slot], repeat.failure, process)
        play_replies(waiting, answers, self._charge_reply, process)
        for repeat in repeats:
            if repeat.place >= 0:
                self._charge_reply(waiting[repeat.place], repeat.failure, process)
        self._last_answered[slot] = waiting[len(answers.replies) - 1]

    def _charge_reply(self, entry: PendingRequest, failure: Failure, process: BotProcess) -> None:
        self._charge(entry, failure._replace(stderr=process.stderr_tail()))

    def _charge(self, entry: PendingRequest, failure: Failure) -> None:
        if not self._still_needed(entry):
            return
        bot = entry.seat.bot
        fault = entry.match.charge_request(entry, failure)
        self._faults[bot] += 1
        name = self._setup.bots[bot].name
        _log.warning("%s forfeits match %d: %s, %s", name, entry.match.number, fault.kind, fault.detail)
        if self._discipline is None or not self.disqualified.isdisjoint(entry.match.seen_by):
            return
        if out := self._discipline.after({bot: self.conduct(bot)}).disqualified - self.disqualified:
            # Waiting for the bot in the other matches of its blocks could take long, and none of them would count.
            self.disqualified |= out
            doomed = [match for match in self._matches if not out.isdisjoint(match.seen_by)]
            self._cancelled.update([match for match in doomed if not (match.faults or match.state.over)])
