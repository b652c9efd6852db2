"""A game's curriculum says which rules and standings a champion is trained on, so that one network plays them all."""

from collections.abc import Mapping
from random import Random
from typing import Any

from arena.games.rules import Rules


class Curriculum:
    """By default every deal has the default rules, at the start of a match."""

    forms: tuple[tuple[int, Mapping[str, object]], ...] = ((1000, {}),)
    """Each form comes with its number of deals in a thousand, the default first. Other deals get random options."""

    def random_numbers(self, rng: Random) -> dict[str, object]:
        """Return random values for the options that are numbers. The switches are drawn by the trainer."""
        return {}

    def random_standing(self, rules: Rules, rng: Random) -> dict[str, Any] | None:
        """Return a standing from which to play for the match, or None to play a first deal for its points."""
        return None
