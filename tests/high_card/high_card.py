"""High card is a whole game for the arena in a package of its own. It has rules, and none of the optional parts.

Two players get `hand_size` cards each. They take turns to show one, and the higher of each two scores a point.
"""

from types import MappingProxyType

import msgspec

from arena.games.moves import Move
from arena.games.pack import Pack
from arena.games.rules import MAX_DEALS, Game, Option
from arena.games.state import State

PACK = Pack("ABCDEFGHIJKL")


class Show(Move, frozen=True):
    card: str

    @classmethod
    def parse(cls, text):
        (card,) = PACK.in_order([text.strip().upper()])
        return cls(card)

    def __str__(self):
        return self.card


class View(msgspec.Struct):
    hand: list[str]
    score: list[int]
    history: list[tuple[int, str]]


class HighCardState(State):
    def __init__(self, rules):
        super().__init__(rules, seats=2)
        # These are replaced, never changed, so a copy of the state can share them.
        self.hands, self.score, self.shown = {}, [0, 0], None

    def deal(self, deck):
        self._begin_deal()
        size, first = self.rules["hand_size"], 1 - self.dealer
        cards = [PACK.names[card] for card in deck]
        self.hands = {first: sorted(cards[:size]), self.dealer: sorted(cards[size : 2 * size])}
        self._give_turn(first)

    def play(self, choice):
        seat, move = self.turn, self.legal[choice]
        self.history.append((seat, move.text))
        self.hands = self.hands | {seat: [card for card in self.hands[seat] if card != move.card]}
        if self.shown is None:
            self.shown = move.card
        else:
            winner, self.shown = seat if move.card > self.shown else 1 - seat, None
            self.score = [points + (side == winner) for side, points in enumerate(self.score)]
        if self.hands[1 - seat]:
            self._give_turn(1 - seat)
        else:
            self._end_deal(decided=max(self.score) >= self.rules["target"])

    def view(self, seat):
        return View(self.hands[seat], self.score, self.history)

    def scores(self):
        return self.score

    def _give_turn(self, seat):
        self.turn, self.legal = seat, [Show(card) for card in self.hands[seat]]


class HighCard(Game):
    name = "highcard"
    pack = PACK
    move_type = Show
    view_type = View
    options = MappingProxyType(
        {"hand_size": Option(3, range(1, 7)), "target": Option(5, range(1, 101)), "max_deals": MAX_DEALS}
    )
    presets = MappingProxyType({"long": {"hand_size": 6, "target": 20}})

    def sides(self, rules):
        return 0, 1

    def start(self, rules):
        return HighCardState(rules)


GAME = HighCard()
