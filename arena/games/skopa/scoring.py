"""Skopa is ranked by Elo, and its report shows the points of each kind."""

import math
from collections.abc import Mapping, Sequence

from arena.games.dealer import Dealer
from arena.games.parts.scoring import Breakdown, Figure, Luck, Scoring, ratio, shares
from arena.games.rules import Rules
from arena.games.skopa.rules.cards import PACK
from arena.games.skopa.rules.points import point_kinds
from arena.games.skopa.rules.state import SkopaState
from arena.games.skopa.rules.variants import variant_of
from arena.games.skopa.style import SkopaStyle
from arena.games.state import State

POINTS_A_DEAL = 4.6
LEAD_VARIANCE = {2: 8.2, 3: 4.5, 4: 11.6}
"""One deal adds this to the variance of a side's lead over another, by the number of players. `greedy` gave both."""


class SkopaScoring(Scoring):
    def __init__(self, rules: Rules) -> None:
        super().__init__(rules)
        self.counters = point_kinds(variant_of(rules))

    @property
    def swing(self) -> float:
        """The swing is our own rule of thumb, which grows with the root of the likely number of deals."""
        return self.deal_swing * math.sqrt(min(self.rules["max_deals"], 1 + self.rules["target"] / 3))

    @property
    def measures_luck(self) -> bool:
        # Where all cards are dealt at once, a block's seatings cancel all the luck that can be measured.
        rules = self.rules
        has_stock = rules["table_cards"] + 2 * rules["hand_size"] < len(PACK.names)
        # The network that values the cards knows only the usual captures.
        return rules["players"] == 2 and has_stock and not rules["fifteen"] and not rules["ace_takes_all"]

    @property
    def branches_below(self) -> float:
        # With two players it saves little beyond what taking out the luck does.
        return 0.0 if self.rules["players"] == 2 else 0.4

    def prospects(self, state: State) -> list[float]:
        """Take the final leads to be normally distributed about the present ones. The model is our own."""
        if state.over:
            return super().prospects(state)
        variance = self.variance_to_come(state)
        return shares(state.scores(), lambda lead: (1 + math.erf(lead / math.sqrt(2 * variance))) / 2)

    def variance_to_come(self, state: State) -> float:
        rules = self.rules
        scores = state.scores()
        deals_left = 1 + max(rules["target"] - max(scores), 0) * len(scores) / POINTS_A_DEAL
        return (
            0.0 if state.over else LEAD_VARIANCE[rules["players"]] * min(deals_left, rules["max_deals"] - state.deals)
        )

    def deal_facts(self, state: State) -> dict[str, object]:
        assert isinstance(state, SkopaState)
        return state.takings()

    def figures(self, totals: Mapping[str, int], matches: int, deals: int) -> list[Figure]:
        points = {kind: totals[kind] for kind in self.counters} | {"all": sum(totals[kind] for kind in self.counters)}
        return [Figure("Points per deal", kind, _title(kind), ratio(won, deals)) for kind, won in points.items()]

    def style(self) -> SkopaStyle:
        return SkopaStyle()

    def breakdown(self, figures: Mapping[str, float | None]) -> Breakdown:
        return Breakdown("Points per deal", {_title(kind): figures[kind] or 0.0 for kind in self.counters})

    def luck(self, dealer: Dealer, choices: Sequence[int]) -> Luck:
        from arena.games.skopa.ai.match_luck import match_luck

        return match_luck(self.rules, dealer, choices)


def _title(kind: str) -> str:
    return kind.replace("_", " ").capitalize()
