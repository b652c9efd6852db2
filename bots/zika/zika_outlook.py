"""What declaring, defending or passing would gain Žika in one determinization.

How the others are likely to answer is our own heuristic.
"""

from functools import cache

from zika_hands import best_plan, best_worth, contracts_by_worth
from zika_stakes import Utility
from zika_worlds import WORTH_TO_BID, DealSampler, defence_worth, igra_contracts

from arena.sdk import Ask, PreferansView
from arena.search.preferans import ASIDE, BETL, LOWEST_BID, PACK, Result, Solver, trump_of

DEFENCE_PROBABILITY = {6: 0.85, 7: 0.7, 8: 0.55, 9: 0.45, 10: 0.35}
"""The probability that a contract is defended, by the declarer's double-dummy tricks. Below six it is 0.95."""
DOUBLE_PROBABILITY = (0.5, 0.5, 0.5, 0.45, 0.35, 0.2, 0.08, 0.03, 0.01, 0.0, 0.0)
"""The probability of a kontra, by the same tricks."""
REDOUBLE_PROBABILITY = 0.3
"""The probability that a side redoubles if it would win with a trick to spare."""
WORTH_TO_DEFEND = 1.4
"""The `defence_worth` from which a player is expected to defend."""

solver = cache(Solver)


class DealEvaluator:
    def __init__(self, ask: Ask[PreferansView], utility: Utility, sampler: DealSampler) -> None:
        self._view = ask.view
        self._seat = ask.seat
        self._rules = ask.rules
        self._utility = utility
        self._sampler = sampler
        self._solved: dict[tuple[int, ...], tuple[int, float]] = {}

    def gain(self, hands: list[int], terms: Result, shrinkage: float = 0.8) -> float:
        """Return the gain from a contract on these terms. `shrinkage` scales the guess at the defenders' difference."""
        if not terms.is_played(self._rules):
            return self._utility.gain(terms)
        tricks, lead = self._solve(hands, terms)
        return self._utility.expected(terms, tricks, shrinkage * lead)

    def doubling(self, hands: list[int], terms: Result) -> float:
        """Return the gain from raising the kontra of these terms by one level."""
        terms = terms._replace(kontra=terms.kontra + 1, doubler=self._seat if terms.doubler is None else terms.doubler)
        gain = self.gain(hands, terms)
        tricks, _ = self._solve(hands, terms)
        # The spare tricks of the side that may redouble: the declarer at odd levels, the defenders at even ones.
        declarer_spare = 1 - tricks if terms.contract == BETL else tricks - 6
        to_spare = declarer_spare if terms.kontra % 2 else 5 - tricks
        if terms.kontra < self._rules["kontra"] and to_spare > 0:
            gain += REDOUBLE_PROBABILITY * (self.gain(hands, terms._replace(kontra=terms.kontra + 1)) - gain)
        return gain

    def declaring(self, hands: list[int], kept: int, contract: int, igra: bool = False) -> float:
        """Return the gain from declaring a contract with the ten cards `kept`, averaged over the others' answers."""
        hands = [kept if seat == self._seat else hands[seat] for seat in range(3)]
        both = tuple(seat for seat in range(3) if seat != self._seat)
        stronger = max(both, key=lambda seat: defence_worth(hands[seat], contract))
        terms = Result(self._seat, contract, both, igra=igra)
        tricks, _ = self._solve(hands, terms)
        against_both, against_one, undefended = [
            self.gain(hands, terms._replace(defending=defending), 1) for defending in (both, (stronger,), ())
        ]
        defended = DEFENCE_PROBABILITY.get(tricks, 0.95)
        gain = defended * (0.4 * against_both + 0.6 * against_one) + (1 - defended) * undefended
        if self._rules["kontra"] and contract != BETL:
            gain += DOUBLE_PROBABILITY[tricks] * (self.gain(hands, terms._replace(kontra=1, doubler=stronger)) - gain)
        return gain

    def passing(self, hands: list[int]) -> float:
        """Return the gain if Žika passes, so that somebody else declares or the deal is passed out."""
        if rival := self.rival_igra(hands):
            contract, declarer = rival
            return self._answering(hands, Result(declarer, contract, (), igra=True))
        bid = max(self._view.bid, LOWEST_BID)
        sampler = self._sampler
        rivals = [
            (best_worth(hands[seat], bid) + 2 * (sampler.highest_bid.get(seat) == bid), seat)
            for seat in range(3)
            if seat != self._seat and seat not in sampler.passed_at
        ]
        if not rivals:
            return 0.0
        strength, declarer = max(rivals)
        if not self._view.bid and strength < WORTH_TO_BID:
            return 0.0
        _, contract, kept = best_plan(hands[declarer] | hands[ASIDE], bid)
        hands = [kept if seat == declarer else hands[seat] for seat in range(3)]
        return self._answering(hands, Result(declarer, contract, ()))

    def rival_igra(self, hands: list[int]) -> tuple[int, int] | None:
        """Return the highest contract that another seat has offered, or will name, without the talon, and that seat."""
        offers = []
        for seat, named in self._sampler.igre.items():
            if seat != self._seat:
                ranked = contracts_by_worth(hands[seat], LOWEST_BID)
                contract = next(each for _, each in ranked if each in igra_contracts(named))
                offers.append((contract, seat))
        return max(offers, key=lambda offer: offer[0], default=None)

    def answers(self, hands: list[int], terms: Result, partner_came: bool | None) -> tuple[Result, Result]:
        """Return the terms if Žika defends, and if he stays out."""
        partner = 3 - terms.declarer - self._seat
        strength = defence_worth(hands[partner], terms.contract)
        if partner_came is None:
            joins = strength >= WORTH_TO_DEFEND
            comes_alone = strength >= WORTH_TO_DEFEND + 0.6  # It takes more to defend alone than beside Žika.
        else:
            joins = partner_came
            comes_alone = partner_came
        coming = tuple(sorted([self._seat, partner])) if joins else (self._seat,)
        return terms._replace(defending=coming), terms._replace(defending=(partner,) if comes_alone else ())

    def _answering(self, hands: list[int], terms: Result) -> float:
        coming, staying = self.answers(hands, terms, None)
        comes = defence_worth(PACK.mask(self._view.hand), terms.contract) >= WORTH_TO_DEFEND
        return self.gain(hands, coming if comes else staying)

    def _solve(self, hands: list[int], terms: Result) -> tuple[int, float]:
        """Return the declarer's double-dummy tricks, and about how many more the next seat takes than the last."""
        declarer = terms.declarer
        contract = terms.contract
        playing = terms.playing(self._rules)
        key = *hands[:3], declarer, contract, *playing
        if key not in self._solved:
            leader = terms.leader(self._view.dealer, self._rules)
            solver().place(hands, declarer, leader, trump_of(contract), contract == BETL, [], playing)
            rough = solver().rough_tricks(-1)
            first, second = terms.opponents
            self._solved[key] = solver().tricks(2 if contract == BETL else 10), rough[first] - rough[second]
        return self._solved[key]
