"""Preferans is ranked by mean score, and its report shows contracts, defences and the sheet."""

import math
from collections.abc import Mapping
from typing import Any

from arena.games.parts.scoring import Breakdown, Figure, Scoring, ratio
from arena.games.preferans.rules.cards import CONTRACTS
from arena.games.preferans.rules.counters import call_titles, counter_names
from arena.games.preferans.rules.state import PreferansState
from arena.games.preferans.rules.tradition import has_tradition
from arena.games.preferans.style import PreferansStyle
from arena.games.rules import Rules
from arena.games.state import State

REFE_WORTH = (0.0, 15.0, 20.0)
"""The rough worth in points of 0, 1 and 2 unused refe. A second adds little, as each pass-out brings another."""
DEALS_TO_USE_REFE = 3
LEAD_VARIANCE = 15_000
"""One deal adds about this to the variance of a lead. It is fitted to matches of `pera`."""


class PreferansScoring(Scoring):
    ranked_by = "score"

    def __init__(self, rules: Rules) -> None:
        super().__init__(rules)
        self.counters = counter_names(rules)

    @property
    def swing(self) -> float:
        """The swing is our own rule of thumb, which grows with the root of the likely number of deals."""
        rules = self.rules
        deals = min(rules["max_deals"], max((0.6 if rules["sum_to_zero"] else 0.3) * rules["bula"], 1))
        return self.deal_swing * math.sqrt(deals)

    @property
    def deal_swing(self) -> float:
        return 150 if self.rules["kontra"] else 100

    @property
    def branches_below(self) -> float:
        return 0.5

    def leads(self, state: State) -> list[float]:
        """Return the exact scores, which sum to zero."""
        return [thirds / 3 for thirds in state.ranking_scores()]

    def prospects(self, state: State) -> list[float]:
        assert isinstance(state, PreferansState)
        deals_left = 0 if state.over else self.rules["max_deals"] - state.deals
        refe = [REFE_WORTH[count] * min(deals_left / DEALS_TO_USE_REFE, 1) for count in state.sheet.refas]
        return [lead + own - (sum(refe) - own) / 2 for lead, own in zip(self.leads(state), refe, strict=True)]

    def variance_to_come(self, state: State) -> float:
        assert isinstance(state, PreferansState)
        bule = state.sheet.bula
        # A bula can also rise, so a match that is one contract from its end often goes on for several deals.
        deals_left = 1 + 0.2 * sum(bule) if self.rules["sum_to_zero"] else 2.6 + 0.24 * min(bule)
        return 0.0 if state.over else LEAD_VARIANCE * min(deals_left, self.rules["max_deals"] - state.deals)

    def deal_facts(self, state: State) -> dict[str, object]:
        view: Any = state.view(0)
        defending = [seat in view.defending for seat in range(3)]
        facts = {
            "tricks": list(view.tricks),
            "declarer": view.declarer,
            "contract": view.contract,
            "defending": defending,
        }
        calls = ("igra", "kontra", "doubler", "caller") if has_tradition(self.rules) else ()
        return facts | {name: getattr(view, name) for name in calls}

    def forfeit_score(self, played: int) -> int:
        return min(played, 0) - 10 * self.rules["bula"]

    def figures(self, totals: Mapping[str, int], matches: int, deals: int) -> list[Figure]:
        contracts = [
            Figure(heading, f"{name}_{outcome}", name.capitalize(), totals[f"{name}_{outcome}"], 0)
            for outcome, heading in (("bid", "Contracts declared"), ("made", "Contracts made"))
            for name in CONTRACTS.values()
        ]
        table = "Defences in total, and the final score sheet averaged over the matches"
        defences = {"defences_made": "Defences made", "defences_failed": "Failed"}
        means = {"supe_written": "Supe written", "supe_against": "Supe against", "bula": "Bula"}
        from_bula = ratio(10 * (totals["all_bule"] / 3 - totals["bula"]), matches)
        return [
            *contracts,
            *(Figure("Calls", key, title, totals[key], 0) for key, title in call_titles(self.rules).items()),
            *(Figure(table, key, title, totals[key], 0) for key, title in defences.items()),
            *(Figure(table, key, title, ratio(totals[key], matches), 1) for key, title in means.items()),
            Figure(table, "from_bula", "Score from bula", from_bula, 1),
        ]

    def style(self) -> PreferansStyle:
        return PreferansStyle()

    def breakdown(self, figures: Mapping[str, float | None]) -> Breakdown:
        own, against, from_bula = (figures[key] or 0.0 for key in ("supe_written", "supe_against", "from_bula"))
        return Breakdown("Points per match", {"Bula": from_bula, "Supe written": own, "Supe against": -against})
