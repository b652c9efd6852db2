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
from numpy.typing import NDArray

from arena.core import protocol
from arena.envs.move_builder import MoveBuilder, leads_of, observation_size
from arena.games.dealer import Dealer, match_key
from arena.games.registry import find_game
from arena.referee.match import ProtocolMatch
from arena.referee.replies import Answers
from arena.referee.setup import Limits, Setup
from arena.tournament.config.arguments import from_python
from arena.tournament.config.bots import BotReader, pinned
from arena.tournament.table_bots import TableBots

Opponent = str | PathLike[str] | Mapping[str, object]
Floats = NDArray[np.float32]


class SeatEnv(gymnasium.Env[Floats, int]):
    def __init__(
        self, game: str, rules: Mapping[str, object], against: Sequence[Opponent], seat: int | None, time_ms: int
    ) -> None:
        self._game = find_game(game)
        self._rules = self._game.rules(rules)
        self._encoding = self._game.encoding(self._rules)
        seats = len(self._game.sides(self._rules))
        if seat is not None and seat not in range(seats):
            raise ValueError(f"the seats are 0 to {seats - 1}, not {seat!r}")
        if len(against) >= seats:
            raise ValueError(f"there is room for {seats - 1} of `against`, not {len(against)}")
        reader = BotReader(Path.cwd(), "", self._game.name, None, warnings.warn)
        named = [
            reader.read_one(from_python("against", bot)) for bot in against or [pinned(self._game.hosting.anchors[0])]
        ]
        # Each place after the learner has its own process, so that none sees two hands.
        bots = tuple(bot for bot, _ in zip(cycle(named), range(1, seats)))
        self._fixed_seat = seat
        self._time_ms = time_ms
        self.action_names = list(self._encoding.actions)
        self.action_space = spaces.Discrete(len(self.action_names))  # type: ignore[assignment]
        self.observation_space = spaces.Box(-1, 1, (observation_size(self._game, self._rules),), np.float32)
        self._bots = TableBots(Setup(self._game.name, self._rules, bots, Limits(time_ms)), [])
        self._close = weakref.finalize(self, self._bots.close)
        self._bots.try_out(range(len(bots)))

    def reset(self, *, seed: int | None = None, options: dict[str, Any] | None = None) -> tuple[Floats, dict[str, Any]]:
        super().reset(seed=seed)
        while True:
            cards = int.from_bytes(self.np_random.bytes(16))
            seats = len(self._game.sides(self._rules))
            self._seat = int(self.np_random.integers(seats)) if self._fixed_seat is None else self._fixed_seat
            self._match = ProtocolMatch(self._game, self._rules, Dealer(self._game.pack, cards), match_key(cards, 0))
            self._paid = 0.0
            self._advance()
            if not self._match.state.over:  # A match may end before the learner has had anything to decide.
                return self._observe()

    def step(self, action: int) -> tuple[Floats, float, bool, bool, dict[str, Any]]:
        match = self._match
        if match.state.over:
            raise gymnasium.error.ResetNeeded("the match is over: call reset()")
        if not 0 <= action < len(self._mask) or not self._mask[action]:
            # Learners that ignore masks must be able to go on, so this is a forfeit and no exception.
            observation, info = self._observe()
            return observation, -self._game.scoring(self._rules).swing, True, False, info | {"forfeited": True}
        self._choice.pick(int(action))
        if self._choice.move is not None:
            match.play(match.state.legal.index(self._choice.move))
            self._tell_of_deal()
            self._advance()
        lead = leads_of(match)[self._seat]
        reward = lead - self._paid
        self._paid = lead
        observation, info = self._observe()
        return observation, reward, match.state.over, False, info

    def action_masks(self) -> NDArray[np.bool_]:
        """Return the allowed actions, as sb3-contrib's MaskablePPO asks for them."""
        return self._mask

    def close(self) -> None:
        self._close()

    def _observe(self) -> tuple[Floats, dict[str, Any]]:
        match = self._match
        seat = self._seat
        seen = self._choice.observation(match.state.view(seat), seat)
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
            elif fault := match.play_answer(self._ask(state.turn, [match.act(self._time_ms)])):
                warnings.warn(f"the bot at seat {fault.seat} forfeits: {fault.kind}, {fault.detail}", stacklevel=3)
            self._tell_of_deal()
        self._choice = MoveBuilder(self._encoding, state.legal)

    def _tell_of_deal(self) -> None:
        """Send the bots their notices, if a deal has just ended."""
        if self._match.between_deals:
            for seat in set(range(self._match.state.seats)) - {self._seat}:
                self._ask(seat, self._match.notices(seat))

    def _ask(self, seat: int, requests: Sequence[protocol.Message]) -> Answers:
        place = (seat - self._seat) % self._match.state.seats - 1
        return self._bots.ask(place, 0, [protocol.encode(request).decode() for request in requests])[0]
