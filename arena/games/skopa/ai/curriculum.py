"""The forms of Skopa that `maestro` is trained on."""

from random import Random
from typing import Any

from arena.games.parts.curriculum import Curriculum
from arena.games.rules import Rules

DEALINGS = (2, 3, 4), (2, 3, 4), (2, 6, 4), (2, 18, 4), (3, 3, 4), (3, 12, 4), (4, 3, 4), (4, 9, 4), (4, 10, 0)
"""Random options come with one of these numbers of players, cards in a hand, and cards on the table."""
FOR_POINTS_SHARE = 0.35
"""This share of the deals has no standing, as a judge and the last deal of a cut match count only the points."""


class SkopaCurriculum(Curriculum):
    forms = (
        (320, {}),
        (200, {"players": 3}),
        (200, {"players": 4}),
        (30, {"preset": "scopone"}),
        (30, {"preset": "napoletana"}),
        (30, {"preset": "asso"}),
        (30, {"preset": "escoba"}),
    )

    def random_numbers(self, rng: Random) -> dict[str, object]:
        return dict(zip(("players", "hand_size", "table_cards"), rng.choice(DEALINGS), strict=True))

    def random_standing(self, rules: Rules, rng: Random) -> dict[str, Any] | None:
        """Late standings come more often than in a match, since the score matters most there."""
        if rng.random() < FOR_POINTS_SHARE:
            return None
        mean = rules["target"] * rng.random() ** 0.5
        scores = (round(rng.gauss(mean, 0.7 * mean**0.5)) for _ in range(3 if rules["players"] == 3 else 2))
        return {"score": [max(min(score, rules["target"] - 1), 0) for score in scores]}
