"""The options of the Scopa family reach the kernel as a variant: a number with a bit for each one that is on."""

from collections.abc import Mapping

ANY_SUITS = 1
MOST_SEVENS = 2
NAPOLA = 4
RE_BELLO = 8
LAST_CARD_SWEEPS = 16
ACE_TAKES_ALL = 32
ACE_SWEEPS = 64
FIFTEEN = 128
OPENING_SWEEP = 256
BITS = {
    "last_card_sweeps": LAST_CARD_SWEEPS,
    "napola": NAPOLA,
    "re_bello": RE_BELLO,
    "most_sevens": MOST_SEVENS,
    "ace_takes_all": ACE_TAKES_ALL,
    "ace_sweeps": ACE_SWEEPS,
    "fifteen": FIFTEEN,
    "opening_sweep": OPENING_SWEEP,
}


def variant_of(rules: Mapping[str, int]) -> int:
    """Return the variant of these rules. An option that they leave out has its default."""
    suits = 0 if rules.get("setante_needs_all_suits", True) else ANY_SUITS
    return suits + sum(map(BITS.__getitem__, filter(rules.get, BITS)))
