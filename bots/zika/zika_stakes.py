"""Žika's utility function: the score on the engine's own sheet, plus our own heuristic bonus for his place."""

import json
from math import tanh
from pathlib import Path

from arena.sdk import Ask, PreferansView
from arena.search.preferans import BETL, Result, Sheet

PLACE_WORTH = 40
"""In points, half the difference between ending above an opponent and ending below him."""

CALIBRATION = json.loads(Path(__file__).with_name("calibration.json").read_text())
"""How real play differs from double-dummy play. training/calibrate_zika.py measures it."""


class Utility:
    def __init__(self, ask: Ask[PreferansView], places: bool) -> None:
        self._place_worth = PLACE_WORTH if places else 0
        self._seat = ask.seat
        self._rules = ask.rules
        self._sheet = Sheet(ask.view.bula, ask.view.refas, ask.view.supe, ask.view.refas_left)
        self._last_deal = ask.deal + 1 >= ask.rules["max_deals"]
        self._current = self._utility(self._sheet)
        self._cache: dict[Result, float] = {}

    def gain(self, result: Result) -> float:
        """Return the gain from a deal that ends like this."""
        if result not in self._cache:
            self._cache[result] = self._utility(self._sheet.after(result, self._rules)) - self._current
        return self._cache[result]

    def played(self, terms: Result, taken: int, lead: float) -> float:
        """Return the gain if the declarer takes `taken` tricks, and the next seat about `lead` more than the last."""
        declarer = terms.declarer
        playing = terms.playing(self._rules)
        if self._rules["stop_at_five"] and terms.contract != BETL and taken < 5:
            lead = lead * 5 / (10 - taken)
            taken = 5
        if len(playing) == 2:
            lead = 10 if (declarer + 1) % 3 in playing else -10
        first = min(max((10 - taken + lead) / 2, 0), 10 - taken)
        # The next seat's tricks, `first`, are fractional, so the two whole numbers around them are interpolated.
        gain = 0.0
        for probability, own in ((1 - first % 1, int(first)), (first % 1, int(first) + 1)):
            if probability:
                by_place = taken, own, 10 - taken - own
                by_seat = by_place[-declarer:] + by_place[:-declarer]
                gain += probability * self.gain(terms._replace(tricks=by_seat))
        return gain

    def expected(self, terms: Result, double_dummy: int, lead: float) -> float:
        """Return the gain expected of a contract that will be played, from the declarer's double-dummy tricks."""
        if terms.contract == BETL:
            made = CALIBRATION["betl"][min(double_dummy, 2)]
            if_made, if_failed = (self.played(terms, taken, 0) for taken in (0, 1))
            return float(made * if_made + (1 - made) * if_failed)
        kind = "sans" if terms.contract > BETL else "trumps"
        if len(terms.playing(self._rules)) == 2:
            kind = "alone"
        # The calibration is the distribution of real tricks less double-dummy ones, from -2 upwards.
        return float(
            sum(
                probability * self.played(terms, min(max(double_dummy + extra, 0), 10), lead)
                for extra, probability in enumerate(CALIBRATION[kind], -2)
            )
        )

    def _utility(self, sheet: Sheet) -> float:
        scores = [thirds / 3 for thirds in sheet.thirds()]
        bula_left = sum(sheet.bula) if self._rules["sum_to_zero"] else min(sheet.bula)
        # The more of the match is left, the less a lead says about the final places.
        score_spread = 1 if bula_left <= 0 or self._last_deal else 70 + 4 * bula_left
        own = scores[self._seat]
        return own + self._place_worth * sum(tanh((own - other) / score_spread) for other in scores)
