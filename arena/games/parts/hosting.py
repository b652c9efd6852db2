"""A game's hosting names the bots and options that leagues, terminal play and the web table offer."""

from collections.abc import Mapping
from typing import NamedTuple


class Hosting(NamedTuple):
    """The bots named here are bundled ones. The default is `random`, which plays any game."""

    anchors: tuple[str, ...] = ("random", "random")
    """A league starts with the anchors as its bots. The first fixes its scale."""
    opponents: Mapping[str, str] = {"random": "Random"}
    """The opponents are the bots that a person can play, each with the name that it is shown under."""
    strongest_bot: str = "random"
    """The strongest opponent stands in for an absent person, and is the default judge of a review."""
    adviser: str = "random"
    """The adviser gives hints."""
    review_player: tuple[str, Mapping[str, object]] | None = None
    """This bot, with these options, plays out a review's moves on the true cards. Otherwise the judge values them."""
    table_option: str | None = None
    """A visitor to the web table may set this option to one of `table_values`. A game without one is not offered."""
    table_values: tuple[int, ...] = ()
