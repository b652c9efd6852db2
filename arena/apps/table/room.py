"""A room: one match with its seats. It carries out people's requests, and plays the computers' moves when due."""

import asyncio
import time
from contextlib import suppress
from pathlib import Path

from msgspec.structs import replace

from arena.apps.play import saved
from arena.apps.play.match import InteractiveMatch
from arena.apps.table import waiting
from arena.apps.table.advice import Advice
from arena.apps.table.options import ServerOptions
from arena.apps.table.saved_room import SavedRoom, computers, new_seed
from arena.apps.table.seats import Person, Seats
from arena.apps.table.workers import WorkerPool
from arena.apps.webserver.errors import RequestError
from arena.apps.webserver.review_queue import ReviewQueue
from arena.referee.replies import ChosenMove


class Room:
    def __init__(
        self,
        key: str,
        stored: SavedRoom,
        path: Path,
        options: ServerOptions,
        workers: WorkerPool,
        review_queue: ReviewQueue,
    ) -> None:
        self.key = key
        self.stored = stored
        self.path = path
        self._options = options
        self._workers = workers
        self.match = InteractiveMatch(stored.match, str(path))
        self.offer = options.offers[self.match.game.name]
        self.seats = Seats(stored, computers(self.offer, stored.bot))
        self.advice = Advice(self.offer, workers, review_queue, self._notify, options.tell)
        self.closed = False
        self._moved_at = time.monotonic()
        self._changed = asyncio.Event()
        self._save_failed = False
        self._task = asyncio.create_task(self._run())

    @property
    def gives_hints(self) -> bool:
        return self.stored.hints or (self.stored.started and len(list(self.seats)) == 1)

    def next_countdown(self) -> waiting.Countdown | None:
        earliest_move = self._moved_at + self._options.pace_ms / 1000
        return (
            waiting.next_countdown(self.match, self.seats, earliest_move, self._options.grace_s)
            if self.stored.started
            else None
        )

    def may_hurry_at(self, asker: Person) -> float | None:
        """Return from when this person may ask to go on without another, or None if nobody keeps them waiting."""
        since = waiting.awaited_people(self.match, self.seats, asker, self._moved_at).values()
        return max(since) + self._options.grace_s / 2 if since and self.stored.started else None

    def join(self, token: str, name: str, seat: int | None = None) -> None:
        """Seat a person, unless the token holds a seat already. The last free seat starts the match."""
        if self.seats.find(token):
            return
        self._require_unstarted()
        self.seats.take(token, name, seat)
        if all(self.seats.holders):
            self.stored.started = True
            self._moved_at = time.monotonic()
        self._touch_and_save()

    def change_seat(self, person: Person, seat: int) -> None:
        self._require_unstarted()
        self.seats.change(person, seat)
        self._touch_and_save()

    def leave(self, person: Person) -> None:
        self._require_unstarted()
        self.seats.leave(person)
        for connection in person.connections:
            connection.set()
        self._touch_and_save()

    def allow_hints(self, person: Person, allowed: bool) -> None:
        if person is not self.seats.host:
            raise RequestError("not_host")
        self.stored.hints = allowed
        self._touch_and_save()

    def start(self) -> None:
        """Start the match. The computers keep the seats that are still empty."""
        self._require_unstarted()
        self.stored.started = True
        self._moved_at = time.monotonic()
        self._touch_and_save()

    def move(self, person: Person, turn: int, move: str) -> None:
        self._require_turn(person, turn)
        if (choice := self.match.find(move)) is None:
            raise RequestError("illegal")
        self.match.play(choice)
        self._moved_at = time.monotonic()
        person.mark_present()
        self._touch_and_save()

    def ask_for_hint(self, person: Person, turn: int, translated: bool) -> None:
        self._require_turn(person, turn)
        if not self.gives_hints:
            raise RequestError("no_hints")
        self.advice.start_hint(self.match, translated)
        self.mark_present(person)

    def ask_for_review(self, person: Person, translated: bool) -> None:
        if not self.match.state.over:
            raise RequestError("not_over", status=409)
        self.advice.start_review(self.match, self.seats.seat_of(person), translated)
        self.mark_present(person)

    def ask_to_go_on(self, person: Person, turn: int) -> None:
        """Note that a person is ready for the next deal, or at the end for a rematch."""
        if turn != self.match.moves or not self.match.between_deals:
            raise RequestError("not_your_turn")
        person.ready_at = person.ready_at or time.monotonic()
        self.mark_present(person)

    def hurry(self, asker: Person) -> None:
        """Start the countdown for those who keep the asker waiting."""
        if (allowed_at := self.may_hurry_at(asker)) is None or allowed_at > time.monotonic():
            raise RequestError("too_soon")
        for person in waiting.awaited_people(self.match, self.seats, asker, self._moved_at):
            person.hurried_at = time.monotonic()
        self._notify()

    def mark_present(self, person: Person) -> None:
        """Note that a person is at the table, which ends a countdown or a stand-in."""
        person.mark_present()
        self.stored.touched = time.time()
        self._notify()

    def connect(self, person: Person, connection: asyncio.Event) -> None:
        if not any(other.connections for other in self.seats):  # An empty table has kept nobody waiting.
            for other in self.seats:
                other.left_at = time.monotonic()
        person.connections.append(connection)
        if person.has_stand_in and not person.idle:
            person.mark_present()
        self.stored.touched = time.time()
        self._notify()

    def disconnect(self, person: Person, connection: asyncio.Event) -> None:
        person.connections.remove(connection)
        person.left_at = time.monotonic()
        self._notify()

    def close(self) -> None:
        self.closed = True
        self._task.cancel()
        self.advice.forget()
        self._notify()

    def _require_unstarted(self) -> None:
        if self.stored.started:
            raise RequestError("finished" if self.match.state.over else "started", status=409)

    def _require_turn(self, person: Person, turn: int) -> None:
        if not self.stored.started or turn != self.match.moves or self.seats.seat_of(person) != self.match.state.turn:
            raise RequestError("not_your_turn")

    async def _run(self) -> None:
        """Wait for each countdown and carry it out, until the room is closed."""
        while True:
            self._changed.clear()
            if self.match.state.over:
                await self._tell_bots_of_the_end()
            countdown = self.next_countdown()
            if countdown is None or countdown.due > time.monotonic():
                timeout = countdown.due - time.monotonic() if countdown else None
                with suppress(TimeoutError):
                    await asyncio.wait_for(self._changed.wait(), timeout)
                continue
            if countdown.kind == "move":
                await self._computer_moves()
            elif countdown.absentee:
                countdown.absentee.start_stand_in()
            else:
                self._deal_again()
            self._moved_at = time.monotonic()
            self._save()
            await asyncio.sleep(0)

    def _deal_again(self) -> None:
        """Start the next deal, or a rematch if the match is over."""
        if self.match.state.over:
            self._save()  # A record that could not be written before gets a last try.
            for person in self.seats:
                if person.ready_at is None:
                    person.start_stand_in()
            self.seats.rotate()
            self.match = InteractiveMatch(replace(self.match.saved(), seed=new_seed(), deals=[], faults=[]))
            self.stored.record = ""
            self.stored.rematches += 1
            self.advice.forget()
        else:
            self.match.next_deal()
        for person in self.seats:
            person.ready_at = None

    async def _computer_moves(self) -> None:
        match = self.match
        seat = self.match.state.turn
        turn = self.match.moves
        person = self.seats.holders[seat]
        hosting = match.game.hosting
        if not match.needs_decision:
            match.play_unasked()
            return
        own = match.players[seat].bot
        # The strongest bot stands in for a person, and for a bot that the host no longer offers.
        name = own if own in self.offer.bots else hosting.opponents[hosting.strongest_bot]
        requests = [*match.take_notices(seat), match.request(self._options.limits.time_ms)]
        answers = await self._workers.ask(self.key, self.offer, match.state.rules, name, seat, requests)
        if person is None:
            fault = match.play_answer(answers)
            already_reported = answers.failure.detail if answers.failure else None  # The pool reports a failed process.
            if fault and fault.detail != already_reported:
                self._options.tell(f"{name} forfeits: {fault.detail}")
        elif turn == match.moves and person.has_stand_in:  # The person may have come back meanwhile.
            answer = match.read(answers)
            choice = answer.choice if isinstance(answer, ChosenMove) else match.game.stand_in(match.state.legal)
            match.play(choice, f"{name} stood in")
            person.missed_moves += 1

    async def _tell_bots_of_the_end(self) -> None:
        for seat, player in enumerate(self.match.players):
            notices = self.match.take_notices(seat)
            if notices and player.bot in self.offer.bots and self.offer.bots[player.bot].kind != "bundled":
                await self._workers.ask(self.key, self.offer, self.match.state.rules, player.bot, seat, notices)

    def _touch_and_save(self) -> None:
        self.stored.touched = time.time()
        self._save()

    def _save(self) -> None:
        try:
            if self.match.state.over and not self.stored.record:
                name = f"{saved.new_name(self.match.game.name)}.jsonl"
                saved.write(self._options.data / name, self.match.record())
                self.stored.record = name
            self.stored.match = self.match.saved()
            saved.write(self.path, self.stored)
            self._save_failed = False
        except OSError as error:
            if not self._save_failed:
                self._options.tell(
                    f"Warning: cannot save a room in {self._options.data}: {error.strerror}. Play goes on."
                )
            self._save_failed = True
        self._notify()

    def _notify(self) -> None:
        """Wake the room's own task and every connection."""
        for event in (self._changed, *(connection for person in self.seats for connection in person.connections)):
            event.set()
