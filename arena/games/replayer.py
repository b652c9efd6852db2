"""The replayer walks a driver through moves that were played before, and checks each against the rules.

Its functions are generators that stop before each move, so that the caller can look at the position.
"""

from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple

from arena.core import records
from arena.core.text import counted, listed, quoted, shorten
from arena.games.driver import Driver
from arena.games.moves import Move
from arena.games.registry import find_game


class BrokenRecord(ValueError):
    """The rules do not bear out what was written down."""

    def __init__(self, problem: str, deal: int | None = None, move: int | None = None) -> None:
        super().__init__(problem)
        self.place = "".join(f", {unit} {at}" for unit, at in (("deal", deal), ("move", move)) if at is not None)
        """The place follows the name of the match in a message, as in `, deal 1, move 3`."""


class IncompleteDeal(BrokenRecord):
    """A deal lacks its deck or its moves, so there is nothing to check."""


class ReplayStep(NamedTuple):
    """A step is one position of a replay. All steps share one `match`, so use each before taking the next."""

    match: Driver
    deal: int
    move: int
    """The move number counts the moves already made in this deal."""
    played: Move | None
    """The played move is the one about to be made, or None once the deal is over."""

    @property
    def by_stand_in(self) -> bool:
        """A stand-in makes the move if the seat to move has forfeited by this step."""
        turn = self.match.state.turn
        place = (self.deal, self.move)
        return any(fault.seat == turn and (fault.deal, fault.move) <= place for fault in self.match.faults)


def driver_for(record: records.Record) -> Driver:
    """Return the record's match before its first deal, with all its faults. Raise RulesError for unknown rules."""
    game = find_game(record.game)
    rules = game.stored_rules(record.rules, record.rules_version)

    def deck_of(deal: int) -> bytes:
        deck = game.pack.deck(record.deals[deal].deck or ())
        if reason := blank.voids_deal(deck):
            raise ValueError(f"{reason}, and a void deck is not recorded")
        return deck

    blank = game.start(rules)
    match = Driver(game, rules, deck_of)
    match.forfeit(*record.faults)
    return match


def replay_record(
    record: records.Record, match: Driver | None = None, skips_moves: bool = False
) -> Iterator[ReplayStep]:
    """Yield the position before each move of a record, and at the end of each deal.

    With `skips_moves`, moves are checked but need not be yielded, nor their notes kept. That is many times quicker.
    """
    match = match or driver_for(record)
    for number, deal in enumerate(record.deals):
        if deal.misdeal and deal.moves:
            raise BrokenRecord("a misdeal has no moves", number)
        if not deal.misdeal and (deal.deck is None or deal.moves is None):
            raise IncompleteDeal("a deal needs `deck` and `moves`, or `misdeal`", number)
        begin_deal(match, deal.misdeal)
        if deal.dealer not in (None, match.state.dealer):
            raise BrokenRecord(f"the dealer is seat {match.state.dealer}, not {shorten(str(deal.dealer))}", number)
        moves = deal.moves or []
        made = match.play_as_written(moves) if skips_moves else 0
        yield from replay_moves(match, moves[made:], deal.notes, made)
        _require_end_of_deal(match)
        yield ReplayStep(match, number, len(moves), None)
    if not match.state.over:
        raise BrokenRecord(
            f"the record ends after {counted(match.state.deals, 'deal')}, but the match does not. "
            "If it was cut short on purpose, give `max_deals` in its rules."
        )


def begin_deal(match: Driver, misdeal: bool = False) -> None:
    """Begin the next deal of a match that was written down."""
    number = match.state.deals
    _require_end_of_deal(match)
    if match.state.over:
        raise BrokenRecord(f"the match ends after deal {number - 1}, but the record goes on")
    try:
        match.misdeal() if misdeal else match.next_deal()
    except ValueError as error:
        raise BrokenRecord(str(error), number) from None


def replay_moves(
    match: Driver, moves: Iterable[tuple[int | None, str]], notes: Mapping[str, str], first: int = 0
) -> Iterator[ReplayStep]:
    """Yield the position before each written move of the present deal. A move need not name its seat.

    `first` is the number of the first of these moves.
    """
    state = match.state
    deal = match.state.deals - 1
    for number, (seat, text) in enumerate(moves, first):
        if match.between_deals:
            raise BrokenRecord(f"{quoted(text)} comes after the end of the deal", deal, number)
        if seat not in (None, state.turn):
            problem = f"seat {shorten(str(seat))} plays {quoted(text)}, but it is seat {state.turn}'s turn"
            raise BrokenRecord(problem, deal, number)
        if (choice := match.find(text)) is None:
            legal = listed(map(str, state.legal), 12)
            raise BrokenRecord(
                f"seat {state.turn} cannot play {quoted(text)}; the legal moves are {legal}", deal, number
            )
        yield ReplayStep(match, deal, number, state.legal[choice])
        match.play(choice, notes.get(str(number), "") if notes else "")


def replay_choices(match: Driver, choices: Iterable[int], notes: Mapping[int, str] = {}) -> Iterator[int]:
    """Replay a match as the store keeps it, yielding each place in `legal` before it is played.

    The notes are keyed by the number of their move in the whole match.
    """
    state = match.state
    for number, choice in enumerate(choices):
        if not state.legal:
            match.next_deal()
        yield choice
        match.play(choice, notes.get(number, ""))


def replay_deals(match: Driver, choices: list[int]) -> Iterator[int]:
    """Replay a stored match a deal at a time, which is far quicker than `replay_choices`.

    After each deal, yield the index of its first move in `choices`.
    """
    state = match.state
    start = 0
    while start < len(choices):
        match.next_deal()
        state.play_stored(choices, start)
        yield start
        start += len(state.history)


def replay_whole(
    match: Driver, choices: list[int], notes: Mapping[int, str], stats: Mapping[int, dict[str, float]] = {}
) -> None:
    """Replay a stored match, and give each deal its part of the choices, notes and stats."""
    for start in replay_deals(match, choices):
        deal = match.deals[-1]
        end = start + len(deal.moves)
        deal.choices = choices[start:end]
        if notes:
            deal.notes = {number - start: notes[number] for number in range(start, end) if notes.get(number)}
        if stats:
            deal.stats = {number - start: stats[number] for number in range(start, end) if number in stats}


def finish(replay: Iterable[object]) -> None:
    """Take a replay to its end without looking at it."""
    for _ in replay:
        pass


def _require_end_of_deal(match: Driver) -> None:
    state = match.state
    if not match.between_deals:
        problem = f"the moves end, but seat {state.turn} is still to play"
        raise BrokenRecord(problem, state.deals - 1, len(state.history))
