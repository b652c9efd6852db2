"""A worked deal for the rules' page, in which the champion plays every seat and gives its reasons."""

import asyncio
from collections.abc import Hashable
from itertools import pairwise
from typing import Any

from msgspec.structs import replace

from arena.analysis.replay.frames import Frame, frames, outline
from arena.apps.play.match import InteractiveMatch
from arena.apps.play.saved import Player, SavedGame
from arena.apps.table.options import OfferedGame
from arena.apps.table.wording import split_note
from arena.apps.table.workers import WorkerPool
from arena.apps.webserver.errors import RequestError
from arena.games.rules import Rules
from arena.referee.replies import ChosenMove

NAMES = "Ana", "Bora", "Cvita", "Duje"
FEWEST_MOVES = 25
"""A shorter deal was passed out or not defended, and teaches little."""
MOST_TRIES = 20
FIRST_SEED = 8
"""Under the usual rules of Preferans this gives a defended contract with trumps, which teaches the most."""


class Examples:
    """The worked deals of a server. Each is played when it is first asked for, as it depends on the rules."""

    def __init__(self, workers: WorkerPool) -> None:
        self._workers = workers
        self._played: dict[Hashable, asyncio.Task[dict[str, Any]]] = {}

    async def of(self, offer: OfferedGame, rules: Rules, translated: bool) -> dict[str, Any]:
        key = offer.game.name, tuple(rules.items()), translated
        if key not in self._played:
            self._played[key] = asyncio.create_task(self._worked_deal(offer, rules, translated))
        try:
            return await asyncio.shield(self._played[key])
        except RequestError:
            self._played.pop(key, None)
            raise

    async def _worked_deal(self, offer: OfferedGame, rules: Rules, translated: bool) -> dict[str, Any]:
        players = [Player(name) for name in NAMES[: len(offer.game.sides(rules))]]
        blank = SavedGame(game=offer.game.name, rules=rules | {"max_deals": 1}, seed="", players=players)
        blank.rules_version = offer.game.rules_version
        for seed in range(FIRST_SEED, FIRST_SEED + MOST_TRIES):
            match = InteractiveMatch(replace(blank, seed=str(seed)))
            reasons = []
            while not match.state.over:
                reasons.append(await self._move(offer, rules, match, translated))
            if match.moves >= FEWEST_MOVES:
                break
        record = match.record()
        shown: list[Frame] = next(frames(record, range(1), translated, leads=False))
        for (before, after), reason in zip(pairwise(shown), reasons, strict=True):
            after |= {"reason": reason, "mover": before["turn"]}
        return {"outline": outline([record]), "frames": shown}

    async def _move(self, offer: OfferedGame, rules: Rules, match: InteractiveMatch, translated: bool) -> list[str]:
        """Make the next move, and return the reason for it."""
        answer = match.read(await self._workers.advise("", offer.champions, match, translated))
        if not isinstance(answer, ChosenMove):
            raise RequestError("unreachable", status=503)
        view = match.state.view(match.state.turn)
        reason = split_note(offer.game, offer.game.presenter(rules, translated), view, answer.note)
        match.play(answer.choice)
        return reason
