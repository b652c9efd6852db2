"""A room does what its people ask, if they may, and moves on by itself when its plan falls due."""

import asyncio
import time
from contextlib import suppress
from pathlib import Path

from msgspec.structs import replace

from arena.apps.play import saved
from arena.apps.play.match import InteractiveMatch
from arena.apps.table import waiting
from arena.apps.table.advice import Advice, Reviewer
from arena.apps.table.guards import Refused
from arena.apps.table.options import ServerOptions
from arena.apps.table.saved_room import SavedRoom, computers, new_seed
from arena.apps.table.seats import Person, Seats
from arena.apps.table.workers import WorkerPool
from arena.referee.replies import Chosen


class Room:
    def __init__(
        self, key: str, kept: SavedRoom, path: Path, options: ServerOptions, workers: WorkerPool, reviewer: Reviewer
    ) -> None:
        self.key = key
        self.kept = kept
        self.path = path
        self._options = options
        self._workers = workers
        self.match = InteractiveMatch(kept.match, str(path))
        self.offer = options.offers[self.match.game.name]
        self.seats = Seats(kept, computers(self.offer, kept.bot))
        self.advice = Advice(self.offer, workers, reviewer, self._announce)
        self.closed = False
        self._moved_at = time.monotonic()
        self._changed = asyncio.Event()
        self._save_failed = False
        self._driver = asyncio.create_task(self._drive())

    @property
    def gives_hints(self) -> bool:
        return self.kept.hints or (self.kept.started and len(list(self.seats)) == 1)

    def plan(self) -> waiting.Countdown | None:
        paced = self._moved_at + self._options.pace_ms / 1000
        return waiting.plan(self.match, self.seats, paced, self._options.grace_s) if self.kept.started else None

    def may_hurry_at(self, asker: Person) -> float | None:
        """Return from when this person may ask to go on without another, or None if nobody keeps them waiting."""
        since = waiting.dawdlers(self.match, self.seats, asker, self._moved_at).values()
        return max(since) + self._options.grace_s / 2 if since and self.kept.started else None

    def join(self, token: str, name: str, seat: int | None = None) -> None:
        """Seat a person, unless the token holds a seat already. The last free seat starts the match."""
        if self.seats.find(token):
            return
        self._require_unstarted()
        self.seats.take(token, name, seat)
        if all(self.seats.holders):
            self.kept.started = True
            self._moved_at = time.monotonic()
        self._did_something()

    def change_seat(self, person: Person, seat: int) -> None:
        self._require_unstarted()
        self.seats.change(person, seat)
        self._did_something()

    def leave(self, person: Person) -> None:
        self._require_unstarted()
        self.seats.leave(person)
        for watcher in person.watchers:
            watcher.set()
        self._did_something()

    def allow_hints(self, person: Person, allowed: bool) -> None:
        if person is not self.seats.host:
            raise Refused("not_host")
        self.kept.hints = allowed
        self._did_something()

    def start(self) -> None:
        """Start the match. The computers keep the seats that are still empty."""
        self._require_unstarted()
        self.kept.started = True
        self._moved_at = time.monotonic()
        self._did_something()

    def move(self, person: Person, turn: int, move: str) -> None:
        self._require_turn(person, turn)
        if (choice := self.match.find(move)) is None:
            raise Refused("illegal")
        self.match.play(choice)
        self._moved_at = time.monotonic()
        person.answer()
        self._did_something()

    def ask_for_hint(self, person: Person, turn: int, translated: bool) -> None:
        self._require_turn(person, turn)
        if not self.gives_hints:
            raise Refused("no_hints")
        self.advice.start_hint(self.match, translated)
        self.answer(person)

    def ask_for_review(self, person: Person, translated: bool) -> None:
        if not self.match.state.over:
            raise Refused("not_over")
        self.advice.start_review(self.match, self.seats.seat_of(person), translated)
        self.answer(person)

    def ask_to_go_on(self, person: Person, turn: int) -> None:
        """Note that a person is ready for the next deal, or at the end for a rematch."""
        if turn != self.match.moves or not self.match.between_deals:
            raise Refused("not_your_turn")
        person.ready_at = person.ready_at or time.monotonic()
        self.answer(person)

    def hurry(self, asker: Person) -> None:
        """Start the countdown for those who keep the asker waiting."""
        if (allowed_at := self.may_hurry_at(asker)) is None or allowed_at > time.monotonic():
            raise Refused("too_soon")
        for person in waiting.dawdlers(self.match, self.seats, asker, self._moved_at):
            person.hurried_at = time.monotonic()
        self._announce()

    def answer(self, person: Person) -> None:
        """Note that a person is at the table, which ends a countdown or a stand-in."""
        person.answer()
        self.kept.touched = time.time()
        self._announce()

    def connect(self, person: Person, watcher: asyncio.Event) -> None:
        if not any(other.watchers for other in self.seats):  # An empty table has kept nobody waiting.
            for other in self.seats:
                other.left_at = time.monotonic()
        person.watchers.append(watcher)
        if person.covered and not person.idle:
            person.answer()
        self.kept.touched = time.time()
        self._announce()

    def disconnect(self, person: Person, watcher: asyncio.Event) -> None:
        person.watchers.remove(watcher)
        person.left_at = time.monotonic()
        self._announce()

    def close(self) -> None:
        self.closed = True
        self._driver.cancel()
        self.advice.forget()
        self._announce()

    def _require_unstarted(self) -> None:
        if self.kept.started:
            raise Refused("finished" if self.match.state.over else "started")

    def _require_turn(self, person: Person, turn: int) -> None:
        if not self.kept.started or turn != self.match.moves or self.seats.seat_of(person) != self.match.state.turn:
            raise Refused("not_your_turn")

    async def _drive(self) -> None:
        while True:
            self._changed.clear()
            if self.match.state.over:
                await self._tell_bots_of_the_end()
            plan = self.plan()
            if plan is None or plan.due > time.monotonic():
                with suppress(TimeoutError):
                    await asyncio.wait_for(self._changed.wait(), plan.due - time.monotonic() if plan else None)
                continue
            if plan.kind == "move":
                await self._computer_moves()
            elif plan.absentee:
                plan.absentee.cover()
            else:
                self._deal_again()
            self._moved_at = time.monotonic()
            self._save()
            await asyncio.sleep(0)

    def _deal_again(self) -> None:
        if self.match.state.over:
            self._save()  # A record that could not be written before gets a last try.
            for person in self.seats:
                if person.ready_at is None:
                    person.cover()
            self.seats.rotate()
            self.match = InteractiveMatch(replace(self.match.saved(), seed=new_seed(), deals=[], faults=[]))
            self.kept.record = ""
            self.kept.rematches = self.kept.rematches + 1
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
            if (fault := match.play_answer(answers)) and (
                not answers.failure or fault.detail != answers.failure.detail
            ):
                self._options.tell(f"{name} forfeits: {fault.detail}")  # The pool has told only of a failed process.
        elif turn == match.moves and person.covered:  # The person may have come back meanwhile.
            answer = match.read(answers)
            choice = answer.choice if isinstance(answer, Chosen) else match.game.stand_in(match.state.legal)
            match.play(choice, f"{name} stood in")
            person.missed += 1

    async def _tell_bots_of_the_end(self) -> None:
        for seat, player in enumerate(self.match.players):
            notices = self.match.take_notices(seat)
            if notices and player.bot in self.offer.bots and self.offer.bots[player.bot].kind != "bundled":
                await self._workers.ask(self.key, self.offer, self.match.state.rules, player.bot, seat, notices)

    def _did_something(self) -> None:
        self.kept.touched = time.time()
        self._save()

    def _save(self) -> None:
        try:
            if self.match.state.over and not self.kept.record:
                name = f"{saved.new_name(self.match.game.name)}.jsonl"
                saved.write(self._options.data / name, self.match.record())
                self.kept.record = name
            self.kept.match = self.match.saved()
            saved.write(self.path, self.kept)
            self._save_failed = False
        except OSError as error:
            if not self._save_failed:
                self._options.tell(
                    f"Warning: cannot save a room in {self._options.data}: {error.strerror}. Play goes on."
                )
            self._save_failed = True
        self._announce()

    def _announce(self) -> None:
        for event in (self._changed, *(watcher for person in self.seats for watcher in person.watchers)):
            event.set()
