"""Rebuild the request of any decision in a stored match."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

import msgspec

from arena.analysis.output import as_argument
from arena.core import protocol
from arena.core.errors import InputError
from arena.core.records import Fault, Record
from arena.core.text import listed
from arena.games.dealer import Dealer, match_key
from arena.games.registry import find_game
from arena.games.replayer import ReplayStep, replay_record
from arena.games.rules import Rules
from arena.referee.match import NO_BANK, ProtocolMatch
from arena.referee.setup import Limits
from arena.tournament.settings import Settings
from arena.tournament.store.reader import RunReader

FIRST_ID = protocol.HELLO_ID + 1
SEED_UNKNOWN = (
    "leagues and files of records do not keep the bots' seeds, so this request has another `seed` than the original"
)


class Decision(NamedTuple):
    """A request for a move, and what came of it in the match."""

    record: Record
    rules: Rules
    move: int
    request: protocol.Act[Any]
    has_true_seed: bool
    played: str | None
    """The bot's answer, or None if it had forfeited by then or faulted here."""
    note: str
    fault: Fault | None
    """The fault that the seat had at this decision or before it."""

    @property
    def bot(self) -> str:
        return (self.record.seats or [])[self.request.seat]

    @property
    def place(self) -> str:
        return f"match {self.record.match}, deal {self.request.deal}, move {self.move}"


def retry_command(source: Path, match: int, deal: int, move: int) -> str:
    return f"arena retry {as_argument(source)} --match {match} --deal {deal} --move {move}"


def seed_of(settings: Settings) -> int | None:
    """Return the seed that the bots' seeds were drawn from. A league deals from one that it never stores."""
    return None if settings.league else settings.seed


def replay_with_requests(record: Record, seed: int | None) -> Iterator[tuple[ReplayStep, ProtocolMatch]]:
    """Replay a sound record in a match that can write its requests. Without the run's `seed`, theirs are made up."""
    game = find_game(record.game)
    decks = [b"" if deal.misdeal else game.pack.deck(deal.deck or ()) for deal in record.deals]
    dealer = Dealer(game.pack, seed or 0, record.block or 0, decks)
    key = match_key(0, record.match or 0) if record.key is None else record.key
    match = ProtocolMatch(game, game.stored_rules(record.rules, record.rules_version), dealer, key)
    match.forfeit(*record.faults)
    return ((step, match) for step in replay_record(record, match))


def find_decision(record: Record, deal: int, move: int, run: RunReader | None) -> Decision:
    """Return a decision of a match, which comes from this `run` or else from a file."""
    if deal >= len(record.deals):
        raise InputError(f"match {record.match} has no deal {deal}. Its last is deal {len(record.deals) - 1}.")
    seed = seed_of(run.settings) if run else None
    choices = []
    for step, match in replay_with_requests(record, seed):
        if step.deal > deal:
            break
        if step.deal < deal or step.played is None or len(match.state.legal) < 2:
            continue
        if step.move != move:
            choices.append(step.move)
            continue
        request = match.act(*_clock_at(record, match.state.turn, run))
        request.id = FIRST_ID
        sent = _request_at_fault(run, record, request.seat, deal, move) if run else None
        # Decoding also parts the view from the state, with which it shares lists.
        request = sent or msgspec.json.decode(protocol.encode(request), type=protocol.Act[Any])
        fault = next(each for each in record.faults if each.seat == request.seat) if step.by_stand_in else None
        played = None if fault else step.played.text
        note = record.deals[deal].notes.get(str(move), "")
        return Decision(record, match.state.rules, move, request, bool(sent) or seed is not None, played, note, fault)
    where = f"deal {deal} of match {record.match}"
    is_forced = move < len(record.deals[deal].moves or ())
    problem = f"move {move} in {where} was forced, so no bot was asked" if is_forced else f"{where} has no move {move}"
    nearest = sorted(sorted(choices, key=lambda other: abs(other - move))[:4])
    hint = f"The nearest decisions are at moves {listed(map(str, nearest))}." if nearest else "It has no decisions."
    raise InputError(f"{problem}. {hint}")


def _clock_at(record: Record, seat: int, run: RunReader | None) -> tuple[int, int]:
    """Return a seat's time limit and its bank. What was left of a bank is not stored, so it is given as full."""
    if run is None or not record.seats:
        return Limits().time_ms, NO_BANK
    setup = run.settings.setup
    bot = run.settings.names.index(record.seats[seat])
    return setup.time_ms_of(bot), setup.bank_ms_of(bot) or NO_BANK


def _request_at_fault(run: RunReader, record: Record, seat: int, deal: int, move: int) -> protocol.Act[Any] | None:
    """Return the request as it was sent, if the bot faulted on it. The store keeps those whole, even in a league."""
    for row in run.faults_in(record.match or 0):
        if (row.seat, row.deal, row.move) == (seat, deal, move) and '"type":"act"' in row.request:
            return msgspec.json.decode(row.request, type=protocol.Act[Any])
    return None
