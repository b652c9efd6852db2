"""The forms of Skopa that `maestro` is trained on."""

from random import Random

from arena.games.parts.curriculum import Curriculum

DEALINGS = (2, 3, 4), (2, 3, 4), (2, 6, 4), (2, 18, 4), (3, 3, 4), (3, 12, 4), (4, 3, 4), (4, 9, 4), (4, 10, 0)
"""Random options come with one of these numbers of players, cards in a hand, and cards on the table."""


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
