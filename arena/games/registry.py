"""Games are found by name. A package registers one as an entry point of the group `arena.games`."""

from functools import cache
from importlib.machinery import EXTENSION_SUFFIXES
from pkgutil import resolve_name

from arena.core.text import quoted, suggestion
from arena.games import pack
from arena.games.rules import Game, RulesError

GROUP = "arena.games"
BUNDLED = {"preferans": "arena.games.preferans.game:GAME", "skopa": "arena.games.skopa.game:GAME"}
"""The bundled games repeat the arena's own entry points, as reading those would add 50 ms to every process's start."""

COMPILED = pack.__file__.endswith(tuple(EXTENSION_SUFFIXES))
"""True if the rules run as compiled code. False if the install found no C compiler or no `Python.h`."""


@cache
def _registered() -> dict[str, str]:
    from importlib.metadata import entry_points

    return {entry.name: entry.value for entry in entry_points(group=GROUP)} | BUNDLED


def game_names() -> list[str]:
    return sorted(_registered())


@cache
def find_game(name: str) -> Game:
    key = str(name).strip().lower()
    entry_point = BUNDLED.get(key) or _registered().get(key)
    if entry_point is None:
        raise RulesError(f"unknown game {quoted(name)}. {suggestion(key, game_names())}")
    try:
        game = resolve_name(entry_point)
    except Exception as error:
        raise RulesError(f"the game {quoted(key)} cannot be loaded from {entry_point}: {error!r}") from error
    if not isinstance(game, Game) or game.name != key:
        raise RulesError(f"the entry point {entry_point} must be a Game that is named {quoted(key)}")
    return game
