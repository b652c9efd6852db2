"""Turn requests and exported decisions into what an environment would show, so that policies can play and imitate."""

from collections.abc import Callable, Iterator, Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from arena.core.arguments import legal_texts
from arena.core.text import quoted
from arena.envs.move_builder import MoveBuilder, Observation, spaces_of
from arena.games.moves import Move
from arena.games.registry import find_game, game_names
from arena.games.views import read_view
from arena.sdk import Ask

GivenRules = Mapping[str, object] | None


def encode(view: object, seat: int | None = None, rules: GivenRules = None) -> NDArray[np.float32]:
    """Return the `observation` array of a view, before any action is picked. By default `seat` is the one to move."""
    seen = read_view(view, rules)
    position = seen.position(seat)
    viewer = position.turn if seat is None else seen.checked_seat(seat)
    return MoveBuilder(spaces_of(seen.game, seen.rules), position, viewer, ()).observation()["observation"]


def actions(move: str | Move, view: object = None) -> list[int]:
    """Return all the actions that make up a move. A card such as `7D` exists in both games, so it needs the `view`."""
    games = [read_view(view, None).game] if view is not None else list(map(find_game, game_names()))
    found = []
    for game in games:
        try:
            parsed = move if isinstance(move, Move) else game.move_type.parse(str(move))
            if isinstance(parsed, game.move_type):
                parts = game.position(game.rules({})).actions_of(parsed)
                found.append([action for part in parts for action in sorted(part)])
        except (ValueError, KeyError):
            continue
    if len(found) != 1:
        problem = "is a move of several games: give its view" if found else "is no move"
        raise ValueError(f"{quoted(str(move))} {problem}")
    return found[0]


def lessons(decision: Mapping[str, Any], rules: GivenRules = None) -> Iterator[tuple[Observation, int]]:
    """Turn a stored decision into training examples. `decision` is a parsed line of `arena export --level decision`.

    Yield each `Observation` that an environment would have shown during that move, with the action that was taken.
    """
    view, seat, legal, played = _fields("a decision", decision, "view", "seat", "legal", "played")
    builder, moves = _builder(view, seat, legal, rules)
    if not isinstance(played, str) or played not in moves:
        raise ValueError(f"the move that was played, {quoted(played)}, is not among the legal ones")
    while builder.move is None:
        action = builder.towards(moves[played])
        yield builder.observation(), action
        builder.pick(action)


def decide(ask: Ask[Any] | Mapping[str, Any], policy: Callable[[Observation], int], rules: GivenRules = None) -> str:
    """Return the move that a trained policy makes for a request.

    `policy` gets an `Observation` and returns an action. It is called once for each action of the move.
    """
    if hasattr(ask, "legal") and not isinstance(ask, Mapping):
        builder, _ = _builder(ask.view, ask.seat, ask.legal, rules or ask.rules)
    else:
        view, seat, legal = _fields("a request", ask, "view", "seat", "legal")
        builder, _ = _builder(view, seat, legal, rules)
    while builder.move is None:
        builder.pick(int(policy(builder.observation())))
    return builder.move.text


def _fields(what: str, given: object, *names: str) -> list[Any]:
    if not isinstance(given, Mapping) or not all(name in given for name in names):
        raise ValueError(f"{what} is a dictionary with {', '.join(names)}, not {given!r:.60}")
    return [given[name] for name in names]


def _builder(view: object, seat: object, legal: object, rules: GivenRules) -> tuple[MoveBuilder, dict[str, Move]]:
    """Return a builder of one of the `legal` moves, and those moves by their texts."""
    seen = read_view(view, rules)
    position = seen.position_to_move(seat)
    allowed = {move.text: move for move in position.legal_moves()}
    moves = {text: allowed[text] for text in legal_texts("legal", legal, allowed)}
    return MoveBuilder(spaces_of(seen.game, seen.rules), position, position.turn, list(moves.values())), moves
