"""Environments for training a bot, and functions for playing the trained policy.

All use the same [actions](docs/training.md#actions) and [observations](docs/training.md#observations), under every rule
option. See [Training](docs/training.md) for examples.

A `view` or an `ask` may be that of `arena.sdk` or the protocol's dictionary. An `Ask` brings its rules with it.
Otherwise only the number of players and the traditional preset can be read from the view, so give `rules` if any other
option differs from its default. A view that cannot arise under the rules raises `ValueError`.
"""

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
    """Return a PettingZoo AEC environment in which an episode is one match. This needs the `envs` extra.

    The agents are `player_0`, `player_1` and so on. Each observes an `Observation`, and is rewarded as in a
    `VectorStep`. Forced moves are made without asking. A masked action raises `ValueError`. `unwrapped.action_names`
    lists the actions.
    """
    try:
        from pettingzoo.utils import OrderEnforcingWrapper
    except ImportError as error:
        raise ImportError(missing_package("An environment", "pettingzoo")) from error
    from arena.envs.table import MatchEnv

    return OrderEnforcingWrapper(MatchEnv(game, rules or {}, render_mode))


def vector(game: str, rules: Mapping[str, object] | None = None, count: int = 1024) -> "Vector":
    """Return a `Vector`, which steps `count` matches at once in compiled code."""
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
    """Return a Gymnasium environment in which the learner plays one seat against bots. This needs the `envs` extra.

    - `against` is a bot or a list of bots, each given as in a [config](docs/config.md). The default is `greedy` in
      Skopa and `mika` in Preferans. They fill the seats after the learner's in turn, including a partner's.
    - `seat` is the learner's seat. By default it is drawn anew for each match.
    - `time_ms` is the bots' time limit for a move.

    The bots run as real processes, and are sandboxed only if they are archives. One that faults forfeits the match,
    with a warning.

    An episode is one match. The environment's `action_masks()` returns the allowed actions. A masked action ends the
    episode with a large loss, and sets `info["forfeited"]`. `info` also has the learner's `seat`, `score`, `rank` and
    `action_mask`.
    """
    try:
        import gymnasium  # noqa: F401
    except ImportError as error:
        raise ImportError(missing_package("This environment", "gymnasium")) from error
    from arena.envs.seat import SeatEnv

    return SeatEnv(game, rules, against, seat, time_ms, render_mode)
