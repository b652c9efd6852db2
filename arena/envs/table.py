"""The PettingZoo environment plays one match an episode, and rewards each seat with the change in its lead."""

import sys
from collections.abc import Mapping
from random import Random
from typing import Any

import numpy as np
from gymnasium import spaces
from pettingzoo import AECEnv

from arena.analysis.replay.renderer import TextRenderer
from arena.core.text import NEAREST
from arena.envs.move_builder import MoveBuilder, Observation, leads_of, observation_size
from arena.games.driver import Driver
from arena.games.registry import find_game

VERSION = 0


class MatchEnv(AECEnv):  # type: ignore[misc]
    def __init__(self, game: str, rules: Mapping[str, object], render_mode: str | None) -> None:
        super().__init__()
        self._game = find_game(game)
        self._rules = self._game.rules(rules)
        self._sides = self._game.sides(self._rules)
        self._encoding = self._game.encoding(self._rules)
        self._chance = Random()
        self.metadata = {
            "name": f"{self._game.name}_v{VERSION}",
            "render_modes": ["ansi", "human"],
            "is_parallelizable": False,
        }
        if render_mode not in (None, "ansi", "human"):
            raise ValueError(f"render_mode must be 'ansi' or 'human', not {render_mode!r}")
        self.render_mode = render_mode
        self.action_names = list(self._encoding.actions)
        self.possible_agents = [f"player_{seat}" for seat in range(len(self._sides))]
        self._no_choice = MoveBuilder(self._encoding, ())
        self.reset()
        size = observation_size(self._game, self._rules)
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
            self._chance = Random(int(seed))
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
        self._choice.pick(-1 if action is None else int(action))
        self._cumulative_rewards[agent] = 0.0
        if self._choice.move is None:
            self._clear_rewards()
            return
        self._match.play(self._state.legal.index(self._choice.move))
        self._advance()
        if self.render_mode == "human":
            self.render()

    def observe(self, agent: str) -> Observation:
        seat = self.possible_agents.index(agent)
        return (self._choice if seat == self._state.turn else self._no_choice).observation(self._state.view(seat), seat)

    def render(self) -> str | None:
        presenter = self._game.presenter(self._rules)
        state = self._state
        scene = presenter.scene({seat: state.view(seat) for seat in range(state.seats)}, state.seats)
        text = "\n".join(TextRenderer(presenter, self.possible_agents, colour=False).scene(scene))
        if self.render_mode == "human":
            encoding = sys.stdout.encoding or "utf-8"
            print(text.encode(encoding, NEAREST).decode(encoding))
        return text if self.render_mode == "ansi" else None

    def close(self) -> None:
        """Do nothing, as the environment holds no resources."""

    def _shuffle(self, deal: int) -> bytes:
        return self._game.pack.shuffled(self._chance.randbytes(32))

    def _advance(self) -> None:
        """Play on to the next decision and give the rewards. As in a tournament, forced moves are not asked for."""
        state = self._state
        self._match.advance()
        scores = state.scores()
        leads = leads_of(self._match)
        self.rewards = {agent: now - before for agent, now, before in zip(self.agents, leads, self._leads, strict=True)}
        self._leads = leads
        self._accumulate_rewards()
        self.terminations = dict.fromkeys(self.agents, state.over)
        self.infos = {agent: {"score": scores[side]} for agent, side in zip(self.agents, self._sides, strict=True)}
        if not state.over:
            self._choice = MoveBuilder(self._encoding, state.legal)
            self.agent_selection = self.agents[state.turn]
