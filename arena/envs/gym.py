"""Importing this module registers `seat_env` with Gymnasium for each game, as in `arena/Skopa-v0`."""

import gymnasium

from arena.envs.seat import ENTRY_POINT, environment_id
from arena.games.registry import game_names

for _game in game_names():
    gymnasium.register(environment_id(_game), ENTRY_POINT, kwargs={"game": _game})
