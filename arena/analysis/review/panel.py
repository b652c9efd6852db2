"""The bots of a review: a judge that proposes better moves, and perhaps a player that plays them out."""

from collections.abc import Sequence
from typing import NamedTuple

from arena.core.errors import InputError
from arena.games.rules import Game
from arena.referee.setup import Bot
from arena.tournament.config.arguments import assignments, from_python, named_bot
from arena.tournament.config.bots import pinned
from arena.tournament.config.document import Warn


class Panel(NamedTuple):
    judge: Bot
    player: Bot | None = None


def panel(
    game: Game,
    warn: Warn,
    judge: str | None = None,
    judge_options: Sequence[str] = (),
    player: str | None = None,
    player_options: Sequence[str] = (),
) -> Panel:
    """Return the panel that these arguments name. What they leave out is the game's own choice."""
    options = assignments("--judge-option", judge_options)
    chosen = named_bot("--judge", judge or pinned(game.hosting.strongest_bot), game.name, warn, options)
    name, defaults = (player, {}) if player else game.hosting.review_player or (None, {})
    if name is None:
        if player_options:
            raise InputError(f"--player-option needs --player, as a review of {game.name} has none by default")
        return Panel(chosen)
    options = assignments("--player-option", player_options) if player_options else from_python("--player", defaults)
    return Panel(chosen, named_bot("--player", player or pinned(name), game.name, warn, options))
