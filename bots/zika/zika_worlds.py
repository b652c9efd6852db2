"""Žika samples deals that agree with the cards he has seen, and favours those that explain the others' moves.

How well a deal explains the bids, the discard and the defence is our own heuristic.
"""

from collections.abc import Sequence
from math import exp
from random import Random

from zika_hands import best_ten, best_worth, contracts_by_worth, discards, worth

from arena.sdk import PreferansView
from arena.search.preferans import ASIDE, BETL, LOWEST_BID, NUMBERS, PACK, HiddenCards

WORTH_TO_BID = 4.9
"""A sensible player usually starts to bid when his ten cards are worth this many tricks."""
IGRA_NEEDS_MORE = 0.8
SANS_NEEDS_MORE = 1.2
"""A player wants this many tricks more for an igra, and for a sans that may be doubled."""
WORTH_TO_CALL = {"call": 2.0, "kontra": 2.6, "subkontra": 3.5}
"""A defender usually has this `defence_worth` for each call."""
DOUBT = 0.02
"""Others bid on any hand with this chance, and pass on any with the same."""


def chance_to_bid(tricks: float) -> float:
    return DOUBT + (1 - 2 * DOUBT) / (1 + exp(min(3 * (WORTH_TO_BID - tricks), 30)))


def igra_contracts(named: int) -> Sequence[int]:
    """Return the contracts that an igra may stand for. One that names none is in a suit."""
    return [named] if named else range(LOWEST_BID, BETL)


class Worlds:
    def __init__(self, view: PreferansView, seat: int, seed: int, may_be_doubled: bool) -> None:
        self._may_be_doubled = may_be_doubled
        self.hidden = HiddenCards(view, seat)
        self._view = view
        self._seat = seat
        self._chance = Random(seed)
        self._contract = NUMBERS.get(view.contract or "", 0)
        self._talon = PACK.mask(view.talon or ())
        self.highest_bid: dict[int, int] = {}
        self.passed_at: dict[int, int] = {}
        self._answers: dict[int, bool] = {}
        self.igre: dict[int, int] = {}
        """Each seat that has offered igra has the contract that it named, or 0."""
        self._calls: dict[int, str] = {}
        bid = LOWEST_BID - 1
        in_auction = True
        for player, move in view.moves():
            if move.kind in ("bid", "hold"):
                bid = self.highest_bid[player] = move.number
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

    def draw(self, count: int, tries: int) -> list[tuple[list[int], float]]:
        """Return at most `count` deals with their weights, chosen from `tries` by how well each explains the moves.

        They are chosen by systematic resampling, as in Kitagawa, "Monte Carlo Filter and Smoother for Non-Gaussian
        Nonlinear State Space Models" (1996).
        """
        deals = [self._deal() for _ in range(tries)]
        weights = [self._fit(hands) for hands in deals]
        # A deal that is drawn twice is solved once, and weighs double.
        step = sum(weights) / count
        drawn = []
        reach = self._chance.random() * step
        for hands, weight in zip(deals, weights, strict=True):
            times, reach = divmod(reach + weight, step)
            if times:
                drawn.append((hands, times))
        return drawn

    def _deal(self) -> list[int]:
        hands = self.hidden.deal(self._chance)
        declarer = self._view.declarer
        if self._contract and declarer is not None and declarer != self._seat:
            # The declarer chose his discard, so it is not two cards at random. An igra has none, but its hand is as
            # strong as if it had, and this finds such hands far sooner than chance would.
            free = hands[declarer] | hands[ASIDE]
            forced = free & self.hidden.barred[declarer]
            options = discards(free | self.hidden.played[declarer], self._contract, free)
            options = [(loss, cards) for loss, cards in options if cards & forced == forced]
            if options:
                _, aside = min(options, key=lambda option: option[0] + 0.25 * self._chance.random())
                hands[declarer] = free ^ aside
                hands[ASIDE] = aside
        return hands

    def _fit(self, hands: list[int]) -> float:
        fit = 1.0
        declarer = self._view.declarer
        for player in range(3):
            if player == self._seat:
                continue
            kept = dealt = hands[player] | self.hidden.played[player]
            if player in self.igre:
                tricks = max(worth(kept, contract) for contract in igra_contracts(self.igre[player]))
                fit *= chance_to_bid(tricks - IGRA_NEEDS_MORE) - 0.9 * DOUBT
            elif player == declarer and self._contract:
                dealt = (kept | hands[ASIDE]) ^ self._talon
                fit *= self._fit_of_contract(kept, kept | hands[ASIDE])
            if player == declarer and self._contract > max(BETL, self._view.bid) and self._may_be_doubled:
                fit *= chance_to_bid(worth(kept, self._contract) - SANS_NEEDS_MORE) - 0.9 * DOUBT
            if player in self.highest_bid:
                fit *= chance_to_bid(best_worth(dealt, self.highest_bid[player]))
            if player in self.passed_at:
                fit *= 1.05 - chance_to_bid(best_worth(dealt, self.passed_at[player]))
            if player in self._answers:
                eager = 1 / (1 + exp(min(2 * (1.3 - defence_worth(kept, self._contract)), 30)))
                fit *= 0.15 + (eager if self._answers[player] else 1 - eager)
            if player in self._calls and self._contract != BETL:
                fit *= self._fit_of_call(kept, self._calls[player])
        return fit

    def _fit_of_call(self, hand: int, call: str) -> float:
        if call not in WORTH_TO_CALL:
            return chance_to_bid(worth(hand, self._contract) - 2)  # The declarer has doubled back.
        return 0.05 + 1 / (1 + exp(min(2.5 * (WORTH_TO_CALL[call] - defence_worth(hand, self._contract)), 30)))

    def _fit_of_contract(self, kept: int, twelve: int) -> float:
        """Return how plausible a declaration is: a player names about his best contract, and discards his worst."""
        tricks = worth(kept, self._contract)
        best_kept = worth(best_ten(twelve, self._contract), self._contract)
        rival = max(
            (other for other, contract in contracts_by_worth(twelve, self._view.bid) if contract != self._contract),
            default=0,
        )
        shortfall = max(min(rival - 0.4, 6.5) - tricks, 0) + (best_kept - tricks) * (
            0.5 if self._contract == BETL else 1
        )
        return DOUBT / 4 + exp(-3 * shortfall)


def defence_worth(hand: int, contract: int) -> float:
    tricks = 0.0
    for suit in range(4):
        holding = hand >> 8 * suit & 255
        length = holding.bit_count()
        is_trumps = suit == contract - LOWEST_BID
        tricks += (
            0.9 * (holding >> 7) + 0.5 * (holding >> 6 & 1) * (length > 1) + 0.2 * (holding >> 5 & 1) * (length > 2)
        )
        tricks += 0.35 * max(length - 1, 0) * is_trumps
    return tricks
