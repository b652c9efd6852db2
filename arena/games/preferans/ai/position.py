"""The position of Preferans for environments and champions. position.pxd gives the C types.

A ply is the same as an action, with the numbers of rules/actions.py. A discard takes two.
"""

from collections.abc import Sequence
from typing import Any

from arena.games import bits
from arena.games.parts.features import FeatureWriter
from arena.games.parts.position import Position
from arena.games.preferans.ai import features
from arena.games.preferans.ai.tracker import PreferansTracker, switches_of
from arena.games.preferans.rules import codes, kernel
from arena.games.preferans.rules.cards import CONTRACTS, PACK
from arena.games.preferans.rules.deal import PreferansDeal
from arena.games.preferans.rules.ledger import Ledger
from arena.games.preferans.rules.moves import PreferansMove
from arena.games.preferans.rules.reconstruction import checked_sheet, place_cards, replay_anyhow
from arena.games.preferans.rules.tradition import has_tradition
from arena.games.preferans.rules.view import PreferansView
from arena.games.rng import Rng
from arena.games.rules import Rules
from arena.games.state import State

CARDS = 32
ASIDE = 2
"""The talon, and later the discard, is the last holder, after the two other seats."""
REFA_WORTH = 18.0
"""A refa in hand is worth about as many points as its holder's next contract will bring without it."""
CALLS = "pass", "bid", *CONTRACTS.values(), "defend", "stay"
TRADITIONAL_CALLS = *CALLS, "igra", "call", "kontra"


class PreferansPosition(Position):
    def __init__(self, rules: Rules) -> None:
        self.set_sizes(3, ASIDE + 1, CARDS)
        self.rules = rules
        self.first_bula = rules["bula"]
        self.switches = switches_of(rules)
        self.highest_kontra = rules["kontra"]
        self.is_traditional = has_tradition(rules)
        self.known = PreferansTracker()
        self.opening: PreferansDeal | None = None
        """A position that comes from a view has its deal as it began, with any hands, and the `calls` before play."""
        self.calls: list[int] = []

    def follow(self, state: State) -> None:
        match: Any = state
        self.known.start(match.position, match.ledger)
        self.opening = None

    def load_view(self, view: PreferansView, seat: int) -> None:
        sheet = checked_sheet(view, self.rules)
        deal, actions = replay_anyhow(view, self.rules)
        self.known.start(deal, Ledger(*sheet))
        self.opening = deal.copy()
        self.calls = []
        for action in actions:
            if deal.tricks is None:
                self.calls.append(action)
            self.known.play(action)
        if seat < 0 and deal.phase == "over":
            raise ValueError("the deal is over, so nobody is to move")
        place_cards(deal, view, deal.turn if seat < 0 else seat)
        self.refresh()

    def copy(self) -> Position:
        other = PreferansPosition.__new__(PreferansPosition)
        other.set_sizes(3, ASIDE + 1, CARDS)
        other.rules = self.rules
        other.first_bula = self.first_bula
        other.switches = self.switches
        other.highest_kontra = self.highest_kontra
        other.is_traditional = self.is_traditional
        other.known = self.known.copy()
        other.opening = self.opening
        other.calls = self.calls
        return other

    def legal_moves(self) -> Sequence[PreferansMove]:
        return () if self.over else codes.legal_moves(self.known.deal)

    def action_names(self) -> list[str]:
        return [*PACK.names, *(TRADITIONAL_CALLS if self.is_traditional else CALLS)]

    def actions_of(self, move: PreferansMove) -> list[set[int]]:
        return [set(self.plies_of(move))]

    def legal_actions(self) -> int:
        deal = self.known.deal
        self.turn = deal.turn
        return 0 if deal.is_over() else deal.legal() & ~self.known.picked

    def take_action(self, action: int) -> None:
        self.known.play(action)

    def write_observation(self, writer: FeatureWriter, seat: int) -> None:
        features.write_observation(writer, self.known, seat, self.first_bula)
        if self.is_traditional:
            features.write_traditional_observation(writer, self.known, seat)
        writer.flags("picked_cards", self.known.picked, CARDS)
        writer.block("picked_calls", len(TRADITIONAL_CALLS if self.is_traditional else CALLS))

    def plies_of(self, move: PreferansMove) -> tuple[int, ...]:
        return tuple([codes.ACTIONS[name] for name in move.cards or [move.text]])

    def apply(self, ply: int) -> None:
        self.known.play(ply)

    def refresh(self) -> None:
        known = self.known
        legal = self.legal_actions()
        self.over = not legal
        self.candidate_count = 0
        if self.over:
            return
        known.order_cards()
        for card in range(CARDS):
            self.slot_of[card] = known.slots[card]
        live = known.live()
        rest = legal
        while rest:
            action = bits.lowest(rest)
            rest &= rest - 1
            # The cards of an unbroken run are as good as each other, so only the lowest is a candidate.
            lower = live & kernel.suit_cards(action >> 3) & (bits.bit(action) - 1) if action < CARDS else 0
            if not lower or not legal >> bits.highest(lower) & 1:
                self.add_candidate(action)

    def candidate_like(self, ply: int) -> int:
        index = self.candidate_count - 1
        while index > 0 and self.candidate(index) > ply:
            index -= 1
        return self.candidate(index)

    def write_information_set(self, writer: FeatureWriter) -> None:
        features.write_information_set(writer, self.known, self.switches, self.highest_kontra)

    def write_ply(self, writer: FeatureWriter, ply: int) -> None:
        features.write_action(writer, self.known, ply)

    def write_secret_summary(self, writer: FeatureWriter) -> None:
        features.write_secret_summary(writer, self.known)

    def hidden(self, holder: int) -> int:
        deal = self.known.deal
        if holder != ASIDE:
            return deal.hand((deal.turn + holder + 1) % 3)
        if not deal.shows_talon():
            return deal.talon
        return 0 if deal.turn == deal.terms.declarer else deal.discard

    def set_hidden(self, holder: int, cards: int, rng: Rng) -> None:
        deal = self.known.deal
        if holder == ASIDE:
            deal.set_aside(cards)
        else:
            deal.set_hand((deal.turn + holder + 1) % 3, cards)

    def excluded(self, holder: int) -> int:
        if holder == ASIDE:
            return 0
        deal = self.known.deal
        seat = (deal.turn + holder + 1) % 3
        talon = deal.talon if deal.shows_talon() and seat != deal.terms.declarer else 0
        return kernel.cards_of_suits(self.known.voids[seat]) | talon

    def others_calls(self) -> list[tuple[Position, int]]:
        """These are all the decisions before play, the discard too. The cards played add little to the belief."""
        if self.opening is None:
            return []
        now = self.known.deal
        deal = self.opening.copy()
        deal.talon = now.talon
        for seat in range(3):
            cards = now.hand(seat) | self.known.played[seat]
            took_talon = seat == now.terms.declarer and now.shows_talon()
            deal.set_hand(seat, (cards | now.discard) & ~now.talon if took_talon else cards)
        replay: Any = self.copy()
        replay.known.start(deal, self.known.ledger)
        discard = now.discard
        found = []
        for action in self.calls:
            if action < CARDS:
                action = bits.lowest(discard)
                discard &= discard - 1
            if deal.turn != now.turn:
                before = replay.copy()
                before.refresh()
                found.append((before, before.candidate_like(action)))
            replay.known.play(action)
        return found

    def lead(self, seat: int) -> float:
        """Nothing is written on the sheet before the end of the deal. Refe are worth nothing once the match is over."""
        if not self.over:
            return 0.0
        before = self.known.ledger
        after = before.after(self.known.deal.terms)
        goes_on = not after.ends_match(bool(self.rules["sum_to_zero"]))
        refas = 0.0
        for other in range(3):
            refas += (goes_on * after.refas[other] - before.refas[other]) * ((other == seat) - 1 / 3.0)
        return (after.thirds(seat) - before.thirds(seat)) / 3.0 + REFA_WORTH * refas

    def stake(self) -> float:
        terms = self.known.deal.terms
        if terms.declarer < 0:
            return 50.0
        stake = 5.0 * terms.value() if terms.contract else 40.0
        return 2 * stake if self.known.ledger.refas[terms.declarer] else stake

    def facts(self, seat: int) -> dict[str, float]:
        """Return who has declared what, and how that has ended. `stake` is what the declarer's bula changes by."""
        terms = self.known.deal.terms
        declares = terms.declarer == seat
        made = terms.contract > 0 and terms.made()
        has_duty = terms.contract > 0 and not declares and terms.is_played() and terms.answers_for(seat)
        stake = terms.value() * (1 + (self.known.ledger.refas[terms.declarer] > 0)) if terms.contract else 0
        return {
            "declares": declares,
            "made": made,
            "declares_and_makes": declares and made,
            "falls_short": has_duty and terms.falls_short(seat),
            "tricks": terms.won[seat],
            "stake": stake,
            "own_stake": stake * declares,
            **{name: declares and terms.contract == number for number, name in CONTRACTS.items()},
        }
