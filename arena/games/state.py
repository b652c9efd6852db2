# cython: auto_pickle=True
"""Each game has its own kind of state. The driver reads one at every move, so state.pxd gives the C types."""

import copy
from collections.abc import Mapping, Sequence
from typing import Any, Self

import msgspec

from arena.games.parts.json_buffer import JsonBuffer
from arena.games.rules import Game, Rules, RulesError

NOBODY = -1
"""It is nobody's turn between deals and after the match."""
USUAL_VIEW_BYTES = 1000


class State:
    """A state is one match under the rules. It holds no randomness and knows nothing of bots or faults."""

    def __init__(self, rules: Rules, seats: int) -> None:
        self.rules = rules
        self.seats = seats
        self._legal: Sequence[Any] | None = ()
        self._begin_match()
        self.history: list[tuple[int, str]] = []
        """The history holds each move of this deal with its seat, as views and records show it."""

    @property
    def legal(self) -> Sequence[Any]:
        """Stored matches hold indices in the list of legal moves, so its order must never change."""
        if self._legal is None:
            self._legal = self._list_legal()
        return self._legal

    @legal.setter
    def legal(self, moves: Sequence[Any]) -> None:
        self._legal = moves

    def has_choice(self) -> bool:
        return len(self._legal or self.legal) > 1

    def write_legal(self, buffer: JsonBuffer) -> None:
        """Write each legal move as JSON, with a comma."""
        for move in self._legal or self.legal:
            buffer.string(move.text)
            buffer.put(ord(","))

    def deal(self, deck: bytes) -> None:
        """Begin the next deal, by `_begin_deal`. The deck holds every card of the pack, top first."""
        raise NotImplementedError

    def play(self, choice: int) -> None:
        """Make the move at this index in `legal`, and add it to `history`. A deal's last move calls `_end_deal`."""
        raise NotImplementedError

    def play_stored(self, choices: list[int], start: int) -> None:
        """Finish the deal by the indices in `legal` from `start` on. Raise IndexError if they do not fit."""
        while self.legal:
            self.play(choices[start])
            start += 1

    def score_deal(self) -> None:
        """Score a deal that a `Position` has played to its end without calling `play`."""

    def renewed(self, game: Game) -> "State":
        """Return a state before its first deal. A game may reset and return this one, which is quicker."""
        return game.start(self.rules)

    def view(self, seat: int) -> msgspec.Struct:
        """Return all that the seat may know. It shares lists with the state, so encode it before the next move."""
        raise NotImplementedError

    def write_view(self, buffer: JsonBuffer, seat: int) -> None:
        """Write the view's JSON. A game overrides this if it can write the same bytes faster."""
        buffer.add(msgspec.json.encode(self.view(seat)))

    def view_json(self, seat: int) -> bytes:
        buffer = JsonBuffer(USUAL_VIEW_BYTES)
        self.write_view(buffer, seat)
        return buffer.between(0, buffer.size)

    def scores(self) -> list[int]:
        """Return each side's score as the match stands."""
        raise NotImplementedError

    def ranking_scores(self) -> list[int]:
        """Return the number by which each side is ranked, which may be finer than its score."""
        return self.scores()

    def counters(self) -> list[list[int]]:
        """Return each side's values of what `Scoring.counters` names."""
        return [[] for _ in self.scores()]

    def phase(self) -> int:
        """Return the index of the deal's present phase among the game's `phases`."""
        return 0

    def standing(self) -> dict[str, Any]:
        """Return what the match carries from deal to deal, as lists under the names that the view gives them."""
        return {}

    def set_standing(self, standing: Mapping[str, Any]) -> None:
        """Start from a standing in the shape of `standing`. Raise RulesError if no match can go on from it."""

    def enter(self, view: Any, seat: int, hands: list[int], aside: list[int]) -> None:
        """Begin a deal in the middle, as a seat saw it. Raise ValueError unless the other cards can lie like this."""
        raise RulesError("this game cannot be played on from a view")

    def misdeal(self) -> None:
        raise RulesError("this game has no misdeal")

    def voids_deal(self, deck: bytes) -> str:
        """Return why the rules would have this deck dealt again, or nothing if it stands."""
        return ""

    def variation(self) -> str:
        """Say which rule makes the present decision unlike those of the default game, to explain a bot's fault."""
        return ""

    def copy(self) -> Self:
        """Return an independent copy. Subclasses copy whatever they change in place."""
        duplicate = copy.copy(self)
        duplicate.history = self.history.copy()
        return duplicate

    def _list_legal(self) -> Sequence[Any]:
        """A game that can do without the list in a tournament sets `_legal` to None, and makes it here on demand."""
        raise NotImplementedError

    def _begin_match(self) -> None:
        self.turn = NOBODY
        self.over = False
        self.deals = 0
        self.dealer = self.next_dealer = self.seats - 1
        self._legal = ()

    def _begin_deal(self) -> None:
        self.dealer = self.next_dealer
        self.next_dealer = (self.next_dealer + 1) % self.seats
        self.deals += 1
        self.history = []

    def _end_deal(self, decided: bool) -> None:
        self.turn = NOBODY
        self._legal = ()
        self.over = decided or self.deals >= self.rules["max_deals"]
