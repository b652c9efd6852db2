"""The traditional game is a set of options on top of the simplified one. Each can be used alone."""

from collections.abc import Mapping

HIGHEST_KONTRA = 4
SWITCHES = (
    *("igra", "calling", "absent_sits_out", "stop_at_five", "four_together", "betl_supe", "sans_through_declarer"),
    *("spades_need_kontra", "limited_refe", "sum_to_zero"),
)
TRADITIONAL = {"kontra": HIGHEST_KONTRA, **dict.fromkeys(SWITCHES, True)}
"""With `traditional: true` these are the defaults."""


def has_tradition(rules: Mapping[str, int]) -> bool:
    """Say whether any of these options is on. Only then do views and encodings have their fields."""
    return any(map(rules.get, ("traditional", *TRADITIONAL)))
