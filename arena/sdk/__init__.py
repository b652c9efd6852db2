"""Write a bot in Python: define `choose` and hand it to `serve`. See [Python API for bots](docs/python.md).

The protocol explains each field of the [messages](docs/protocol.md#messages) and [views](docs/protocol.md#views).
"""

from importlib import import_module
from typing import TYPE_CHECKING

from arena.core.protocol import DealEnd, Hello, MatchEnd
from arena.sdk.serving import Ask, Judge, Refuse, serve

if TYPE_CHECKING:
    from arena.games.preferans.rules.moves import PreferansMove
    from arena.games.preferans.rules.view import PreferansView
    from arena.games.skopa.rules.moves import SkopaMove
    from arena.games.skopa.rules.view import SkopaView

__all__ = [
    "Ask",
    "DealEnd",
    "Hello",
    "Judge",
    "MatchEnd",
    "PreferansMove",
    "PreferansView",
    "Refuse",
    "SkopaMove",
    "SkopaView",
    "serve",
]

_GAME_TYPES = {
    "PreferansMove": ("arena.games.preferans.rules.moves", "PreferansMove"),
    "PreferansView": ("arena.games.preferans.rules.view", "PreferansView"),
    "SkopaMove": ("arena.games.skopa.rules.moves", "SkopaMove"),
    "SkopaView": ("arena.games.skopa.rules.view", "SkopaView"),
}


def __getattr__(name: str) -> object:
    """Load a game's types when they are first used, because a run starts each bot many times."""
    if name not in _GAME_TYPES:
        raise AttributeError(f"module 'arena.sdk' has no attribute {name!r}")
    module, attribute = _GAME_TYPES[name]
    return getattr(import_module(module), attribute)


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
