"""Žika makes each decision, in any phase, by comparing his expected gains over sampled deals."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from time import process_time

from zika_hands import best_plan, best_ten, best_worth, contracts_by_worth, discards, worth
from zika_outlook import Outlook, solver
from zika_stakes import Stakes
from zika_worlds import WORTH_TO_BID, Worlds, igra_contracts

from arena.engine import COMPILED
from arena.sdk import Ask, PreferansMove, PreferansView
from arena.search.preferans import ASIDE, BETL, CONTRACTS, HIGHEST_BID, LOWEST_BID, PACK, Result, trump_of

DEFAULT_EFFORT = 24
"""This many deals are solved for a card. Other decisions matter more and come less often, so they get twice as many."""
CLOCK_SHARE = 0.5
TRICKS_A_MS = 300 if COMPILED else 3
"""The solver may search this many tricks of one deal for each ms of the clock, which takes about a fifth of it."""
TRIES_A_DEAL = 4
WORTH_TO_TRY_IGRA = 5.2
CAUTION = 3
"""A call or a double must promise this many times the contract's value, as the best of noisy estimates flatters."""
CAUTION_WITHOUT_TRUMPS = 5
"""A defender needs this much more in sans and betl, where the sampled declarers have gaps that real ones avoid."""


class Decision:
    def __init__(self, ask: Ask[PreferansView], judging: bool = False) -> None:
        """Prepare a decision. A judge counts the score alone, and makes up to four in the time of one move."""
        time_ms = ask.time_ms // 4 + 1 if judging else ask.time_ms
        self._deadline = process_time() + CLOCK_SHARE * time_ms / 1000
        self._patience = TRICKS_A_MS * time_ms
        self._judging = judging
        self.view = ask.view
        self.seat = ask.seat
        self.legal = ask.legal
        self.hand = PACK.mask(ask.view.hand)
        self.rules = ask.rules
        self._calls = ask.options.get("calls", True)
        self.worlds = Worlds(ask.view, ask.seat, ask.seed, ask.rules["kontra"] > 0)
        self.stakes = Stakes(ask, places=not judging)
        self.outlook = Outlook(ask, self.stakes, self.worlds)
        # Under a short clock, drawing the deals must fit too.
        self.effort = min(ask.options.get("effort", DEFAULT_EFFORT), 1 + time_ms // 4)
        self.weight = 0.0

    def choose(self) -> tuple[str, str]:
        choice: tuple[str, str] = getattr(self, self.view.phase)()
        return choice

    def deals(self, count: int) -> Iterator[tuple[list[int], float]]:
        for hands, weight in self.worlds.draw(count, TRIES_A_DEAL * count):
            self.weight += weight
            solver().patience = self._patience
            yield hands, weight
            if process_time() > self._deadline:
                return

    def bid(self) -> tuple[str, str]:
        hopeful = list(filter(self._is_hopeful, self.legal))
        if len(hopeful) == 1:
            return hopeful[0], "far too few tricks" if hopeful == ["pass"] else "my only suit"
        gains = self.bid_gains(hopeful)
        best = max(gains, key=gains.__getitem__)
        if "pass" not in gains:
            return best, f"worth {gains[best]:+.0f}"
        offer = max(hopeful[1:], key=gains.__getitem__)
        word = "igra" if offer.startswith("igra") else "declaring"
        return best, f"{word} is worth {gains[offer]:+.0f}, passing {gains['pass']:+.0f}"

    igra = bid

    def _is_hopeful(self, text: str) -> bool:
        move = PreferansMove.parse(text)
        if move.kind != "igra":
            return move.kind == "pass" or best_worth(self.hand, move.number) >= WORTH_TO_BID - 1.7
        if self.view.phase == "igra":
            best = max(worth(self.hand, PreferansMove.parse(each).number) for each in self.legal if each != "pass")
            return worth(self.hand, move.number) > best - 1.5
        return (
            bool(self._calls)
            and max(worth(self.hand, each) for each in igra_contracts(move.number)) >= WORTH_TO_TRY_IGRA
        )

    def bid_gains(self, moves: Sequence[str]) -> dict[str, float]:
        """Return the expected gain from each of these moves of the auction."""
        return self._means(lambda hands: {move: self._bidding(hands, PreferansMove.parse(move)) for move in moves})

    def _bidding(self, hands: list[int], move: PreferansMove) -> float:
        outlook = self.outlook
        if move.kind == "pass":
            return outlook.passing(hands)
        if move.kind == "igra":
            contract = max(igra_contracts(move.number), key=lambda each: worth(self.hand, each))
            rival, _ = outlook.rival_igra(hands) or (0, 0)
            return outlook.passing(hands) if rival > contract else outlook.declaring(hands, self.hand, contract, True)
        _, contract, kept = best_plan(self.hand | hands[ASIDE], move.number)
        if self._may_escape(move.number) and worth(kept, contract) < 5.3:
            contract = LOWEST_BID
            kept = best_ten(self.hand | hands[ASIDE], LOWEST_BID)
        return outlook.declaring(hands, kept, contract)

    def _may_escape(self, bid: int) -> bool:
        """Say whether a poor hand can still name the spades that is not played unless it is doubled."""
        return bid == LOWEST_BID and bool(self.rules["spades_need_kontra"])

    def _means(self, gains_in: Callable[[list[int]], dict[str, float]]) -> dict[str, float]:
        """Return the mean of each named gain over the deals."""
        totals: defaultdict[str, float] = defaultdict(float)
        for hands, weight in self.deals(2 * self.effort):
            for name, gain in gains_in(hands).items():
                totals[name] += weight * gain
        return {name: total / self.weight for name, total in totals.items()}

    def discard(self) -> tuple[str, str]:
        plans = sorted(
            (
                (worth(self.hand ^ cards, contract) - 0.1 * place, contract, self.hand ^ cards)
                for contract in range(self.view.bid, HIGHEST_BID + 1)
                for place, (_, cards) in enumerate(discards(self.hand, contract)[:3])
            ),
            reverse=True,
        )
        most, _, _ = plans[0]
        hopeful = [(contract, kept) for tricks, contract, kept in plans[:7] if tricks > min(most, 7) - 1.5]
        if self._may_escape(self.view.bid):
            hopeful.append((LOWEST_BID, best_ten(self.hand, LOWEST_BID)))
        contract, kept, reason = self.best_of(hopeful)
        move = PreferansMove("discard", cards=tuple(PACK.named(self.hand ^ kept)))
        return str(move), f"for {CONTRACTS[contract]}: {reason}"

    def contract(self) -> tuple[str, str]:
        ranked = contracts_by_worth(self.hand, self.view.bid)
        most, _ = ranked[0]
        plans = [(contract, self.hand) for tricks, contract in ranked if tricks > min(most, 7) - 1.5]
        if self._may_escape(self.view.bid):
            plans.append((LOWEST_BID, self.hand))
        contract, _, reason = self.best_of(plans)
        return str(PreferansMove("contract", contract)), reason

    def defend(self) -> tuple[str, str]:
        coming, staying = self.defence_gains().values()
        return "defend" if coming > staying else "stay", f"coming is worth {coming:+.0f}, staying {staying:+.0f}"

    def defence_gains(self) -> dict[str, float]:
        """Return the expected gains from defending, with the best call to follow, and from staying out."""
        terms = Result.of(self.view)
        rules = self.rules
        partner_came = bool(self.view.defending) if self.seat == terms.opponents[1] else None
        allowed = {"call": rules["calling"] and not terms.lacks_kontra(rules), "kontra": rules["kontra"]}
        calls = ["pass", *(call for call in allowed if allowed[call] and self._calls)]

        def gains_in(hands: list[int]) -> dict[str, float]:
            coming, staying = self.outlook.answers(hands, terms, partner_came)
            return {call: self._calling(hands, coming, call) for call in calls} | {
                "stay": self.outlook.of(hands, staying)
            }

        gains = self._means(gains_in)
        return {"defend": max(gains[call] for call in calls), "stay": gains["stay"]}

    def kontra(self) -> tuple[str, str]:
        if not self._calls:
            return "pass", "I never call"
        gains = self.call_gains()
        return max(gains, key=gains.__getitem__), ", ".join(f"{move} {gain:+.0f}" for move, gain in gains.items())

    def call_gains(self) -> dict[str, float]:
        terms = Result.of(self.view)
        return self._means(lambda hands: {move: self._calling(hands, terms, move) for move in self.legal})

    def _calling(self, hands: list[int], terms: Result, move: str) -> float:
        if move == "pass" or (move == "call" and len(terms.defending) > 1):
            return self.outlook.of(hands, terms)
        if move == "call":
            gain = self.outlook.of(hands, terms._replace(caller=self.seat))
        else:
            gain = self.outlook.doubling(hands, terms)
        is_doubtful = terms.contract >= BETL and self.seat != terms.declarer
        return gain - (CAUTION + CAUTION_WITHOUT_TRUMPS * is_doubtful) * terms.value

    def play(self) -> tuple[str, str]:
        gains, tricks = self.card_gains()
        high_first = self.view.contract == CONTRACTS[BETL] and bool(self.view.trick)
        card = max(gains, key=lambda card: (round(gains[card], 6), (card & 7) * (1 if high_first else -1)))
        return PACK.names[card], f"the declarer should end with {tricks[card] / self.weight:.1f} tricks"

    def card_gains(self) -> tuple[dict[int, float], dict[int, float]]:
        """Return for each card the gain and the declarer's tricks, both summed over the weighted deals."""
        view = self.view
        search = solver()
        terms = Result.of(self.view)
        declarer = terms.declarer
        contract = terms.contract
        (first, second) = terms.opponents
        trick = [PACK.numbers[card] for _, card in view.trick]
        # Beyond the score, each trick counts a little: the others may err, and the deals may be wrong.
        trick_bonus = (2 if self.seat == declarer else -2) * (-3 if contract == BETL else 1) * (not self._judging)
        gains: defaultdict[int, float] = defaultdict(float)
        tricks: defaultdict[int, float] = defaultdict(float)
        for hands, weight in self.deals(self.effort):
            leader = view.trick[0][0] if trick else self.seat
            search.place(hands, declarer, leader, trump_of(contract), contract == BETL, trick, view.playing)
            for card, more in search.values(2 if contract == BETL else 10).items():
                # The solver counts the defenders' tricks together, but each writes his own.
                rough = search.rough_tricks(card)
                lead = view.tricks[first] - view.tricks[second] + 0.8 * (rough[first] - rough[second])
                taken = view.tricks[declarer] + more
                gain = self.stakes.played(terms, taken, lead if self.seat != declarer else 0)
                gains[card] += weight * (gain + trick_bonus * (taken + 0.2 * rough[declarer]))
                tricks[card] += weight * taken
        return gains, tricks

    def plan_gains(self, plans: list[tuple[int, int]]) -> list[float]:
        """Return the expected gain of each plan, which is a contract with the ten cards kept for it."""
        gains = [0.0] * len(plans)
        for hands, weight in self.deals(2 * self.effort):
            for place, (contract, kept) in enumerate(plans):
                gains[place] += weight * self.outlook.declaring(hands, kept, contract)
        return [gain / self.weight for gain in gains]

    def best_of(self, plans: list[tuple[int, int]]) -> tuple[int, int, str]:
        """Return the best plan's contract and ten cards, and a reason. Only three plans go on after the first deals."""
        gains = dict.fromkeys(plans, 0.0)
        for number, (hands, weight) in enumerate(self.deals(2 * self.effort)):
            if number == self.effort // 2:
                gains = dict(sorted(gains.items(), key=lambda pair: -pair[1])[:3])
            for contract, kept in gains:
                gains[contract, kept] += weight * self.outlook.declaring(hands, kept, contract)
        best = max(gains, key=gains.__getitem__)
        return *best, f"worth {gains[best] / self.weight:+.0f}"
