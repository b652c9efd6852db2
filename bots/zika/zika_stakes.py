"""Žika values the end of a deal by the engine's own score sheet, plus our own heuristic bonus for his place."""

import json
from math import tanh
from pathlib import Path

from arena.sdk import Ask, PreferansView
from arena.search.preferans import BETL, Result, Sheet

PLACE_WORTH = 40
"""Ending above an opponent, and not below him, is worth twice this many points."""

CALIBRATION = json.loads(Path(__file__).with_name("calibration.json").read_text())
"""The calibration says how real play differs from open-hand play. training/calibrate_zika.py measures it."""


class Stakes:
    def __init__(self, ask: Ask[PreferansView], places: bool) -> None:
        self._place_worth = PLACE_WORTH if places else 0
        self._seat = ask.seat
        self._rules = ask.rules
        self._sheet = Sheet(ask.view.bula, ask.view.refas, ask.view.supe, ask.view.refas_left)
        self._last_deal = ask.deal + 1 >= ask.rules["max_deals"]
        self._now = self._worth(self._sheet)
        self._known: dict[Result, float] = {}

    def of(self, result: Result) -> float:
        """Return the gain from a deal that ends like this."""
        if result not in self._known:
            self._known[result] = self._worth(self._sheet.after(result, self._rules)) - self._now
        return self._known[result]

    def played(self, terms: Result, taken: int, lead: float) -> float:
        """Return the gain if the declarer takes `taken` tricks, and the next seat about `lead` more than the last."""
        declarer = terms.declarer
        playing = terms.playing(self._rules)
        if self._rules["stop_at_five"] and terms.contract != BETL and taken < 5:
            taken, lead = 5, lead * 5 / (10 - taken)
        if len(playing) == 2:
            lead = 10 if (declarer + 1) % 3 in playing else -10
        first = min(max((10 - taken + lead) / 2, 0), 10 - taken)
        gain = 0.0
        for share, own in ((1 - first % 1, int(first)), (first % 1, int(first) + 1)):
            if share:
                by_place = taken, own, 10 - taken - own
                gain += share * self.of(terms._replace(tricks=by_place[-declarer:] + by_place[:-declarer]))
        return gain

    def expected(self, terms: Result, open_hand: int, lead: float) -> float:
        """Return the gain expected of a contract that will be played, from the declarer's tricks with open cards."""
        if terms.contract == BETL:
            made = CALIBRATION["betl"][min(open_hand, 2)]
            if_made, if_failed = (self.played(terms, taken, 0) for taken in (0, 1))
            return float(made * if_made + (1 - made) * if_failed)
        kind = "alone" if len(terms.playing(self._rules)) == 2 else "sans" if terms.contract > BETL else "trumps"
        return float(
            sum(
                chance * self.played(terms, min(max(open_hand + extra, 0), 10), lead)
                for extra, chance in enumerate(CALIBRATION[kind], -2)
            )
        )

    def _worth(self, sheet: Sheet) -> float:
        scores = [thirds / 3 for thirds in sheet.thirds()]
        nearest = sum(sheet.bula) if self._rules["sum_to_zero"] else min(sheet.bula)
        swing = 1 if nearest <= 0 or self._last_deal else 70 + 4 * nearest
        own = scores[self._seat]
        return own + self._place_worth * sum(tanh((own - other) / swing) for other in scores)
