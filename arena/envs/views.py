"""Requests and exported decisions become what an environment would show, so that policies can play and imitate."""

from collections.abc import Callable, Iterator, Mapping
from functools import lru_cache
from typing import Any, NamedTuple

import msgspec
import numpy as np
from numpy.typing import NDArray

from arena.core.text import quoted
from arena.envs.move_builder import MoveBuilder, Observation
from arena.games.moves import Move
from arena.games.parts.encoding import Encoding
from arena.games.registry import find_game, game_names
from arena.games.rules import Game
from arena.sdk import Ask

Rules = Mapping[str, object] | None


class _Seen(NamedTuple):
    game: Game
    encoding: Encoding[Any, Any]
    view: Any

    def choice(self, legal: Any) -> MoveBuilder:
        return MoveBuilder(self.encoding, list(map(self.game.move_type.parse, legal)))


def encode(view: object, seat: int | None = None, rules: Rules = None) -> NDArray[np.float32]:
    """Return the observation of a view before any action of the move. The seat is by default the one to move."""
    seen = _read(view, rules)
    return seen.choice(()).observation(seen.view, seen.encoding.turn(seen.view) if seat is None else seat)[
        "observation"
    ]


def actions(move: str | Move, view: object = None) -> list[int]:
    """Return all the actions that make up a move. A `view` tells the game, where the move alone does not."""
    games = [_read(view, None).game] if view is not None else list(map(find_game, game_names()))
    found = []
    for game in games:
        try:
            parsed = move if isinstance(move, Move) else game.move_type.parse(move)
            if isinstance(parsed, game.move_type):
                found.append(
                    [action for part in game.encoding(game.rules({})).parts(parsed) for action in sorted(part)]
                )
        except (ValueError, KeyError):
            continue
    if len(found) != 1:
        raise ValueError(
            f"{quoted(str(move))} " + ("is a move of several games: give its view" if found else "is no move")
        )
    return found[0]


def lessons(decision: Mapping[str, Any], rules: Rules = None) -> Iterator[tuple[Observation, int]]:
    """Yield each observation that an exported decision would ask a policy about, with the action that was taken."""
    seen = _read(decision["view"], rules)
    choice = seen.choice(decision["legal"])
    played = seen.game.move_type.parse(decision["played"])
    while choice.move is None:
        action = choice.towards(played)
        yield choice.observation(seen.view, decision["seat"]), action
        choice.pick(action)


def decide(ask: Ask[Any] | Mapping[str, Any], policy: Callable[[Observation], int], rules: Rules = None) -> str:
    """Return the move of a trained policy, for a request of `arena.sdk` or the protocol's dictionary."""
    if isinstance(ask, Mapping):
        view = ask["view"]
        seat = ask["seat"]
        legal = ask["legal"]
    else:
        view = ask.view
        seat = ask.seat
        legal = ask.legal
        rules = rules or ask.rules
    seen = _read(view, rules)
    choice = seen.choice(legal)
    while choice.move is None:
        choice.pick(int(policy(choice.observation(seen.view, seat))))
    return choice.move.text


def _read(view: object, rules: Rules) -> _Seen:
    """Find a view's game by its fields. Without rules, take the defaults as far as the view does not show others."""
    problems = []
    for game in map(find_game, game_names()):
        try:
            typed = view if isinstance(view, game.view_type) else msgspec.convert(view, game.view_type)
        except msgspec.ValidationError as error:
            problems.append(f"not of {game.name}: {str(error).replace('$.', '')}")
            continue
        return _Seen(game, _encoding(game, tuple((game.rules_shown(typed) if rules is None else rules).items())), typed)
    raise ValueError(f"the view is {'; '.join(problems)}")


@lru_cache(64)
def _encoding(game: Game, rules: tuple[tuple[str, object], ...]) -> Encoding[Any, Any]:
    return game.encoding(game.rules(dict(rules)))
