"""Žika's determinizations: deals that agree with the cards he has seen, weighted by the others' moves' likelihood.

The likelihood of the bids, the discard and the defence is our own heuristic.
"""

from collections.abc import Sequence
from math import exp
from random import Random

from zika_hands import best_ten, best_worth, contracts_by_worth, discards, worth

from arena.sdk import PreferansView
from arena.search.preferans import ASIDE, BETL, LOWEST_BID, NUMBERS, PACK, HiddenCards

WORTH_TO_BID = 4.9
"""The worth of ten cards, in tricks, at which a sensible player bids half of the time."""
IGRA_MARGIN = 0.8
"""The extra tricks that a player wants for an igra."""
SANS_MARGIN = 1.2
"""The extra tricks that a player wants for a sans that may be doubled."""
WORTH_TO_CALL = {"call": 2.0, "kontra": 2.6, "subkontra": 3.5}
"""The `defence_worth` that a defender usually has for each call."""
EPSILON = 0.02
"""The probability that a player bids whatever his hand, and likewise that he passes."""


def bid_probability(tricks: float) -> float:
    return EPSILON + (1 - 2 * EPSILON) / (1 + exp(min(3 * (WORTH_TO_BID - tricks), 30)))


def igra_contracts(named: int) -> Sequence[int]:
    """Return the contracts that an igra may stand for. One that names none is in a suit."""
    return [named] if named else range(LOWEST_BID, BETL)


class DealSampler:
    def __init__(self, view: PreferansView, seat: int, seed: int, may_be_doubled: bool) -> None:
        self._may_be_doubled = may_be_doubled
        self.hidden = HiddenCards(view, seat)
        self._view = view
        self._seat = seat
        self._rng = Random(seed)
        self._contract = NUMBERS.get(view.contract or "", 0)
        self._talon = PACK.mask(view.talon or ())
        self.highest_bid: dict[int, int] = {}
        self.passed_at: dict[int, int] = {}
        self._answers: dict[int, bool] = {}
        self.igre: dict[int, int] = {}
        """For each seat that has offered igra, the contract that it named, or 0."""
        self._calls: dict[int, str] = {}
        bid = LOWEST_BID - 1
        in_auction = True
        for player, move in view.moves():
            if move.kind in ("bid", "hold"):
                bid = move.number
                self.highest_bid[player] = bid
            elif move.kind == "igra":
                self.igre[player] = move.number
                in_auction = False
            elif move.kind == "pass":
                if in_auction:
                    self.passed_at[player] = min(bid + 1, 7)
            elif move.kind == "discard":
                in_auction = False
            elif move.kind == "call" or move.kind.endswith("kontra"):
                self._calls[player] = move.kind
            elif move.kind in ("defend", "stay"):
                self._answers[player] = move.kind == "defend"

    def draw(self, count: int, proposals: int) -> list[tuple[list[int], float]]:
        """Return at most `count` deals with their weights, chosen among `proposals` random ones by their likelihood.

        They are chosen by systematic resampling, as in Kitagawa, "Monte Carlo Filter and Smoother for Non-Gaussian
        Nonlinear State Space Models" (1996).
        """
        deals = [self._deal() for _ in range(proposals)]
        weights = [self._likelihood(hands) for hands in deals]
        # A deal that is drawn twice is solved once, and weighs double.
        step = sum(weights) / count
        drawn = []
        carry = self._rng.random() * step
        for hands, weight in zip(deals, weights, strict=True):
            copies, carry = divmod(carry + weight, step)
            if copies:
                drawn.append((hands, copies))
        return drawn

    def _deal(self) -> list[int]:
        hands = self.hidden.deal(self._rng)
        declarer = self._view.declarer
        if self._contract and declarer is not None and declarer != self._seat:
            # The declarer chose his discard, so it is not two cards at random. An igra has none, but its hand is as
            # strong as if it had, and this finds such hands far sooner than chance would.
            free = hands[declarer] | hands[ASIDE]
            forced = free & self.hidden.barred[declarer]
            options = discards(free | self.hidden.played[declarer], self._contract, free)
            options = [(loss, cards) for loss, cards in options if cards & forced == forced]
            if options:
                _, aside = min(options, key=lambda option: option[0] + 0.25 * self._rng.random())
                hands[declarer] = free ^ aside
                hands[ASIDE] = aside
        return hands

    def _likelihood(self, hands: list[int]) -> float:
        likelihood = 1.0
        declarer = self._view.declarer
        for player in range(3):
            if player == self._seat:
                continue
            kept = hands[player] | self.hidden.played[player]
            dealt = kept
            if player in self.igre:
                tricks = max(worth(kept, contract) for contract in igra_contracts(self.igre[player]))
                likelihood *= bid_probability(tricks - IGRA_MARGIN) - 0.9 * EPSILON
            elif player == declarer and self._contract:
                dealt = (kept | hands[ASIDE]) ^ self._talon
                likelihood *= self._contract_likelihood(kept, kept | hands[ASIDE])
            if player == declarer and self._contract > max(BETL, self._view.bid) and self._may_be_doubled:
                likelihood *= bid_probability(worth(kept, self._contract) - SANS_MARGIN) - 0.9 * EPSILON
            if player in self.highest_bid:
                likelihood *= bid_probability(best_worth(dealt, self.highest_bid[player]))
            if player in self.passed_at:
                likelihood *= 1.05 - bid_probability(best_worth(dealt, self.passed_at[player]))
            if player in self._answers:
                defence_probability = 1 / (1 + exp(min(2 * (1.3 - defence_worth(kept, self._contract)), 30)))
                likelihood *= 0.15 + (defence_probability if self._answers[player] else 1 - defence_probability)
            if player in self._calls and self._contract != BETL:
                likelihood *= self._call_likelihood(kept, self._calls[player])
        return likelihood

    def _call_likelihood(self, hand: int, call: str) -> float:
        if call not in WORTH_TO_CALL:
            return bid_probability(worth(hand, self._contract) - 2)  # The declarer has doubled back.
        return 0.05 + 1 / (1 + exp(min(2.5 * (WORTH_TO_CALL[call] - defence_worth(hand, self._contract)), 30)))

    def _contract_likelihood(self, kept: int, twelve: int) -> float:
        """Return how plausible a declaration is: a player names about his best contract, and discards his worst."""
        tricks = worth(kept, self._contract)
        best_kept = worth(best_ten(twelve, self._contract), self._contract)
        rival = max(
            (other for other, contract in contracts_by_worth(twelve, self._view.bid) if contract != self._contract),
            default=0,
        )
        contract_loss = max(min(rival - 0.4, 6.5) - tricks, 0)
        discard_loss = (best_kept - tricks) * (0.5 if self._contract == BETL else 1)
        return EPSILON / 4 + exp(-3 * (contract_loss + discard_loss))


def defence_worth(hand: int, contract: int) -> float:
    """Return a hand's estimated tricks in defence: its guarded honours, and its length in trumps."""
    tricks = 0.0
    for suit in range(4):
        holding = hand >> 8 * suit & 255
        length = holding.bit_count()
        is_trumps = suit == contract - LOWEST_BID
        ace = holding >> 7
        guarded_king = holding >> 6 & 1 and length > 1
        guarded_queen = holding >> 5 & 1 and length > 2
        tricks += 0.9 * ace + 0.5 * guarded_king + 0.2 * guarded_queen
        tricks += 0.35 * max(length - 1, 0) * is_trumps
    return tricks
