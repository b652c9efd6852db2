"""Bots that learn are trained and served through this public API. docs/training.md describes it."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

from arena.core.installation import missing_package
from arena.envs.move_builder import Observation
from arena.envs.views import actions, decide, encode, lessons

if TYPE_CHECKING:
    from arena.envs.seat import Opponent, SeatEnv
    from arena.envs.vectorized import Vector

__all__ = ["Observation", "actions", "decide", "encode", "env", "lessons", "seat_env", "vector"]


def env(game: str, rules: Mapping[str, object] | None = None, render_mode: str | None = None) -> Any:
    """Return a PettingZoo AEC environment in which an episode is one match."""
    try:
        from pettingzoo.utils import OrderEnforcingWrapper
    except ImportError as error:
        raise ImportError(missing_package("An environment", "pettingzoo")) from error
    from arena.envs.table import MatchEnv

    return OrderEnforcingWrapper(MatchEnv(game, rules or {}, render_mode))


def vector(game: str, rules: Mapping[str, object] | None = None, count: int = 1024) -> "Vector":
    """Return an environment that steps `count` matches at once."""
    from arena.envs.vectorized import Vector

    return Vector(game, rules or {}, count)


def seat_env(
    game: str,
    rules: Mapping[str, object] | None = None,
    against: "Opponent | Sequence[Opponent]" = (),
    seat: int | None = None,
    time_ms: int = 1000,
    render_mode: str | None = None,
) -> "SeatEnv":
    """Return a Gymnasium environment in which one seat plays a match against bots."""
    try:
        import gymnasium  # noqa: F401
    except ImportError as error:
        raise ImportError(missing_package("This environment", "gymnasium")) from error
    from arena.envs.seat import SeatEnv

    return SeatEnv(game, rules, against, seat, time_ms, render_mode)
