"""The PettingZoo environment plays one match an episode, and rewards each seat with the change in its lead."""

from collections.abc import Mapping, Sequence
from random import Random
from typing import Any

import numpy as np
from gymnasium import spaces
from pettingzoo import AECEnv

from arena.core.arguments import whole_number
from arena.envs.move_builder import VERSION, MoveBuilder, Observation, Spaces
from arena.envs.rendering import RENDER_MODES, agent_names, checked_mode, render
from arena.games.driver import Driver
from arena.games.moves import Move
from arena.games.registry import find_game
from arena.learning.stepper import leads_of


class MatchEnv(AECEnv):  # type: ignore[misc]
    def __init__(self, game: str, rules: Mapping[str, object], render_mode: str | None) -> None:
        super().__init__()
        self._game = find_game(game)
        self._rules = self._game.rules(rules)
        self._sides = self._game.sides(self._rules)
        self._position = self._game.position(self._rules)
        self._spaces = Spaces(self._game, self._rules)
        self._rng = Random()
        self.metadata = {
            "name": f"{self._game.name}_v{VERSION}",
            "render_modes": list(RENDER_MODES),
            "is_parallelizable": False,
        }
        self.render_mode = checked_mode(render_mode)
        self.action_names = self._spaces.action_names
        self.possible_agents = agent_names(len(self._sides))
        self.reset()
        size = self._spaces.observation_size
        actions = len(self.action_names)
        self.action_spaces = {agent: spaces.Discrete(actions) for agent in self.possible_agents}
        self.observation_spaces = {
            agent: spaces.Dict(
                observation=spaces.Box(-1, 1, (size,), np.float32), action_mask=spaces.Box(0, 1, (actions,), np.int8)
            )
            for agent in self.possible_agents
        }

    def observation_space(self, agent: str) -> spaces.Space[Any]:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> spaces.Space[Any]:
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        if seed is not None:
            self._rng = Random(whole_number("seed", seed))
        self._match = Driver(self._game, self._rules, self._shuffle)
        self._state = self._match.state
        self.agents = self.possible_agents.copy()
        self.agent_selection = self.agents[0]
        self._cumulative_rewards = dict.fromkeys(self.agents, 0.0)
        self.truncations = dict.fromkeys(self.agents, False)
        self._leads = [0.0] * len(self.agents)
        self._advance()

    def step(self, action: int | None) -> None:
        agent = self.agent_selection
        if self.terminations[agent] or self.truncations[agent]:
            self._was_dead_step(action)
            return
        self._builder.pick(-1 if action is None else int(action))
        self._cumulative_rewards[agent] = 0.0
        if self._builder.move is None:
            self._clear_rewards()
            return
        self._match.play(self._state.legal.index(self._builder.move))
        self._advance()
        if self.render_mode == "human":
            self.render()

    def observe(self, agent: str) -> Observation:
        seat = self.possible_agents.index(agent)
        return (self._builder if seat == self._state.turn else self._new_builder(seat, ())).observation()

    def render(self) -> str | None:
        return render(self._match, range(self._state.seats), self.render_mode)

    def close(self) -> None:
        """Do nothing, as the environment holds no resources."""

    def _new_builder(self, seat: int, legal: Sequence[Move]) -> MoveBuilder:
        self._position.load_view(self._state.view(seat), seat)
        return MoveBuilder(self._spaces, self._position, seat, legal)

    def _shuffle(self, deal: int) -> bytes:
        return self._game.pack.shuffled(self._rng.randbytes(32))

    def _advance(self) -> None:
        """Play on to the next decision and give the rewards. As in a tournament, forced moves are not asked for."""
        state = self._state
        self._match.advance()
        scores = state.scores()
        leads = leads_of(scores, self._sides)
        self.rewards = {agent: now - before for agent, now, before in zip(self.agents, leads, self._leads, strict=True)}
        self._leads = leads
        self._accumulate_rewards()
        self.terminations = dict.fromkeys(self.agents, state.over)
        self.infos = {agent: {"score": scores[side]} for agent, side in zip(self.agents, self._sides, strict=True)}
        if not state.over:
            self._builder = self._new_builder(state.turn, state.legal)
            self.agent_selection = self.agents[state.turn]
