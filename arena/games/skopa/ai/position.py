"""The position of Skopa for environments and champions. position.pxd gives the C types.

A ply is a whole move, as the kernel numbers it. Actions 0 to 39 play a card. If that can take in several ways, actions
40 to 79 then pick the table's cards one by one.
"""

from typing import Any

from arena.games import bits
from arena.games.parts import position
from arena.games.parts.features import FeatureWriter, recorder
from arena.games.parts.position import Position
from arena.games.rng import Rng
from arena.games.rules import Rules
from arena.games.skopa.ai import features, previews, standing
from arena.games.skopa.ai.search import Guesser, Search
from arena.games.skopa.ai.standing import Standing
from arena.games.skopa.ai.tracker import SkopaTracker
from arena.games.skopa.rules import codes, kernel
from arena.games.skopa.rules.cards import PACK
from arena.games.skopa.rules.moves import SkopaMove
from arena.games.skopa.rules.points import DealPoints, deal_points, point_kinds
from arena.games.skopa.rules.reconstruction import reconstruct
from arena.games.skopa.rules.view import SkopaView
from arena.games.state import State

STOCK = 3
"""The stock is the last holder, after up to three other seats."""
SLOTS = 20
"""Each value has a slot for its dinar, and one for its other three cards."""
SOLVED_HAND_SIZES = 2, 3
"""Larger hands can be dealt and played in too many ways."""


class SkopaPosition(Position):
    def __init__(self, rules: Rules) -> None:
        self._set_rules(rules, rules["players"], rules["target"])
        self.known = SkopaTracker()
        self.standing: Standing | None = None
        """This is set while the deal is played for the match."""

    def _set_rules(self, rules: Rules, players: int, target: int) -> None:
        self.set_sizes(players, STOCK + 1, SLOTS)
        self.rules = rules
        self.target = target
        self._clear_picks()
        for card in range(kernel.CARDS):
            self.slot_of[card] = (card >> 2) * 2 + (kernel.DINARI >> card & 1)

    def follow(self, state: State) -> None:
        match: Any = state
        self.known.start(match.position, state.dealer, state.scores())
        self.standing = None
        self._clear_picks()

    def load_view(self, view: SkopaView, seat: int) -> None:
        if seat < 0:
            seat = (view.dealer + 1 + len(view.history)) % self.seats
        deal, moves = reconstruct(view, seat, self.rules)
        self.known.start(deal, view.dealer, view.score)
        self.standing = None
        self._clear_picks()
        for move in moves:
            self.known.play(move)
        self.refresh()

    def copy(self) -> Position:
        other = SkopaPosition.__new__(SkopaPosition)
        other._set_rules(self.rules, self.seats, self.target)
        other.known = self.known.copy()
        other.standing = self.standing
        return other

    def play_for_match(self) -> None:
        sides = self.known.deal.sides
        self.standing = Standing(sides, [self.known.score[side] for side in range(sides)], self.target)

    def legal_moves(self) -> list[SkopaMove]:
        return codes.legal_moves(self.known.deal)

    def action_names(self) -> list[str]:
        return [*PACK.names, *[f"take {card}" for card in PACK.names]]

    def actions_of(self, move: SkopaMove) -> list[set[int]]:
        return [{PACK.numbers[move.card]}, {kernel.CARDS + PACK.numbers[name] for name in move.taken}]

    def legal_actions(self) -> int:
        deal = self.known.deal
        self.turn = deal.turn
        self.first_action = 0 if self.picked_card < 0 else kernel.CARDS
        return deal.hands[deal.turn] if self.picked_card < 0 else self.pickable

    def take_action(self, action: int) -> None:
        """Narrow the card's moves down to those that take all the picked cards, and play if only one is left."""
        if action < kernel.CARDS:
            self.picked_card = action
        else:
            self.picked_from_table |= bits.bit(action - kernel.CARDS)
        deal = self.known.deal
        self.pickable = 0
        fitting = 0
        last_fitting = 0
        move = deal.first_move_of(self.picked_card)
        while move >= 0:
            if move & self.picked_from_table == self.picked_from_table:
                fitting += 1
                last_fitting = move
                self.pickable |= move & kernel.ALL_CARDS ^ self.picked_from_table
            move = deal.next_move_of_card(move)
        if fitting == 1:
            self.known.play(last_fitting)
            self._clear_picks()

    def _clear_picks(self) -> None:
        self.picked_card = -1
        self.picked_from_table = 0

    def write_observation(self, writer: FeatureWriter, seat: int) -> None:
        features.write_observation(writer, self.known, seat, self.target)
        writer.one_hot("picked_card", self.picked_card, kernel.CARDS)
        writer.flags("picked_from_table", self.picked_from_table, kernel.CARDS)

    def preview_names(self) -> list[str]:
        return previews.NAMES

    def add_previews(self, observations: Any, masks: Any, counts: Any) -> None:
        layout = recorder()
        self.write_observation(layout, 0)
        offsets = {block.name: block.offset for block in layout.blocks or ()}
        previews.add(observations, masks, counts, offsets, self.known.deal.sides, self.known.deal.variant)

    def plies_of(self, move: SkopaMove) -> tuple[int, ...]:
        return (codes.code_of(move),)

    def apply(self, ply: int) -> None:
        self.known.play(ply)

    def refresh(self) -> None:
        deal = self.known.deal
        self.turn = deal.turn
        self.over = not deal.moves_left
        self.candidate_count = deal.list_moves(self.candidate_plies, position.MAX_CANDIDATES)
        self.known.order_suits()

    def write_information_set(self, writer: FeatureWriter) -> None:
        features.write_information_set(writer, self.known)
        features.write_standing(writer, self.known.deal, self.standing)

    def prepare_plies(self) -> None:
        self.expert = features.expert_features(self.known)

    def write_ply(self, writer: FeatureWriter, ply: int) -> None:
        features.write_move(writer, self.known, self.expert, ply)

    def write_secret_summary(self, writer: FeatureWriter) -> None:
        features.write_secret_summary(writer, self.known)

    def hidden(self, holder: int) -> int:
        deal = self.known.deal
        if holder == STOCK:
            return self.known.unseen() & ~(deal.hands[0] | deal.hands[1] | deal.hands[2] | deal.hands[3])
        return deal.hands[(deal.turn + holder + 1) % deal.players] if holder + 1 < deal.players else 0

    def set_hidden(self, holder: int, cards: int, rng: Rng) -> None:
        deal = self.known.deal
        if holder != STOCK:
            deal.hands[(deal.turn + holder + 1) % deal.players] = cards
            return
        for index in range(kernel.CARDS - deal.stock, kernel.CARDS):
            deal.deck[index] = kernel.random_card(cards, rng)
            cards ^= bits.bit(deal.deck[index])

    def side_of(self, seat: int) -> int:
        return seat % self.known.deal.sides

    def lead(self, seat: int) -> float:
        """Before the end of the deal, only the sweeps are sure."""
        deal = self.known.deal
        side = seat % deal.sides
        if deal.moves_left:
            return standing.lead_of(deal.sweeps, side, deal.sides)
        final = DealPoints()
        final.count(deal.piles, deal.sweeps, deal.variant)
        if self.standing is None:
            return standing.lead_of(final.totals, side, deal.sides)
        return self.standing.in_points(self.standing.value(final.totals, side), side)

    def stake(self) -> float:
        return 2.0

    def precedes_endgame(self) -> bool:
        """The endgame is the last hand of two players, in which each can tell the other's cards."""
        deal = self.known.deal
        return deal.players == 2 and deal.hand_size in SOLVED_HAND_SIZES and deal.stock == 2 * deal.hand_size

    def endgame_value(self, seat: int) -> float:
        deal = self.known.deal
        search = Search(deal, Guesser(deal.turn, self.known.unseen(), 0), bool(self.rules["setante_needs_all_suits"]))
        if self.standing is None:
            return search._solved_over_hands(seat)
        search.standing = self.standing
        return self.standing.in_points(search._solved_over_hands(seat), seat)

    def facts(self, seat: int) -> dict[str, float]:
        """Return the side's points of each kind as the piles lie, and the skope of the other sides."""
        deal = self.known.deal
        piles = [deal.piles[side] for side in range(deal.sides)]
        sweeps = [deal.sweeps[side] for side in range(deal.sides)]
        won = deal_points(piles, sweeps, deal.variant)[seat % deal.sides]
        others = sum(sweeps) - sweeps[seat % deal.sides]
        return {**dict(zip(point_kinds(deal.variant), won, strict=True)), "skope_against": others}
