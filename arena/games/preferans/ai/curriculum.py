"""The forms of Preferans and the standings that `pera` is trained on."""

from random import Random
from typing import Any

from arena.games.parts.curriculum import Curriculum
from arena.games.preferans.rules.tradition import HIGHEST_KONTRA
from arena.games.rules import Rules


class PreferansCurriculum(Curriculum):
    forms = ((450, {}), (450, {"preset": "traditional"}))

    def random_numbers(self, rng: Random) -> dict[str, object]:
        return {"kontra": rng.randrange(HIGHEST_KONTRA + 1)}

    def random_standing(self, rules: Rules, rng: Random) -> dict[str, Any]:
        """The supe stay at zero, as they do not bear on the next deal's points."""
        bula_range = range(-20, 50) if rules["sum_to_zero"] else range(1, 51)
        while sum(bula := rng.choices(bula_range, k=3)) <= 0:
            pass
        refas = [int(3 * rng.random() ** 3) for _ in range(3)]  # Most seats have none.
        refas_left = rng.randrange(3 - max(refas)) if rules["limited_refe"] else None
        return {"bula": bula, "refas": refas, "supe": [[0] * 3] * 3, "refas_left": refas_left}
