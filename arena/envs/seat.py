"""The Gymnasium environment gives a learner one seat, and the others to bots in processes of their own."""

import warnings
import weakref
from collections.abc import Mapping, Sequence
from itertools import cycle
from os import PathLike
from pathlib import Path
from typing import Any

import gymnasium
import numpy as np
from gymnasium import spaces
from gymnasium.envs.registration import EnvSpec
from numpy.typing import NDArray

from arena.core import protocol
from arena.core.arguments import unboxed, whole_number
from arena.envs.move_builder import VERSION, MoveBuilder, Spaces
from arena.envs.rendering import RENDER_MODES, checked_mode, render
from arena.games.dealer import Dealer, match_key
from arena.games.registry import find_game
from arena.learning.stepper import leads_of
from arena.referee.match import ProtocolMatch
from arena.referee.replies import Answers
from arena.referee.setup import Limits, Setup
from arena.tournament.config.arguments import from_python
from arena.tournament.config.bots import BotReader, pinned
from arena.tournament.config.keys import RANGES
from arena.tournament.table_bots import TableBots

Opponent = str | PathLike[str] | Mapping[str, object]
Floats = NDArray[np.float32]


ENTRY_POINT = "arena.envs.seat:SeatEnv"


def environment_id(game: str) -> str:
    return f"arena/{game.capitalize()}-v{VERSION}"


class SeatEnv(gymnasium.Env[Floats, int]):
    metadata = {"render_modes": list(RENDER_MODES), "render_fps": 1}  # noqa: RUF012

    def __init__(
        self,
        game: str,
        rules: Mapping[str, object] | None = None,
        against: Opponent | Sequence[Opponent] = (),
        seat: int | None = None,
        time_ms: int = 1000,
        render_mode: str | None = None,
    ) -> None:
        self._game = find_game(game)
        self._rules = self._game.rules(rules or {})
        self._position = self._game.position(self._rules)
        self._spaces = Spaces(self._game, self._rules)
        self.render_mode = checked_mode(render_mode)
        seats = len(self._game.sides(self._rules))
        seat = None if seat is None else whole_number("seat", seat, range(seats))
        time_ms = whole_number("time_ms", time_ms, RANGES["time_ms"])
        given: Any = unboxed(against)
        against = given if isinstance(given, Sequence) and not isinstance(given, str) else [given]
        arguments = {"game": game, "rules": rules, "against": against, "seat": seat, "time_ms": time_ms}
        self.spec = EnvSpec(environment_id(self._game.name), ENTRY_POINT, kwargs=arguments)
        self._started: ProtocolMatch | None = None
        if len(against) >= seats:
            raise ValueError(f"there is room for {seats - 1} of `against`, not {len(against)}")
        reader = BotReader(Path.cwd(), "", self._game.name, None, warnings.warn)
        named = [
            reader.read_one(from_python("against", bot)) for bot in against or [pinned(self._game.hosting.anchors[0])]
        ]
        # Each seat after the learner has its own process, so that none sees two hands.
        bots = tuple(bot for bot, _ in zip(cycle(named), range(1, seats)))
        self._fixed_seat = seat
        self.action_names = self._spaces.action_names
        self.action_space = spaces.Discrete(len(self.action_names))  # type: ignore[assignment]
        self.observation_space = spaces.Box(-1, 1, (self._spaces.observation_size,), np.float32)
        self._setup = Setup(self._game.name, self._rules, bots, Limits(time_ms))
        self._bots = TableBots(self._setup, [])
        self._close = weakref.finalize(self, self._bots.close)
        self._bots.try_out(range(len(bots)))

    @property
    def _match(self) -> ProtocolMatch:
        if self._started is None:
            raise gymnasium.error.ResetNeeded("there is no match yet: call reset()")
        return self._started

    def reset(self, *, seed: int | None = None, options: dict[str, Any] | None = None) -> tuple[Floats, dict[str, Any]]:
        super().reset(seed=None if seed is None else whole_number("seed", seed))
        while True:
            cards = int.from_bytes(self.np_random.bytes(16))
            seats = len(self._game.sides(self._rules))
            self._seat = int(self.np_random.integers(seats)) if self._fixed_seat is None else self._fixed_seat
            self._started = ProtocolMatch(self._game, self._rules, Dealer(self._game.pack, cards), match_key(cards, 0))
            self._rewarded = 0.0
            self._advance()
            if not self._match.state.over:  # A match may end before the learner has had anything to decide.
                return self._observe()

    def step(self, action: int) -> tuple[Floats, float, bool, bool, dict[str, Any]]:
        match = self._match
        if match.state.over:
            raise gymnasium.error.ResetNeeded("the match is over: call reset()")
        action = whole_number("an action", action)
        if action not in np.flatnonzero(self.action_masks()):
            # Learners that ignore masks must be able to go on, so this is a forfeit and no exception.
            observation, info = self._observe()
            return observation, -self._game.scoring(self._rules).swing, True, False, info | {"forfeited": True}
        self._builder.pick(action)
        if self._builder.move is not None:
            match.play(match.state.legal.index(self._builder.move))
            self._tell_of_deal()
            self._advance()
        lead = leads_of(match.state.scores(), match.sides)[self._seat]
        reward = lead - self._rewarded
        self._rewarded = lead
        observation, info = self._observe()
        return observation, reward, match.state.over, False, info

    def action_masks(self) -> NDArray[np.bool_]:
        """Return the allowed actions, as sb3-contrib's MaskablePPO asks for them."""
        if self._match.state.over:
            return np.zeros(len(self.action_names), np.bool_)
        return self._mask

    def render(self) -> Any:
        """Draw what the learner sees."""
        return render(self._match, [self._seat], self.render_mode)

    def close(self) -> None:
        self._close()

    def _observe(self) -> tuple[Floats, dict[str, Any]]:
        match = self._match
        seat = self._seat
        seen = self._builder.observation()
        self._mask = seen["action_mask"].astype(np.bool_)
        facts = {"seat": seat, "score": match.scores()[seat], "rank": match.ranks()[seat]}
        return seen["observation"], facts | {"action_mask": seen["action_mask"]}

    def _advance(self) -> None:
        """Play on until the learner has a decision or the match is over."""
        match = self._match
        state = self._match.state
        while not state.over and not (match.needs_decision and state.turn == self._seat):
            if match.between_deals:
                match.next_deal()
                continue
            if not match.needs_decision:
                match.play_unasked()
            elif fault := match.play_answer(self._ask(state.turn, [match.act(self._time_ms_at(state.turn))])):
                warnings.warn(f"the bot at seat {fault.seat} forfeits: {fault.kind}, {fault.detail}", stacklevel=3)
            self._tell_of_deal()
        self._position.load_view(state.view(self._seat), self._seat)
        self._builder = MoveBuilder(self._spaces, self._position, self._seat, state.legal)
        if self.render_mode == "human":
            self.render()

    def _tell_of_deal(self) -> None:
        """Send the bots their notices, if a deal has just ended."""
        if self._match.between_deals:
            for seat in set(range(self._match.state.seats)) - {self._seat}:
                self._ask(seat, self._match.notices(seat))

    def _ask(self, seat: int, requests: Sequence[protocol.Message]) -> Answers:
        return self._bots.ask(self._bot_at(seat), 0, [protocol.encode(request).decode() for request in requests])[0]

    def _bot_at(self, seat: int) -> int:
        return (seat - self._seat) % self._match.state.seats - 1

    def _time_ms_at(self, seat: int) -> int:
        return self._setup.time_ms_of(self._bot_at(seat))
