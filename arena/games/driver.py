# cython: auto_pickle=True
"""The driver steps a match, whoever makes its moves: bots, people, a learner or a record.

It runs for every move of a tournament, so driver.pxd gives its C types.
"""

import copy
from collections.abc import Callable, Sequence
from typing import Self, TypeVar

import msgspec

from arena.core import records
from arena.games.dealer import dealt_again
from arena.games.moves import Move
from arena.games.parts.json_buffer import JsonBuffer
from arena.games.rules import Game, Rules
from arena.games.state import NOBODY, State

ValueT = TypeVar("ValueT")


class PlayedDeal(msgspec.Struct, gc=False):
    """A played deal holds its deck and the moves made so far."""

    dealer: int
    deck: bytes | None
    """A misdeal has no deck."""
    moves: list[tuple[int, str]]
    choices: list[int] = []
    """Each move is also kept as its index in `legal`, which is how the store holds it."""
    notes: dict[int, str] = {}
    """The bots' notes are keyed by the number of their move in the deal."""
    stats: dict[int, dict[str, float]] = {}
    """So are the numbers that the bots gave with their moves."""


def playable_deck(game: Game, state: State, deck: bytes) -> bytes:
    """Return a deck, or the one that takes its place if the rules have it dealt again."""
    while state.voids_deal(deck):
        deck = dealt_again(game.pack, deck)
    return deck


class Driver:
    """A driver deals, plays the moves that it is given, stands in after a forfeit, and keeps all that happened.

    `decks` gives the deck of each deal by its number.
    """

    def __init__(self, game: Game, rules: Rules, decks: Callable[[int], bytes]) -> None:
        self.game = game
        self.state = game.start(rules)
        self.sides = game.sides(rules)
        self.deals: list[PlayedDeal] = []
        self.faults: list[records.Fault] = []
        self.forfeited: frozenset[int] = frozenset()
        """A seat that has faulted is forfeited, and a stand-in makes its moves."""
        self._decks = decks

    @property
    def between_deals(self) -> bool:
        """The match also counts as between deals before the first and after the last."""
        return self.state.turn == NOBODY

    def next_deal(self) -> None:
        state = self.state
        deck = playable_deck(self.game, state, self._decks(state.deals))
        state.deal(deck)
        self.deals.append(PlayedDeal(state.dealer, deck, state.history))

    def enter_deal(self, view: object, seat: int, hands: list[int], aside: list[int]) -> None:
        """Begin a deal in the middle, as `State.enter` does. It has no deck, so it cannot be recorded."""
        self.state.enter(view, seat, hands, aside)
        self.deals.append(PlayedDeal(self.state.dealer, b"", self.state.history))

    def misdeal(self) -> None:
        self.state.misdeal()
        self.deals.append(PlayedDeal(self.state.dealer, None, []))

    def find(self, text: str) -> int | None:
        """Return the index in `legal` of a move as someone wrote it, or None if it is not there."""
        try:
            return self.state.legal.index(self.game.move_type.parse(text))
        except ValueError:
            return None

    def play(self, choice: int, note: str = "") -> None:
        """Make the move at this index in `legal`."""
        state = self.state
        deal = self.deals[-1]
        if note:
            deal.notes[len(deal.choices)] = note
        state.play(choice)
        deal.choices.append(choice)
        if state.turn < 0:
            self._deal_ended()

    def play_as_written(self, moves: list[tuple[int, str]]) -> int:
        """Make these moves for as long as each is due from its seat, and spelt as in `legal`. Return how many were."""
        state = self.state
        legal = JsonBuffer()
        made = 0
        for seat, text in moves:
            if seat != state.turn:
                break
            legal.size = 0
            state.write_legal(legal)
            legal.close()
            choice = legal.index_in_list(text, 0)
            if choice < 0:
                break
            self.play(choice)
            made += 1
        return made

    def last_move(self) -> tuple[int, Move]:
        """Return the seat that has just moved, and its move."""
        seat, text = self.state.history[-1]
        return seat, self.game.move_type.parse(text)

    @property
    def needs_decision(self) -> bool:
        """A decision is needed if the seat to move has several legal moves and has not forfeited."""
        return self.state.has_choice() and self.state.turn not in self.forfeited

    def play_unasked(self) -> None:
        """Make the only legal move, or the move of a stand-in."""
        self.play(self.game.stand_in(self.state.legal))

    def advance(self) -> bool:
        """Deal and make automatic moves until a seat has a decision. Return False if the match ends first."""
        state = self.state
        while not state.has_choice() or (self.forfeited and state.turn in self.forfeited):
            if state.turn >= 0:
                self.play(self.game.stand_in(state.legal) if state.has_choice() else 0)
            elif state.over:
                return False
            else:
                self.next_deal()
        return True

    def forfeit(self, *faults: records.Fault) -> None:
        """Charge faults. A stand-in finishes each such seat, and its side ranks below all that did not forfeit."""
        self.faults = sorted([*self.faults, *faults], key=lambda each: (each.deal, each.move, each.seat))
        self.forfeited |= {fault.seat for fault in faults}

    def forfeited_sides(self) -> set[int]:
        return {self.sides[seat] for seat in self.forfeited}

    def side_ranks(self) -> list[int]:
        """Return for each side 1 plus the number of sides ahead of it."""
        guilty = self.forfeited_sides()
        keys = [(side not in guilty, value) for side, value in enumerate(self.state.ranking_scores())]
        return [1 + sum(other > key for other in keys) for key in keys]

    def scores(self) -> list[int]:
        """Return each seat's score, after the deals scored so far."""
        return self.by_seat(self.state.scores())

    def ranks(self) -> list[int]:
        """Return each seat's rank, after the deals scored so far."""
        return self.by_seat(self.side_ranks())

    def by_seat(self, by_side: Sequence[ValueT]) -> list[ValueT]:
        return [by_side[side] for side in self.sides]

    def choices(self) -> list[int]:
        """Return every move of the match as its index in `legal`."""
        return [choice for deal in self.deals for choice in deal.choices]

    def deal_records(self) -> list[records.DealRecord]:
        """Return the deals as a match record has them."""
        names = self.game.pack.names
        return [
            records.DealRecord(deal.dealer, misdeal=True)
            if deal.deck is None
            else records.DealRecord(
                deal.dealer,
                [names[card] for card in deal.deck],
                deal.moves,
                {str(move): note for move, note in deal.notes.items()},
                stats={str(move): stats for move, stats in deal.stats.items()},
            )
            for deal in self.deals
        ]

    def copy(self) -> Self:
        """Return a match that goes on by itself from here, with the same decks to come."""
        duplicate = copy.copy(self)
        duplicate.state = self.state.copy()
        duplicate.deals = self.deals.copy()
        if not self.between_deals:
            deal = self.deals[-1]
            duplicate.deals[-1] = PlayedDeal(
                deal.dealer, deal.deck, duplicate.state.history, [*deal.choices], {**deal.notes}, {**deal.stats}
            )
        return duplicate

    def _deal_ended(self) -> None:
        """A subclass may act here, before the next deal replaces the state's view of this one."""
