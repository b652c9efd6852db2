"""The checks that a bot goes through, in order, in each form of a game. A form is one set of rules."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from itertools import zip_longest
from random import Random
from typing import Any, NamedTuple

import msgspec

from arena.core import protocol
from arena.core.text import counted, listed
from arena.games.registry import find_game
from arena.referee.check import advice, scenarios
from arena.referee.check.checklist import Item
from arena.referee.check.tested_bot import Faulted, TestedBot
from arena.referee.failures import Cause
from arena.referee.match import ProtocolMatch
from arena.referee.setup import Setup

THINKING_SECONDS = 1.0
"""The thinking time for each stage. A slow bot gets fewer requests, but at least one in each situation."""
MIN_REQUESTS = 4
MAX_REQUESTS = 400
FOLLOW_UPS = 3
MAX_FAILURES = 3
NEAR_THE_LIMIT = 0.7
"""The share of the time limit from which the slowest move earns a warning."""
MIN_CLOCK_SHARE = 0.05
"""A bot that uses less of its time than this share is not taken to think by the clock."""
EXIT_SECONDS = 1.0


class _Answered(NamedTuple):
    request: protocol.Message
    choice: int | None
    """None for a notice."""


class _Unknown(protocol.Message, tag="something_new"):
    pass


class _LongerAct(protocol.Act[Any], tag="act"):
    something_new: int = 1


class FormChecks:
    def __init__(self, setup: Setup, bot: TestedBot) -> None:
        self._setup = setup
        self._game = find_game(setup.game)
        self._form = self._game.title(setup.rules)
        self._bot = bot
        self._rng = Random(0)
        self._answered: list[list[_Answered]] = []
        """The answered requests, in one list for each match, kept to be sent again."""
        self._fault: Faulted | None = None
        """The fault with which the last check failed, or None if it passed."""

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
        whole = self._run_check("Plays matches from every seat", self._whole_matches)
        yield whole
        if whole.result == "failed":
            return
        in_situations = list(self._situations())
        yield from in_situations
        if any(item.result == "failed" for item in in_situations):
            return
        repeats = self._replayed("Repeats its moves", interleaved=False)
        mixed = self._replayed("Handles interleaved matches", interleaved=True)
        yield repeats
        if repeats.result == mixed.result == "warning":
            mixed = Item(self._form, mixed.check)  # The moves of a bot that never repeats them are bound to differ.
        yield mixed
        yield self._clock()
        yield self._run_check(
            "Ignores unknown types and fields", self._send_unknown_type_and_field, advice.UNKNOWN_TYPE
        )
        yield self._exit()

    def _clock(self) -> Item:
        slowest = 1000 * self._bot.slowest
        limit = self._setup.limits.time_ms
        detail = f"the slowest move took {slowest:,.1f} of {limit:,} ms ({slowest / limit:.0%})"
        item = Item(self._form, "Keeps to the clock", detail=detail)
        if slowest < NEAR_THE_LIMIT * limit:
            return item
        return msgspec.structs.replace(item, result="warning", cure=advice.SLOW)

    def _run_check(self, check: str, attempt: Callable[[], str | None], hint: str = "") -> Item:
        """Run `attempt`, which returns the item's detail or raises Faulted."""
        self._fault = None
        try:
            return Item(self._form, check, detail=attempt() or "")
        except Faulted as fault:
            self._fault = fault
            failure = fault.failure
            request = protocol.encode(fault.request).decode()
            hint = hint or advice.advice_for(failure, fault.request)
            return Item(self._form, check, "failed", failure.detail, request, failure.reply, failure.stderr, hint)

    def _whole_matches(self) -> str:
        seats = len(self._game.sides(self._setup.rules))
        for seat in range(seats):
            until = self._bot.thinking + THINKING_SECONDS / seats
            match = scenarios.new_match(self._game, self._setup.rules, self._rng)
            self._play(match, seat, MIN_REQUESTS, MAX_REQUESTS, until)
        return counted(sum(map(len, self._answered)), "request")

    def _situations(self) -> Iterator[Item]:
        until = self._bot.thinking + THINKING_SECONDS
        passed = []

        def play(matches: list[ProtocolMatch]) -> None:
            for number, match in enumerate(matches):
                if number == 0 or self._bot.thinking < until:
                    self._play(match, match.state.turn, 1, FOLLOW_UPS, until)

        failures = []
        for name, matches in scenarios.situations(self._game, self._setup.rules, self._rng).items():
            item = self._run_check(f"Plays {name}", partial(play, matches))
            if self._fault is None:
                passed.append(name)
                continue
            if self._fault.failure.cause is Cause.ILLEGAL_MOVE or item.stderr:
                item.cure += advice.JOINED
            failures.append(item)
            if len(failures) == MAX_FAILURES:
                break
        if passed:
            yield Item(self._form, "Plays these situations", detail=listed(passed))
        yield from failures

    def _play(self, match: ProtocolMatch, seat: int, fewest: int, most: int, until: float) -> None:
        """Play on with the bot in one seat, while the others move at random.

        It is sent from `fewest` to `most` requests, stopping when its total thinking time reaches `until` seconds.
        """
        state = match.state
        answered = list[_Answered]()
        self._answered.append(answered)

        def ask(request: protocol.Message) -> int | None:
            try:
                (choice,) = self._bot.ask([request])
            except Faulted as fault:
                if match.between_deals:
                    raise fault from None
                raise Faulted(request, match.explained(fault.failure)) from None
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
            match.play(self._rng.randrange(len(state.legal)) if choice is None else choice)
            if match.between_deals:
                for notice in match.notices(seat, self._bot.wants):
                    ask(notice)

    def _replayed(self, check: str, interleaved: bool) -> Item:
        """Send the same requests to a fresh process, and warn if its moves differ."""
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
                        differences.append((request, change))

        item = self._run_check(check, replay)
        if self._fault and interleaved and (failure := self._fault.failure).cause is not Cause.LATE_REPLY:
            item.cure = advice.IN_FLIGHT if failure.kind == "timeout" else advice.INTERLEAVED
        if self._fault or not differences:
            return item
        detail = f"{counted(len(differences), 'request')} got another move the second time"
        hint = advice.REMEMBERS if interleaved else advice.IGNORES_SEED
        request, change = differences[0]
        if self._thinks_by_the_clock(request):
            return Item(self._form, check, detail=f"it thinks until its time is up, so {detail}")
        return Item(self._form, check, "warning", detail, protocol.encode(request).decode(), change, cure=hint)

    def _thinks_by_the_clock(self, act: protocol.Act[Any]) -> bool:
        """Say whether the bot answers much sooner when a request offers it a quarter of the time."""
        charged = []
        with suppress(Faulted):
            for time_ms in (act.time_ms, max(act.time_ms // 4, 1)):
                self._bot.ask([msgspec.structs.replace(act, time_ms=time_ms)])
                charged.append(1000 * self._bot.charged)
            return charged[0] > MIN_CLOCK_SHARE * act.time_ms and charged[1] < charged[0] / 2
        return False

    def _send_unknown_type_and_field(self) -> None:
        acts = [request for line in self._answered for request, _ in line if isinstance(request, protocol.Act)]
        if acts:
            longer = _LongerAct(**msgspec.structs.asdict(acts[0]))
            self._bot.ask([msgspec.structs.replace(longer, match=0)])
        self._bot.ask([_Unknown(0)])

    def _exit(self) -> Item:
        item = Item(self._form, "Exits when its input ends")
        try:
            exits = self._bot.exits(EXIT_SECONDS)
        except Faulted:
            exits = False
        return item if exits else msgspec.structs.replace(item, result="warning", cure=advice.STAYS)
