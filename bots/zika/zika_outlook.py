"""In one sampled deal, Žika works out what declaring, defending or passing would bring him.

How the others are likely to answer is our own heuristic.
"""

from functools import cache

from zika_hands import best_plan, best_worth, contracts_by_worth
from zika_stakes import Stakes
from zika_worlds import WORTH_TO_BID, Worlds, defence_worth, igra_contracts

from arena.sdk import Ask, PreferansView
from arena.search.preferans import ASIDE, BETL, LOWEST_BID, PACK, Result, Solver, trump_of

CHANCE_DEFENDED = {6: 0.85, 7: 0.7, 8: 0.55, 9: 0.45, 10: 0.35}
"""The chance that a contract is defended depends on the declarer's open-hand tricks. Below six it is nearly sure."""
CHANCE_DOUBLED = (0.5, 0.5, 0.5, 0.45, 0.35, 0.2, 0.08, 0.03, 0.01, 0.0, 0.0)
"""So does the chance of a kontra."""
CHANCE_REDOUBLED = 0.3
"""A double is doubled back with this chance, by a side that would win with a trick to spare."""
PARTNER_NEEDS = 1.4
"""The other defender is expected to defend if his hand has this `defence_worth`."""

solver = cache(Solver)


class Outlook:
    def __init__(self, ask: Ask[PreferansView], stakes: Stakes, worlds: Worlds) -> None:
        self._view = ask.view
        self._seat = ask.seat
        self._rules = ask.rules
        self._stakes = stakes
        self._worlds = worlds
        self._solved: dict[tuple[int, ...], tuple[int, float]] = {}

    def of(self, hands: list[int], terms: Result, sureness: float = 0.8) -> float:
        """Return the gain from a contract on these terms. The guess at the defenders' shares has this `sureness`."""
        if not terms.is_played(self._rules):
            return self._stakes.of(terms)
        tricks, lead = self._solve(hands, terms)
        return self._stakes.expected(terms, tricks, sureness * lead)

    def doubling(self, hands: list[int], terms: Result) -> float:
        """Return the gain from raising the kontra of these terms by one level."""
        terms = terms._replace(kontra=terms.kontra + 1, doubler=self._seat if terms.doubler is None else terms.doubler)
        gain = self.of(hands, terms)
        (tricks, _) = self._solve(hands, terms)
        to_spare = (1 - tricks if terms.contract == BETL else tricks - 6) if terms.kontra % 2 else 5 - tricks
        if terms.kontra < self._rules["kontra"] and to_spare > 0:
            gain += CHANCE_REDOUBLED * (self.of(hands, terms._replace(kontra=terms.kontra + 1)) - gain)
        return gain

    def declaring(self, hands: list[int], kept: int, contract: int, igra: bool = False) -> float:
        hands = [kept if seat == self._seat else hands[seat] for seat in range(3)]
        both = tuple(seat for seat in range(3) if seat != self._seat)
        stronger = max(both, key=lambda seat: defence_worth(hands[seat], contract))
        terms = Result(self._seat, contract, both, igra=igra)
        tricks, _ = self._solve(hands, terms)
        against_both, against_one, undefended = [
            self.of(hands, terms._replace(defending=defending), 1) for defending in (both, (stronger,), ())
        ]
        defended = CHANCE_DEFENDED.get(tricks, 0.95)
        gain = defended * (0.4 * against_both + 0.6 * against_one) + (1 - defended) * undefended
        if self._rules["kontra"] and contract != BETL:
            gain += CHANCE_DOUBLED[tricks] * (self.of(hands, terms._replace(kontra=1, doubler=stronger)) - gain)
        return gain

    def passing(self, hands: list[int]) -> float:
        """Return the gain if Žika passes, so that somebody else declares or the deal is passed out."""
        if rival := self.rival_igra(hands):
            contract, declarer = rival
            return self._answering(hands, Result(declarer, contract, (), igra=True))
        bid = max(self._view.bid, LOWEST_BID)
        worlds = self._worlds
        rivals = [
            (best_worth(hands[seat], bid) + 2 * (worlds.highest_bid.get(seat) == bid), seat)
            for seat in range(3)
            if seat != self._seat and seat not in worlds.passed_at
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
        offers = [
            (
                next(each for _, each in contracts_by_worth(hands[seat], LOWEST_BID) if each in igra_contracts(named)),
                seat,
            )
            for seat, named in self._worlds.igre.items()
            if seat != self._seat
        ]
        return max(offers, key=lambda offer: offer[0], default=None)

    def answers(self, hands: list[int], terms: Result, partner_came: bool | None) -> tuple[Result, Result]:
        """Return the terms if Žika defends, and if he stays out."""
        partner = 3 - terms.declarer - self._seat
        strength = defence_worth(hands[partner], terms.contract)
        # He needs more to come alone than beside me.
        joins, comes_alone = (
            strength >= PARTNER_NEEDS + extra if partner_came is None else partner_came for extra in (0, 0.6)
        )
        coming = tuple(sorted([self._seat, partner])) if joins else (self._seat,)
        return terms._replace(defending=coming), terms._replace(defending=(partner,) if comes_alone else ())

    def _answering(self, hands: list[int], terms: Result) -> float:
        coming, staying = self.answers(hands, terms, None)
        comes = defence_worth(PACK.mask(self._view.hand), terms.contract) >= PARTNER_NEEDS
        return self.of(hands, coming if comes else staying)

    def _solve(self, hands: list[int], terms: Result) -> tuple[int, float]:
        """Return the declarer's tricks with open cards, and about how many more the next seat takes than the last."""
        declarer = terms.declarer
        contract = terms.contract
        playing = terms.playing(self._rules)
        key = *hands[:3], declarer, contract, *playing
        if key not in self._solved:
            leader = terms.leader(self._view.dealer, self._rules)
            solver().place(hands, declarer, leader, trump_of(contract), contract == BETL, [], playing)
            rough = solver().rough_tricks(-1)
            (first, second) = terms.opponents
            self._solved[key] = solver().tricks(2 if contract == BETL else 10), rough[first] - rough[second]
        return self._solved[key]
