"""A match with people in it, which moves only when it is told to and can be saved at any point."""

from collections import deque
from typing import NamedTuple

from msgspec.structs import replace

from arena.apps.play.saved import SavedGame
from arena.core import protocol, records
from arena.core.errors import InputError
from arena.games.dealer import Dealer, match_key
from arena.games.moves import Move
from arena.games.registry import find_game
from arena.games.replayer import BrokenRecord, begin_deal, finish, replay_moves
from arena.games.rules import RulesError
from arena.games.state import State
from arena.referee.match import ProtocolMatch

RECENT_MOVES = 12


class MadeMove(NamedTuple):
    seat: int
    move: Move
    before: State
    after: State


class InteractiveMatch(ProtocolMatch):
    def __init__(self, saved: SavedGame, place: str = "") -> None:
        """Replay a saved game. If it breaks the rules, raise an InputError that names its file as `place`."""
        self._saved = saved
        self.players = saved.players
        self.moves = 0
        """The moves made so far. A browser sends it with a move, so that a stale one is refused."""
        self.recent: deque[MadeMove] = deque(maxlen=RECENT_MOVES)
        """The latest moves of this deal, each with the states before and after it."""
        self.deal_ends: list[State] = []
        self._notices: dict[int, list[str]] = {}
        try:
            game = find_game(saved.game)
            seed = int(saved.seed)
            rules = game.stored_rules(saved.rules, saved.rules_version)
            super().__init__(game, rules, Dealer(game.pack, seed), match_key(seed, 0))
            self._restore(saved)
        except RulesError as error:
            raise InputError(f"{place} was saved under rules that are not installed here: {error}") from None
        except ValueError as error:
            where = error.place if isinstance(error, BrokenRecord) else ""
            raise InputError(f"{place} is damaged{where}: {error}") from None

    def next_deal(self) -> None:
        super().next_deal()
        self.recent.clear()
        self._latest = self.state.copy()

    def play(self, choice: int, note: str = "") -> None:
        seat = self.state.turn
        move = self.state.legal[choice]
        super().play(choice, note)
        self.moves += 1
        self.recent.append(MadeMove(seat, move, self._latest, self.state.copy()))
        self._latest = self.recent[-1].after

    def request(self, time_ms: int) -> str:
        """Return the line that asks the seat to move."""
        return protocol.encode(self.act(time_ms)).decode()

    def take_notices(self, seat: int) -> list[str]:
        """Return the `deal_end` and `match_end` lines that this seat has not been sent."""
        return self._notices.pop(seat, [])

    def saved(self) -> SavedGame:
        """Return the game as it stands."""
        deals = [[(text, deal.notes.get(at, "")) for at, (_, text) in enumerate(deal.moves)] for deal in self.deals]
        rules = self.state.rules
        version = self.game.rules_version
        return replace(
            self._saved, game=self.game.name, rules=rules, rules_version=version, deals=deals, faults=self.faults
        )

    def record(self) -> records.Record:
        """Return the record, once the match is over."""
        # A review finds a player by name, so each person's must be unique.
        names = [player.name for player in self.players]
        for seat, player in enumerate(self.players):
            if player.bot is None and names.count(player.name) > 1:
                names[seat] += f" ({seat})"
        return records.Record(
            game=self.game.name,
            rules_version=self.game.rules_version,
            rules=self.state.rules,
            match=0,
            key=self.key,
            block=0,
            seats=names,
            deals=self.deal_records(),
            scores=self.scores(),
            ranks=self.ranks(),
            faults=self.faults,
        )

    def _restore(self, saved: SavedGame) -> None:
        seats = range(self.state.seats)
        if len(saved.players) != len(seats) or any(fault.seat not in seats for fault in saved.faults):
            raise BrokenRecord("its players or its faults do not fit the game's seats")
        self.forfeit(*saved.faults)
        for moves in saved.deals or [[]]:
            begin_deal(self)
            notes = {str(number): note for number, (_, note) in enumerate(moves)}
            finish(replay_moves(self, [(None, text) for text, _ in moves], notes))
        self._notices.clear()

    def _deal_ended(self) -> None:
        self.deal_ends.append(self.state.copy())
        for seat in range(self.state.seats):
            self._notices.setdefault(seat, []).extend(protocol.encode(each).decode() for each in self.notices(seat))
