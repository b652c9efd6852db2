"""A room: one match with its seats. It carries out people's requests, and plays the computers' moves when due."""

import asyncio
import time
from contextlib import suppress
from pathlib import Path

from msgspec.structs import replace

from arena.apps.play import saved
from arena.apps.play.match import InteractiveMatch
from arena.apps.table import waiting
from arena.apps.table.finished import STOOD_IN, Archive, finished_game
from arena.apps.table.hints import Hints
from arena.apps.table.options import ServerOptions
from arena.apps.table.saved_room import SavedRoom, computers, new_seed
from arena.apps.table.seats import Claim, Person, Seats, hashed
from arena.apps.table.workers import WorkerPool
from arena.apps.webserver.errors import RequestError
from arena.core.records import Fault
from arena.games.parts.presenter import Spot
from arena.games.rules import Rules
from arena.referee.replies import ChosenMove


class Room:
    def __init__(
        self,
        key: str,
        stored: SavedRoom,
        path: Path,
        options: ServerOptions,
        workers: WorkerPool,
        archive: Archive,
    ) -> None:
        self.key = key
        self.stored = stored
        self.path = path
        self._options = options
        self._workers = workers
        self._archive = archive
        self.match = InteractiveMatch(stored.match, str(path))
        self.offer = options.offers[self.match.game.name]
        self.seats = Seats(stored, computers(self.offer, stored.bot))
        self.hints = Hints(key, self.offer, workers, self.notify)
        self.finished = archive.games_of(key)
        self.closed = False
        self._moved_at = time.monotonic()
        self._changed = asyncio.Event()
        self._save_failed = False
        self._task = asyncio.create_task(self._run())
        if self.match.state.over:
            self._save()  # The server may have stopped before its game was archived.

    @property
    def rules(self) -> Rules:
        return self.stored.rules or self.match.state.rules

    @property
    def pause_ms(self) -> int:
        """The time for which a move stays on the table before a computer answers it."""
        return self._options.pace_ms

    @property
    def gives_hints(self) -> bool:
        return self.stored.hints or (self.stored.started and len(list(self.seats)) == 1)

    def next_countdown(self) -> waiting.Countdown | None:
        if not self.stored.started:
            return None
        if self.is_decided and not self.match.state.over:
            return waiting.Countdown("move", 0)
        pauses = 2 if self.match.recent and self.gathering(0) else 1  # The first is for the cards to be seen.
        earliest_move = self._moved_at + pauses * self.pause_ms / 1000
        return waiting.next_countdown(self.match, self.seats, earliest_move, self._options.grace_s)

    def gathering(self, seat: int, translated: bool = False) -> Spot | None:
        """Return the middle of the table as it was before the last move's cards were taken off it, if any were."""
        made = self.match.recent[-1]
        presenter = self.match.game.presenter(self.rules, translated)
        return presenter.before_gathering(made.before.view(seat), made.move, made.after.view(seat))

    @property
    def is_decided(self) -> bool:
        """Whether people have resigned until no contest is left. Computers then finish the deal, which is the last."""
        return self.stored.rules is not None

    def is_asked(self, person: Person) -> bool:
        """Say whether a person is to move."""
        seat = self.seats.seat_of(person)
        is_in_play = self.stored.started and not self.is_decided and seat not in self.match.forfeited
        return is_in_play and seat == self.match.state.turn

    def may_hurry_at(self, asker: Person) -> float | None:
        """Return from when this person may ask to go on without another, or None if nobody keeps them waiting."""
        since = waiting.awaited_people(self.match, self.seats, asker, self._moved_at).values()
        return max(since) + self._options.grace_s / 2 if since and self.stored.started else None

    def join(self, token: str, name: str, seat: int | None = None) -> None:
        """Seat a person, unless the token holds a seat already."""
        if self.seats.find(token):
            return
        self._require_unstarted()
        self.seats.take(token, name, seat)
        self._touch_and_save()

    def rename(self, person: Person, name: str) -> None:
        self._require_unstarted()
        self.seats.rename(person, name)
        self._touch_and_save()

    def claim(self, token: str, seat: int) -> None:
        """Ask the table for a person's seat, as that person in another browser."""
        person = self.seats.at(seat)
        if self.seats.find(token):
            return
        if self.stored.displaced.get(hashed(token)) == person.token_hash:
            self._hand_over(person, hashed(token), by_holder=True)
        elif not person.open_claim:
            person.claim = Claim(hashed(token), time.monotonic())
            self.notify()

    def may_answer_for(self, asker: Person, person: Person) -> bool:
        """Say whether the asker may give a person's seat away. Once it has cards, a short absence is not enough."""
        grace = self._options.grace_s if self.stored.started else 0
        return asker is person or (not person.connections and time.monotonic() >= person.left_at + grace)

    def answer_claim(self, asker: Person, seat: int, allowed: bool) -> None:
        person = self.seats.at(seat)
        if not (claim := person.open_claim) or not self.may_answer_for(asker, person):
            raise RequestError("taken", status=409)
        person.claim = None
        if allowed and claim.token_hash not in self.stored.tokens:
            self._hand_over(person, claim.token_hash, by_holder=asker is person)
        self.notify()

    def _hand_over(self, person: Person, token_hash: str, by_holder: bool) -> None:
        for number, game in self.finished.items():
            if person.token_hash in game.tokens:
                game.tokens[game.tokens.index(person.token_hash)] = token_hash
                with suppress(OSError):
                    self._archive.add(self.key, number, game)
        self.seats.hand_over(person, token_hash, by_holder)
        self._touch_and_save()

    def free_seat(self, asker: Person, seat: int) -> None:
        if not self.may_answer_for(asker, person := self.seats.at(seat)):
            raise RequestError("taken", status=409)
        self.leave(person)

    def quit(self, person: Person) -> None:
        """Give a seat up: leave the lobby, resign a match that is in play, and take no part in a rematch."""
        if not self.stored.started:
            self.leave(person)
            return
        self.resign(person)
        person.has_left = True
        person.ready_at = None
        self._save()

    def resign(self, person: Person) -> None:
        """Make a person's side forfeit. The match goes on only while a person and another side have not."""
        match = self.match
        seat = self.seats.seat_of(person)
        if not self.stored.started or match.state.over or self.is_decided or seat in match.forfeited:
            return
        match.forfeit(Fault(seat, "resigned", match.state.deals - 1, len(match.state.history)))
        sides_left = set(match.sides) - match.forfeited_sides()
        people_left = [other for other in self.seats if match.sides[self.seats.seat_of(other)] in sides_left]
        if len(sides_left) < 2 or not people_left:
            self.stored.rules = self.rules
            self.match = InteractiveMatch(replace(match.saved(), rules=self.rules | {"max_deals": match.state.deals}))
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
        self.seats.tell_apart()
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
        self.hints.start(self.match, translated)
        self.mark_present(person)

    def ask_to_go_on(self, person: Person, turn: int) -> None:
        """Note that a person is ready for the next deal, or at the end for a rematch."""
        if turn != self.match.moves or not self.match.between_deals or (self.match.state.over and self.stored.practice):
            raise RequestError("not_your_turn")
        person.ready_at = person.ready_at or time.monotonic()
        self.mark_present(person)

    def hurry(self, asker: Person) -> None:
        """Start the countdown for those who keep the asker waiting."""
        if (allowed_at := self.may_hurry_at(asker)) is None or allowed_at > time.monotonic():
            raise RequestError("too_soon")
        for person in waiting.awaited_people(self.match, self.seats, asker, self._moved_at):
            person.hurried_at = time.monotonic()
        self.notify()

    def mark_present(self, person: Person) -> None:
        """Note that a person is at the table, which ends a countdown or a stand-in."""
        person.mark_present()
        self.stored.touched = time.time()
        self.notify()

    def connect(self, person: Person, connection: asyncio.Event) -> None:
        if not any(other.connections for other in self.seats):  # An empty table has kept nobody waiting.
            for other in self.seats:
                other.left_at = time.monotonic()
        person.connections.append(connection)
        if person.has_left or (person.has_stand_in and not person.idle):
            person.mark_present()
        # A full table starts only when all are there, since an absent one may have sat again in another browser.
        if not self.stored.started and all(holder and holder.connections for holder in self.seats.holders):
            self.start()
        self.stored.touched = time.time()
        self.notify()

    def disconnect(self, person: Person, connection: asyncio.Event) -> None:
        person.connections.remove(connection)
        person.left_at = time.monotonic()
        self.notify()

    def close(self) -> None:
        self.closed = True
        self._task.cancel()
        self.hints.forget()
        self.notify()

    def _require_unstarted(self) -> None:
        if self.stored.started:
            raise RequestError("finished" if self.match.state.over else "started", status=409)

    def _require_turn(self, person: Person, turn: int) -> None:
        if turn != self.match.moves or not self.is_asked(person):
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
            for person in list(self.seats):
                if person.has_left:
                    self.seats.leave(person)
                elif person.ready_at is None:
                    person.start_stand_in()
            self.seats.tell_apart()
            self.seats.rotate()
            fresh = replace(self.match.saved(), rules=self.rules, seed=new_seed(), deals=[], faults=[])
            self.match = InteractiveMatch(fresh)
            self.stored.rules = None
            self.stored.record = ""
            self.stored.rematches += 1
            self.hints.forget()
        else:
            self.match.next_deal()
        for person in self.seats:
            person.ready_at = None

    async def _computer_moves(self) -> None:
        match = self.match
        seat = self.match.state.turn
        turn = self.match.moves
        person = self.seats.holders[seat]
        own = match.players[seat].bot
        name = own if own in self.offer.bots else self.offer.stand_in
        # A bot that has faulted is asked no more, but a person who has resigned has a proper stand-in.
        if not (match.state.has_choice() if person else match.needs_decision):
            match.play(match.game.stand_in(match.state.legal), name + STOOD_IN if person else "")
            return
        requests = [*match.take_notices(seat), match.request(self._options.limits.time_ms)]
        answers = await self._workers.ask(self.key, self.offer, self.rules, name, seat, requests)
        if match is not self.match:  # A resignation has cut the match short meanwhile.
            return
        if person is None:
            fault = match.play_answer(answers)
            already_reported = answers.failure.detail if answers.failure else None  # The pool reports a failed process.
            if fault and fault.detail != already_reported:
                self._options.tell(f"{name} forfeits: {fault.detail}")
        elif turn == match.moves and (person.has_stand_in or not self.is_asked(person)):  # They may have come back.
            answer = match.read(answers)
            choice = answer.choice if isinstance(answer, ChosenMove) else match.game.stand_in(match.state.legal)
            match.play(choice, name + STOOD_IN)
            person.missed_moves += 1

    async def _tell_bots_of_the_end(self) -> None:
        for seat, player in enumerate(self.match.players):
            notices = self.match.take_notices(seat)
            if notices and player.bot in self.offer.bots and self.offer.bots[player.bot].kind != "bundled":
                await self._workers.ask(self.key, self.offer, self.rules, player.bot, seat, notices)

    def _touch_and_save(self) -> None:
        self.stored.touched = time.time()
        self._save()

    def _save(self) -> None:
        try:
            if self.match.state.over and not self.stored.practice:
                self._keep_finished_game()
            self.stored.match = self.match.saved()
            self.stored.left = [person.token_hash for person in self.seats if person.has_left]
            saved.write(self.path, self.stored)
            self._save_failed = False
        except OSError as error:
            if not self._save_failed:
                self._options.tell(
                    f"Warning: cannot save a room in {self._options.data}: {error.strerror}. Play goes on."
                )
            self._save_failed = True
        self.notify()

    def _keep_finished_game(self) -> None:
        """Write the game into the archive, and its record into the server's folder, unless that has been done."""
        number = self.stored.rematches
        if number not in self.finished:
            game = finished_game(self.match, self.seats, self.offer, self.rules)
            self._archive.add(self.key, number, game)
            self.finished[number] = game
        if not self.stored.record:
            name = f"{saved.new_name(self.match.game.name)}.jsonl"
            saved.write(self._options.data / name, self.finished[number].record())
            self.stored.record = name

    def notify(self) -> None:
        """Wake the room's own task and every connection."""
        for event in (self._changed, *(connection for person in self.seats for connection in person.connections)):
            event.set()
