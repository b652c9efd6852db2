"""Žika's decision in each phase, made by comparing expected gains over determinizations (sampled deals)."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import cached_property
from time import process_time

from zika_hands import best_plan, best_ten, best_worth, contracts_by_worth, discards, worth
from zika_outlook import DealEvaluator, solver
from zika_stakes import Utility
from zika_worlds import WORTH_TO_BID, DealSampler, igra_contracts

from arena.engine import COMPILED
from arena.sdk import Ask, PreferansMove, PreferansView
from arena.search.preferans import ASIDE, BETL, CONTRACTS, HIGHEST_BID, LOWEST_BID, PACK, Result, trump_of

DEFAULT_EFFORT = 24
"""The deals solved to choose a card. Other decisions matter more and come less often, so they get double."""
CLOCK_SHARE = 0.5
"""The fraction of a move's time limit that the search may use."""
SOLVER_TRICKS_PER_MS = 300 if COMPILED else 3
"""The solver's budget for one deal, in tricks searched per ms of the clock. That is a fifth of the time."""
PROPOSALS_PER_DEAL = 4
"""The deals drawn for importance resampling, for each one that is solved."""
WORTH_TO_TRY_IGRA = 5.2
"""The estimated tricks from which an igra is worth searching."""
BID_SLACK = 1.7
PLAN_SLACK = 1.5
"""The estimated tricks by which a bid may fall short of sound, and a plan of the best, and still be searched."""
SAFE_WORTH = 7
"""Estimated tricks beyond this number do not make one plan safer than another."""
WORTH_TO_ESCAPE = 5.3
"""Below these estimated tricks, a declarer names spades if the rules then throw the deal in."""
MAX_PLANS = 7
CALL_MARGIN = 3
"""The gain that a call or double needs, in multiples of the contract's value. It offsets the optimiser's curse."""
EXTRA_MARGIN_WITHOUT_TRUMPS = 5
"""Added for a defender in sans and betl, where the sampled declarers have gaps that real ones avoid."""

Plan = tuple[int, int]
"""A contract, with the mask of the ten cards that are kept for it."""


def _least_worth(top_worth: float) -> float:
    """Return the estimated tricks that a plan must exceed to be searched."""
    return min(top_worth, SAFE_WORTH) - PLAN_SLACK


class Decision:
    def __init__(self, ask: Ask[PreferansView], judging: bool = False) -> None:
        """Prepare a decision. A judge counts the score alone."""
        time_ms = ask.time_ms
        self._deadline = process_time() + CLOCK_SHARE * time_ms / 1000
        self._solver_budget = SOLVER_TRICKS_PER_MS * time_ms
        self._judging = judging
        self.view = ask.view
        self.seat = ask.seat
        self.legal = ask.legal
        self.hand = PACK.mask(ask.view.hand)
        self.rules = ask.rules
        self.makes_calls = ask.options.get("calls", True)
        self.sampler = DealSampler(ask.view, ask.seat, ask.seed, ask.rules["kontra"] > 0)
        self.utility = Utility(ask, places=not judging)
        self.evaluator = DealEvaluator(ask, self.utility, self.sampler)
        # Under a short clock, drawing the deals must fit too.
        self.effort = min(ask.options.get("effort", DEFAULT_EFFORT), 1 + time_ms // 4)
        self.total_weight = 0.0

    @cached_property
    def terms(self) -> Result:
        """The contract as it stands, once there is one."""
        return Result.of(self.view)

    @property
    def is_late(self) -> bool:
        return process_time() > self._deadline

    def choose(self) -> tuple[str, str]:
        """Return a move and its note, from the method that is named after the phase."""
        choice: tuple[str, str] = getattr(self, self.view.phase)()
        return choice

    def deals(self, count: int) -> Iterator[tuple[list[int], float]]:
        """Yield up to `count` weighted determinizations, until the deadline, and add to `total_weight`."""
        for hands, weight in self.sampler.draw(count, PROPOSALS_PER_DEAL * count):
            self.total_weight += weight
            solver().patience = self._solver_budget
            yield hands, weight
            if self.is_late:
                return

    def bid(self) -> tuple[str, str]:
        candidates = list(filter(self.is_candidate, self.legal))
        if len(candidates) == 1:
            return candidates[0], "far too few tricks" if candidates == ["pass"] else "my only suit"
        gains = self._mean_gains(lambda hands: {move: self.bid_gain(hands, move) for move in candidates})
        best = max(gains, key=gains.__getitem__)
        if "pass" not in gains:
            return best, f"worth {gains[best]:+.0f}"
        offer = max(candidates[1:], key=gains.__getitem__)
        action = "igra" if offer.startswith("igra") else "declaring"
        return best, f"{action} is worth {gains[offer]:+.0f}, passing {gains['pass']:+.0f}"

    igra = bid

    def is_candidate(self, text: str) -> bool:
        """Say whether the quick estimates leave this bid worth searching."""
        move = PreferansMove.parse(text)
        if move.kind != "igra":
            return move.kind == "pass" or best_worth(self.hand, move.number) >= WORTH_TO_BID - BID_SLACK
        if self.view.phase == "igra":
            best = max(worth(self.hand, PreferansMove.parse(each).number) for each in self.legal if each != "pass")
            return worth(self.hand, move.number) > best - PLAN_SLACK
        return (
            bool(self.makes_calls)
            and max(worth(self.hand, each) for each in igra_contracts(move.number)) >= WORTH_TO_TRY_IGRA
        )

    def bid_gain(self, hands: list[int], text: str) -> float:
        move = PreferansMove.parse(text)
        evaluator = self.evaluator
        if move.kind == "pass":
            return evaluator.passing(hands)
        if move.kind == "igra":
            contract = max(igra_contracts(move.number), key=lambda each: worth(self.hand, each))
            rival, _ = evaluator.rival_igra(hands) or (0, 0)
            return (
                evaluator.passing(hands) if rival > contract else evaluator.declaring(hands, self.hand, contract, True)
            )
        _, contract, kept = best_plan(self.hand | hands[ASIDE], move.number)
        if self._may_escape(move.number) and worth(kept, contract) < WORTH_TO_ESCAPE:
            contract = LOWEST_BID
            kept = best_ten(self.hand | hands[ASIDE], LOWEST_BID)
        return evaluator.declaring(hands, kept, contract)

    def _may_escape(self, bid: int) -> bool:
        """Say whether a weak hand can still name spades, which is played only if it is doubled."""
        return bid == LOWEST_BID and bool(self.rules["spades_need_kontra"])

    def _mean_gains(self, gains_in: Callable[[list[int]], dict[str, float]]) -> dict[str, float]:
        """Return the mean of each named gain over the deals."""
        totals: defaultdict[str, float] = defaultdict(float)
        for hands, weight in self.deals(2 * self.effort):
            for name, gain in gains_in(hands).items():
                totals[name] += weight * gain
        return {name: total / self.total_weight for name, total in totals.items()}

    def discard(self) -> tuple[str, str]:
        contract, kept, reason = self.best_of(self.discard_plans())
        return self.discard_for(kept), f"for {CONTRACTS[contract]}: {reason}"

    def discard_for(self, kept: int) -> str:
        return str(PreferansMove("discard", cards=tuple(PACK.named(self.hand ^ kept))))

    def discard_plans(self) -> list[Plan]:
        plans = sorted(
            (
                (worth(self.hand ^ cards, contract) - 0.1 * place, contract, self.hand ^ cards)
                for contract in range(self.view.bid, HIGHEST_BID + 1)
                for place, (_, cards) in enumerate(discards(self.hand, contract)[:3])
            ),
            reverse=True,
        )
        top_worth, _, _ = plans[0]
        candidates = [
            (contract, kept) for tricks, contract, kept in plans[:MAX_PLANS] if tricks > _least_worth(top_worth)
        ]
        if self._may_escape(self.view.bid):
            candidates.append((LOWEST_BID, best_ten(self.hand, LOWEST_BID)))
        return candidates

    def contract(self) -> tuple[str, str]:
        contract, _, reason = self.best_of(self.contract_plans())
        return str(PreferansMove("contract", contract)), reason

    def contract_plans(self) -> list[Plan]:
        ranked = contracts_by_worth(self.hand, self.view.bid)
        top_worth, _ = ranked[0]
        plans = [(contract, self.hand) for tricks, contract in ranked if tricks > _least_worth(top_worth)]
        if self._may_escape(self.view.bid):
            plans.append((LOWEST_BID, self.hand))
        return plans

    def defend(self) -> tuple[str, str]:
        answers = self.defence_answers()
        gains = self._mean_gains(lambda hands: {each: self.defence_gain(hands, each) for each in answers})
        staying = gains.pop("stay")
        coming = max(gains.values())
        return "defend" if coming > staying else "stay", f"coming is worth {coming:+.0f}, staying {staying:+.0f}"

    def defence_answers(self) -> list[str]:
        """Return `stay`, and each call that may follow if he defends."""
        rules = self.rules
        allowed = {"call": rules["calling"] and not self.terms.lacks_kontra(rules), "kontra": rules["kontra"]}
        return ["stay", "pass", *(call for call in allowed if allowed[call] and self.makes_calls)]

    def defence_gain(self, hands: list[int], answer: str) -> float:
        partner_came = bool(self.view.defending) if self.seat == self.terms.opponents[1] else None
        coming, staying = self.evaluator.answers(hands, self.terms, partner_came)
        return self.evaluator.gain(hands, staying) if answer == "stay" else self.call_gain(hands, coming, answer)

    def kontra(self) -> tuple[str, str]:
        if not self.makes_calls:
            return "pass", "I never call"
        gains = self._mean_gains(lambda hands: {move: self.call_gain(hands, self.terms, move) for move in self.legal})
        return max(gains, key=gains.__getitem__), ", ".join(f"{move} {gain:+.0f}" for move, gain in gains.items())

    def call_gain(self, hands: list[int], terms: Result, move: str) -> float:
        if move == "pass" or (move == "call" and len(terms.defending) > 1):
            return self.evaluator.gain(hands, terms)
        if move == "call":
            gain = self.evaluator.gain(hands, terms._replace(caller=self.seat))
        else:
            gain = self.evaluator.doubling(hands, terms)
        is_doubtful = terms.contract >= BETL and self.seat != terms.declarer
        return gain - (CALL_MARGIN + EXTRA_MARGIN_WITHOUT_TRUMPS * is_doubtful) * terms.value

    def play(self) -> tuple[str, str]:
        gains, tricks = self.card_gains()
        card = max(gains, key=lambda card: (round(gains[card], 6), self.preference(card)))
        return PACK.names[card], f"the declarer should end with {tricks[card] / self.total_weight:.1f} tricks"

    def preference(self, card: int) -> int:
        """Order equal cards. He plays the lowest, except when he follows in betl. `card & 7` is the rank."""
        high_first = self.view.contract == CONTRACTS[BETL] and bool(self.view.trick)
        return (card & 7) * (1 if high_first else -1)

    def card_gains(self) -> tuple[dict[int, float], dict[int, float]]:
        """Return for each card the gain and the declarer's tricks, both summed over the weighted deals."""
        gains: defaultdict[int, float] = defaultdict(float)
        tricks: defaultdict[int, float] = defaultdict(float)
        for hands, weight in self.deals(self.effort):
            for card, gain, taken in self.card_outcomes(hands):
                gains[card] += weight * gain
                tricks[card] += weight * taken
        return gains, tricks

    def card_outcomes(self, hands: list[int]) -> Iterator[tuple[int, float, int]]:
        """Yield each legal card with its gain and the declarer's tricks, in one deal."""
        view = self.view
        search = solver()
        terms = self.terms
        declarer = terms.declarer
        contract = terms.contract
        first, second = terms.opponents
        trick = [PACK.numbers[card] for _, card in view.trick]
        # Beyond the score, each trick counts a little: the others may err, and the deals may be wrong.
        trick_bonus = 2 if self.seat == declarer else -2
        if contract == BETL:
            trick_bonus *= -3
        if self._judging:
            trick_bonus = 0
        leader = view.trick[0][0] if trick else self.seat
        search.place(hands, declarer, leader, trump_of(contract), contract == BETL, trick, view.playing)
        for card, more in search.values(2 if contract == BETL else 10).items():
            # The solver counts the defenders' tricks together, but each writes his own.
            rough = search.rough_tricks(card)
            lead = view.tricks[first] - view.tricks[second] + 0.8 * (rough[first] - rough[second])
            taken = view.tricks[declarer] + more
            gain = self.utility.played(terms, taken, lead if self.seat != declarer else 0)
            yield card, gain + trick_bonus * (taken + 0.2 * rough[declarer]), taken

    def best_of(self, plans: list[Plan]) -> tuple[int, int, str]:
        """Return the best plan's contract and ten cards, and a reason. Only three plans go on after the first deals."""
        gains = dict.fromkeys(plans, 0.0)
        for number, (hands, weight) in enumerate(self.deals(2 * self.effort)):
            if number == self.effort // 2:
                gains = dict(sorted(gains.items(), key=lambda pair: -pair[1])[:3])
            for contract, kept in gains:
                gains[contract, kept] += weight * self.evaluator.declaring(hands, kept, contract)
        best = max(gains, key=gains.__getitem__)
        return *best, f"worth {gains[best] / self.total_weight:+.0f}"
