"""For the truth of a review, a judge disputes a bot's moves, and both ways are played out on the public engine."""

import sys
from collections import defaultdict
from collections.abc import Callable
from importlib import import_module
from random import Random
from typing import Any

import msgspec

from arena.core.resources import bundled
from arena.engine import Match
from arena.games.registry import find_game
from arena.sdk import Hello, Judge
from calibrating.awkward import move_in
from calibrating.bench import Form

BOTS = {"skopa": ("greedy", "expert", "expert"), "preferans": ("mika", "zika", "pera")}
"""Each game has the bot that is reviewed, its judge, and who plays the moves out with no search."""
CARDS_JUDGED = 0.25
"""Preferans has many cards to play, and they matter little, so only this share of them is judged."""


def true_losses(form: Form, effort: int, matches: int, first_seed: int) -> dict[str, float]:
    """Return by kind the points a deal that the judge's moves gain, in single deals."""
    sys.path += [str(bundled("bots") / name) for name in BOTS[form.game]]
    reviewed, judge, player = map(import_module, BOTS[form.game])
    game = find_game(form.game)
    rules = game.rules(form.rules)
    reviewed.greet(Hello(0, 1, form.game, rules, {}))
    chance = Random(first_seed)
    losses: defaultdict[str, float] = defaultdict(float)

    def request(match: Match, effort: int, played: str = "") -> Judge[Any]:
        seat = match.turn or 0
        view = msgspec.convert(match.view(seat), game.view_type)
        facts = chance.getrandbits(31), 4000, view, match.legal(), rules, {"effort": effort}, form.game, played
        return Judge(0, 0, 0, seat, *facts)

    def move_of(choose: Callable[[Any], tuple[str, str]], match: Match) -> str:
        legal = match.legal()
        return move_in(choose(request(match, 0))) if len(legal) > 1 else legal[0]

    def lead_after(match: Match, move: str) -> float:
        seat = match.turn or 0
        match = match.copy()
        match.apply(move)
        while not match.over:
            match.apply(move_of(player.choose, match))
        own = match.scores[seat]
        return own - match.scores[1 - seat] if form.game == "skopa" else own

    for seed in range(first_seed, first_seed + matches):
        match = Match(form.game, form.rules, seed=seed)
        while not match.over:
            played = move_of(reviewed.choose, match)
            ask = request(match, effort, played)
            share = CARDS_JUDGED if getattr(ask.view, "phase", "") == "play" else 1
            if len(ask.legal) > 1 and chance.random() < share and (better := judge.judge(ask)[0]) != played:
                kind = game.judging(rules).kind_of(ask.view, *map(game.move_type.parse, (played, better)))
                gain = (lead_after(match, better) - lead_after(match, played)) / share / matches / match.seats
                losses[kind] += gain
                losses["all"] += gain
            match.apply(played)
    return dict(losses)
