# cython: auto_pickle=True
"""A Skopa match adds up the points of its deals until one side leads alone at or above the target."""

from collections.abc import Mapping
from typing import Any, Self

from arena.games import bits
from arena.games.parts.json_buffer import HistoryJson, JsonBuffer
from arena.games.rules import Game, Rules, RulesError
from arena.games.skopa.rules import codes, points
from arena.games.skopa.rules.cards import PACK
from arena.games.skopa.rules.kernel import Deal
from arena.games.skopa.rules.moves import SkopaMove
from arena.games.skopa.rules.points import DealPoints
from arena.games.skopa.rules.reconstruction import hand_sizes, reconstruct, unseen_cards
from arena.games.skopa.rules.variants import variant_of
from arena.games.skopa.rules.view import SkopaView
from arena.games.state import State

MISDEAL_POINTS = 4
LOWEST_KING = PACK.numbers["10B"]


class SkopaState(State):
    def __init__(self, rules: Rules, sides: int) -> None:
        State.__init__(self, rules, rules["players"])
        self._sides = sides
        self._variant = variant_of(rules)
        self.position: Deal | None = None
        """The kernel holds the present deal."""
        self._history_json = HistoryJson()
        self._clear_score()

    def _clear_score(self) -> None:
        self._points_by_kind = [0] * 21
        """These are the match's sums of `DealPoints.by_kind`."""
        # The lists below are replaced, never changed, so copies and views can share them.
        self._totals = [0] * self._sides
        self._before = self._totals
        self._points: list[int] | None = None

    def renewed(self, game: Game) -> State:
        self._begin_match()
        self._clear_score()
        return self

    def deal(self, deck: bytes) -> None:
        self._begin_deal()
        self._before = self._totals
        self._points = None
        hand_size = self.rules["hand_size"]
        table_cards = self.rules["table_cards"]
        self.position = Deal(deck, self.seats, hand_size, table_cards, self.dealer, self._variant)
        self.turn = self.position.turn
        self._legal = None

    def voids_deal(self, deck: bytes) -> str:
        if not self.rules["redeal_kings"]:
            return ""
        table = deck[self.seats * self.rules["hand_size"] :][: self.rules["table_cards"]]
        kings = len([card for card in table if card >= LOWEST_KING])
        return f"with {kings} kings on the table, redeal_kings has the cards dealt again" if kings >= 3 else ""

    def variation(self) -> str:
        if self.rules["fifteen"]:
            return "where the rule fifteen changes what a card takes"
        with_ace = self.rules["ace_takes_all"] and any(move.card[:-1] == "1" and move.taken for move in self.legal)
        return "where the rule ace_takes_all changes what an ace takes" if with_ace else ""

    def misdeal(self) -> None:
        self._begin_deal()
        dealing_side = self.dealer % self._sides
        self._add([0 if side == dealing_side else MISDEAL_POINTS for side in range(self._sides)])

    def play(self, choice: int) -> None:
        deal = self.position
        assert deal is not None
        codes.play_at(deal, choice, self.history)
        if deal.moves_left:
            self.turn = deal.turn
            self._legal = None
        else:
            self.score_deal()

    def play_stored(self, choices: list[int], start: int) -> None:
        deal = self.position
        assert deal is not None
        for index in range(start, start + deal.moves_left):
            codes.play_at(deal, choices[index], self.history)
        self.score_deal()

    def score_deal(self) -> None:
        deal = self.position
        assert deal is not None
        counted = DealPoints()
        counted.count(deal.piles, deal.sweeps, self._variant)
        for index in range(21):
            self._points_by_kind[index] += counted.by_kind[index]
        self._add([counted.totals[side] for side in range(self._sides)])

    def has_choice(self) -> bool:
        return self.turn >= 0 and self.position is not None and self.position.has_choice()

    def write_legal(self, buffer: JsonBuffer) -> None:
        assert self.position is not None
        codes.write_legal(buffer, self.position)

    def view(self, seat: int) -> SkopaView:
        assert self.position is not None
        return codes.view_of(self.position, seat, self.dealer, self._before, self.history, self._points)

    def write_view(self, buffer: JsonBuffer, seat: int) -> None:
        if not bits.COMPILED or self.position is None or self._points is not None:
            State.write_view(self, buffer, seat)
        else:
            codes.write_view(buffer, self.position, seat, self.dealer, self._before, self.history, self._history_json)

    def scores(self) -> list[int]:
        return self._totals

    def counters(self) -> list[list[int]]:
        return points.by_side(self._points_by_kind, self._sides, self._variant)

    def takings(self) -> dict[str, object]:
        """Return by seat its captures in the present deal, and its side's cards and skope."""
        deal = self.position
        assert deal is not None
        captures = [0] * self.seats
        for seat, text in self.history:
            if ":" in text:
                captures[seat] += 1
        cards = []
        sweeps = []
        for place in range(self.seats):
            cards.append(bits.count(deal.piles[place % self._sides]))
            sweeps.append(deal.sweeps[place % self._sides])
        return {"tricks": captures, "cards": cards, "sweeps": sweeps}

    def standing(self) -> dict[str, Any]:
        return {"score": self._totals}

    def set_standing(self, standing: Mapping[str, Any]) -> None:
        self._totals = self._before = list(standing["score"])
        if min(self._totals) < 0 or points.is_won(self._totals, self.rules["target"]):
            raise RulesError(f"no match to {self.rules['target']} goes on from the score {self._totals}")

    def enter(self, view: SkopaView, seat: int, hands: list[int], aside: list[int]) -> None:
        if view.points is not None:
            raise ValueError("the deal is over")
        sizes = hand_sizes(view, self.rules)
        guessed = sum(hands) + sum(1 << card for card in aside)
        if [hand.bit_count() for hand in hands] != sizes or len(aside) != view.stock:
            raise ValueError(f"the sample must have hands of {sizes} cards, and {view.stock} aside")
        if guessed != hands[seat] + unseen_cards(view):
            raise ValueError("the sample must hold each card that the seat has not seen, once")
        deal, moves = reconstruct(view, seat, self.rules, hands, aside)
        for move in moves:
            deal.play(move)
        self._begin_deal()
        self.history = list(view.history)
        self.position = deal
        self.turn = deal.turn
        self._legal = None

    def copy(self) -> Self:
        duplicate = State.copy(self)
        duplicate.position = self.position and self.position.copy()
        duplicate._points_by_kind = list(self._points_by_kind)
        return duplicate

    def _list_legal(self) -> list[SkopaMove]:
        assert self.position is not None
        return codes.legal_moves(self.position)

    def _add(self, gains: list[int]) -> None:
        self._points = gains
        self._totals = [self._totals[side] + gains[side] for side in range(self._sides)]
        self._end_deal(points.is_won(self._totals, self.rules["target"]))
