"""The bots and options that leagues, terminal play and the web table offer for a game."""

from collections.abc import Mapping
from typing import NamedTuple


class Level(NamedTuple):
    """A bundled bot, with options, as the web table offers it."""

    name: str
    bot: str
    elo: int
    """Its strength under the default rules, with the first anchor at 1500. docs/bots.md has the measurements."""
    options: Mapping[str, object] = {}


class Hosting(NamedTuple):
    """A game's choice of bundled bots for each role. The default is `random`, which plays any game."""

    anchors: tuple[str, ...] = ("random", "random")
    """The bots that a league starts with. The first fixes its scale."""
    opponents: Mapping[str, str] = {"random": "Random"}
    """The bots that a person plays unless they choose others, each with the name that it is shown under."""
    levels: tuple[Level, ...] = ()
    """The opponents that the web table offers, from the weakest up. They include those above."""
    strongest_bot: str = "random"
    """The opponent that stands in for an absent person, and is the default judge of a review."""
    adviser: str = "random"
    """The bot that gives hints."""
    review_player: tuple[str, Mapping[str, object]] | None = None
    """The bot, with its options, that plays out a review's moves on the true cards. With None the judge values them."""
    table_option: str | None = None
    """The option that a web table's visitor may set to one of `table_values`. With None the game is not offered."""
    table_values: tuple[int, ...] = ()
