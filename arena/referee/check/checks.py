"""A bot goes through these checks, in order, in each form of a game. A form is one set of rules."""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import zip_longest
from random import Random
from typing import Any, NamedTuple

import msgspec

from arena.core import protocol
from arena.core.text import counted, listed
from arena.games.registry import find_game
from arena.referee.botlog import BotLog
from arena.referee.check import cures, scenarios
from arena.referee.check.checklist import Item
from arena.referee.check.tested_bot import Faulted, TestedBot
from arena.referee.failures import Cause
from arena.referee.launch.command import Launch
from arena.referee.match import ProtocolMatch
from arena.referee.setup import Setup

THINKING_SECONDS = 1.0
"""A bot may think this long in each stage. A slow bot gets fewer requests, but at least one in each situation."""
FEWEST_REQUESTS = 4
MOST_REQUESTS = 400
FOLLOW_UPS = 3
MOST_FAILURES = 3
NEAR_THE_LIMIT = 0.7
EXIT_SECONDS = 1.0


class _Answered(NamedTuple):
    request: protocol.Message
    choice: int | None
    """A notice is answered without a choice."""


class _Unknown(protocol.Message, tag="something_new"):
    pass


class _LongerAct(protocol.Act[Any], tag="act"):
    something_new: int = 1


class FormChecks:
    def __init__(self, setup: Setup, launch: Launch, log: BotLog) -> None:
        self._setup = setup
        self._game = find_game(setup.game)
        self._form = self._game.title(setup.rules)
        self._bot = TestedBot(setup, launch, log)
        self._chance = Random(0)
        self._answered: list[list[_Answered]] = []
        """The answered requests are kept in one list for each match, to be sent again later."""
        self._fault: Faulted | None = None
        """The last check failed with this fault, or passed if it is None."""

    @property
    def hangs_at_hello(self) -> bool:
        fault = self._fault
        return bool(fault and isinstance(fault.request, protocol.Hello) and fault.failure.kind == "timeout")

    def items(self) -> Iterator[Item]:
        try:
            yield from self._items()
        finally:
            self._bot.close()

    def _items(self) -> Iterator[Item]:
        start = self._run_check("Starts and answers hello", self._bot.restart)
        if self._fault and self._fault.failure.cause is Cause.REFUSED:
            start = Item(self._form, start.check, "skipped", start.detail)
        yield start
        if start.result != "passed":
            return
        yield (whole := self._run_check("Plays matches from every seat", self._whole_matches))
        if whole.result == "failed":
            return
        yield from (in_situations := list(self._situations()))
        if any(item.result == "failed" for item in in_situations):
            return
        repeats = self._replayed("Repeats its moves", interleaved=False)
        mixed = self._replayed("Handles interleaved matches", interleaved=True)
        yield repeats
        # The moves of a bot that never repeats them are bound to differ.
        yield Item(self._form, mixed.check) if repeats.result == mixed.result == "warning" else mixed
        slowest = 1000 * self._bot.slowest
        limit = self._setup.limits.time_ms
        item = Item(self._form, "Keeps to the clock", detail=f"the slowest move took {slowest:,.1f} of {limit:,} ms")
        yield (
            item
            if slowest < NEAR_THE_LIMIT * limit
            else msgspec.structs.replace(item, result="warning", cure=cures.SLOW)
        )
        yield self._run_check("Ignores unknown types and fields", self._send_unknown_type_and_field, cures.UNKNOWN_TYPE)
        yield self._exit()

    def _run_check(self, check: str, attempt: Callable[[], str | None], cure: str = "") -> Item:
        self._fault = None
        try:
            return Item(self._form, check, detail=attempt() or "")
        except Faulted as fault:
            self._fault = fault
            failure = fault.failure
            request = protocol.encode(fault.request).decode()
            cure = cure or cures.cure_for(failure, fault.request)
            return Item(self._form, check, "failed", failure.detail, request, failure.reply, failure.stderr, cure)

    def _whole_matches(self) -> str:
        seats = len(self._game.sides(self._setup.rules))
        for seat in range(seats):
            until = self._bot.thinking + THINKING_SECONDS / seats
            match = scenarios.new_match(self._game, self._setup.rules, self._chance)
            self._play(match, seat, FEWEST_REQUESTS, MOST_REQUESTS, until)
        return counted(sum(map(len, self._answered)), "request")

    def _situations(self) -> Iterator[Item]:
        until = self._bot.thinking + THINKING_SECONDS
        passed = []

        def play(matches: list[ProtocolMatch]) -> None:
            for number, match in enumerate(matches):
                if not number or self._bot.thinking < until:
                    self._play(match, match.state.turn, 1, FOLLOW_UPS, until)

        failures = []
        for name, matches in scenarios.situations(self._game, self._setup.rules, self._chance).items():
            item = self._run_check(f"Plays {name}", partial(play, matches))
            if self._fault is None:
                passed.append(name)
                continue
            if self._fault.failure.cause is Cause.ILLEGAL_MOVE or item.stderr:
                item.cure += cures.JOINED
            failures.append(item)
            if len(failures) == MOST_FAILURES:
                break
        if passed:
            yield Item(self._form, "Plays these situations", detail=listed(passed))
        yield from failures

    def _play(self, match: ProtocolMatch, seat: int, fewest: int, most: int, until: float) -> None:
        """Play on with the bot in one seat, while the others move at random."""
        state = match.state
        answered = list[_Answered]()
        self._answered.append(answered)

        def ask(request: protocol.Message) -> int | None:
            try:
                (choice,) = self._bot.ask([request])
            except Faulted as fault:
                raise fault if match.between_deals else Faulted(request, match.explained(fault.failure)) from None
            answered.append(_Answered(request, choice))
            return choice

        while not state.over and len(answered) < most and (len(answered) < fewest or self._bot.thinking < until):
            if match.between_deals:
                match.next_deal()
            choice = None
            if state.turn == seat and match.needs_decision:
                act = match.act(self._setup.limits.time_ms)
                act.view = msgspec.Raw(protocol.encode(act.view))  # It is sent again when the match has moved on.
                choice = ask(act)
            match.play(self._chance.randrange(len(state.legal)) if choice is None else choice)
            for notice in match.notices(seat, self._bot.wants) if match.between_deals else ():
                ask(notice)

    def _replayed(self, check: str, interleaved: bool) -> Item:
        """Put the same requests to a fresh process, and warn if its moves differ."""
        rounds = [[entry] for answered in self._answered for entry in answered]
        if interleaved:
            rounds = [[entry for entry in row if entry] for row in zip_longest(*self._answered)]
        differences = []

        def replay() -> None:
            self._bot.restart()
            for entries in rounds:
                choices = self._bot.ask([entry.request for entry in entries])
                for (request, before), now in zip(entries, choices, strict=True):
                    if isinstance(request, protocol.Act) and now != before:
                        change = f"{request.legal[before or 0]} at first, and now {request.legal[now or 0]}"
                        differences.append((protocol.encode(request).decode(), change))

        item = self._run_check(check, replay)
        if self._fault and interleaved and (failure := self._fault.failure).cause is not Cause.LATE_REPLY:
            item.cure = cures.IN_FLIGHT if failure.kind == "timeout" else cures.INTERLEAVED
        if self._fault or not differences:
            return item
        detail = f"{counted(len(differences), 'request')} got another move the second time"
        cure = cures.REMEMBERS if interleaved else cures.IGNORES_SEED
        return Item(self._form, check, "warning", detail, *differences[0], "", cure)

    def _send_unknown_type_and_field(self) -> None:
        acts = [request for line in self._answered for request, _ in line if isinstance(request, protocol.Act)]
        for act in acts[:1]:
            self._bot.ask([msgspec.structs.replace(_LongerAct(*msgspec.structs.astuple(act)), match=0)])
        self._bot.ask([_Unknown(0)])

    def _exit(self) -> Item:
        item = Item(self._form, "Exits when its input ends")
        try:
            exits = self._bot.exits(EXIT_SECONDS)
        except Faulted:
            exits = False
        return item if exits else msgspec.structs.replace(item, result="warning", cure=cures.STAYS)
