"""A room knows who sits where, what each person may do, and when a computer moves."""

import asyncio
import hashlib
import secrets
import time
from contextlib import suppress
from itertools import cycle
from pathlib import Path

import msgspec

from arena.apps.play import saved
from arena.apps.play.match import InteractiveMatch
from arena.apps.play.saved import Player, SavedGame
from arena.apps.web.options import ServerOptions
from arena.apps.web.workers import WorkerPool
from arena.referee.replies import Chosen

NEXT_DEAL_SECONDS = 20
"""Once one person is ready for the next deal, the others have this long to read the sheet."""


class SavedRoom(msgspec.Struct, kw_only=True):
    format: int = saved.FORMAT
    match: SavedGame
    tokens: list[str | None]
    """Each seat has the hash of its person's token, or None if no person holds it."""
    started: bool
    touched: float
    """A person last did something at this Unix time."""
    record: str = ""
    """The match's record has this file name, once it is written."""


class Refused(Exception):
    """A visitor's request is refused. The argument is a word that the page explains in the visitor's language."""


def _hashed(token: str) -> str:
    return hashlib.sha256(token.encode(errors="replace")).hexdigest()


def new_room(options: ServerOptions, game: str, variant: str | None, option: int, bot: str | None) -> SavedRoom:
    """Return a room with a computer in every seat, until people take them."""
    offer = options.offers.get(game)
    if offer is None or (bot is not None and bot not in offer.bots):
        raise Refused("not_offered")
    variant = variant or next(iter(offer.forms))
    if option not in offer.forms.get(variant, ()) or (bot, variant) in offer.refusals:
        raise Refused("not_offered")
    rules, names = offer.forms[variant][option], cycle([bot] if bot else offer.game.hosting.opponents.values())
    others = [Player(name, name) for name, _ in zip(names, offer.game.sides(rules)[1:], strict=False)]
    seed, version = str(secrets.randbits(128)), offer.game.rules_version
    match = SavedGame(game=game, rules_version=version, rules=rules, seed=seed, players=[others[0], *others])
    return SavedRoom(match=match, tokens=[None] * len(match.players), started=False, touched=time.time())


class Room:
    def __init__(self, key: str, kept: SavedRoom, path: Path, options: ServerOptions, workers: WorkerPool) -> None:
        self.key, self.kept, self.path, self._options, self._workers = key, kept, path, options, workers
        self.match = InteractiveMatch(kept.match, str(path))
        self.offer = options.offers[self.match.game.name]
        self.watchers: list[list[asyncio.Event]] = [[] for _ in kept.tokens]
        """Each seat has one event for each connection. They are set whenever there is something new to send."""
        self.ready: set[int] = set()
        self.closed = False
        self._left_at = [time.monotonic()] * len(kept.tokens)
        self._first_ready = self._moved_at = 0.0
        self._changed, self._save_failed = asyncio.Event(), False
        self._driver = asyncio.create_task(self._drive())

    def seat_of(self, token: str) -> int:
        if _hashed(token) not in self.kept.tokens:
            raise Refused("no_seat")
        return self.kept.tokens.index(_hashed(token))

    def join(self, name: str, seat: int | None = None) -> str:
        """Seat a person, and return the token that holds the seat."""
        free = [place for place, token in enumerate(self.kept.tokens) if token is None]
        if self.kept.started or not free or (seat is not None and seat not in free):
            raise Refused("full")
        seat, token = free[0] if seat is None else seat, secrets.token_urlsafe(24)
        self.kept.tokens[seat], self.match.players[seat] = _hashed(token), Player(name)
        self._left_at[seat], self.kept.started = time.monotonic(), len(free) == 1
        self._did_something()
        return token

    def start(self) -> None:
        """Start the match. The computers keep the seats that are still empty."""
        self.kept.started = True
        self._did_something()

    def move(self, seat: int, turn: int, move: str) -> None:
        state = self.match.state
        if not self.kept.started or turn != self.match.moves or seat != state.turn:
            raise Refused("not_your_turn")
        if (choice := self.match.find(move)) is None:
            raise Refused("illegal")
        self.match.play(choice)
        self._moved_at = time.monotonic()
        self._did_something()

    def ask_for_next_deal(self, seat: int, turn: int) -> None:
        if turn != self.match.moves or not self.match.between_deals or self.match.state.over:
            raise Refused("not_your_turn")
        self._first_ready = self._first_ready if self.ready else time.monotonic()
        self.ready.add(seat)
        self._did_something()

    def connect(self, seat: int, watcher: asyncio.Event) -> None:
        self.watchers[seat].append(watcher)
        self.kept.touched = time.time()
        self._announce()

    def disconnect(self, seat: int, watcher: asyncio.Event) -> None:
        self.watchers[seat].remove(watcher)
        self._left_at[seat] = time.monotonic()
        self._announce()

    def close(self) -> None:
        self.closed = True
        self._driver.cancel()
        self._announce()

    async def _drive(self) -> None:
        while not self.match.state.over:
            self._changed.clear()
            due = self._next_due()
            if due is None or due > time.monotonic():
                with suppress(TimeoutError):
                    await asyncio.wait_for(self._changed.wait(), due and due - time.monotonic())
                continue
            if self.match.between_deals:
                self.ready.clear()
                self.match.next_deal()
            else:
                await self._computer_moves()
            self._moved_at = time.monotonic()
            self._save()
            await asyncio.sleep(0)
        for seat, player in enumerate(self.match.players):
            notices = self.match.take_notices(seat)
            if notices and player.bot in self.offer.bots and self.offer.bots[player.bot].kind != "bundled":
                await self._workers.ask(self.key, self.offer, self.match.state.rules, player.bot, seat, notices)

    def _next_due(self) -> float | None:
        """Return when the room should next act by itself, or None if it waits for a person, as when nobody is there."""
        match, present = self.match, {seat for seat, watchers in enumerate(self.watchers) if watchers}
        if not self.kept.started or not present:
            return None
        if match.between_deals:
            wait = 0 if present <= self.ready else NEXT_DEAL_SECONDS
            return self._first_ready + wait if self.ready else None
        seat, paced = match.state.turn, self._moved_at + self._options.pace_ms / 1000
        if seat in present:
            return None
        return paced if self.kept.tokens[seat] is None else max(paced, self._left_at[seat] + self._options.grace_s)

    async def _computer_moves(self) -> None:
        match, seat, turn = self.match, self.match.state.turn, self.match.moves
        if not match.needs_decision:
            match.play_unasked()
            return
        own, hosting = match.players[seat].bot, match.game.hosting
        # The strongest bot stands in for a person who is gone, and for a bot that the host no longer offers.
        name = own if own in self.offer.bots else hosting.opponents[hosting.strongest_bot]
        requests = [*match.take_notices(seat), match.request(self._options.limits.time_ms)]
        answers = await self._workers.ask(self.key, self.offer, match.state.rules, name, seat, requests)
        if own:
            if (fault := match.play_answer(answers)) and (
                not answers.failure or fault.detail != answers.failure.detail
            ):
                self._options.tell(f"{name} forfeits: {fault.detail}")  # The pool has told only of a failed process.
        elif turn == match.moves and not self.watchers[seat]:  # The person may have come back meanwhile.
            answer = match.read(answers)
            choice = answer.choice if isinstance(answer, Chosen) else match.game.stand_in(match.state.legal)
            match.play(choice, f"{name} stood in")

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
        for event in (self._changed, *(watcher for watchers in self.watchers for watcher in watchers)):
            event.set()
