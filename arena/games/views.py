"""Read a view that a caller of the public API hands in. It may be a typed view or the protocol's dictionary."""

from collections.abc import Iterable, Mapping
from functools import lru_cache
from typing import Any, NamedTuple

import msgspec

from arena.core.arguments import plain, whole_number
from arena.games.parts.position import Position
from arena.games.registry import BUNDLED, find_game, game_names
from arena.games.rules import Game, Rules


class ViewInGame(NamedTuple):
    game: Game
    rules: Rules
    view: Any

    def checked_seat(self, seat: object) -> int:
        return whole_number("seat", seat, range(len(self.game.sides(self.rules))))

    def position(self, seat: object) -> Position:
        """Return the position of the view of a seat, or for None of the seat to move.

        Raise ValueError unless play under the rules can lead to the view.
        """
        position = self.game.position(self.rules)
        checked = -1 if seat is None else self.checked_seat(seat)
        try:
            position.load_view(self.view, checked)
        except ValueError as error:
            raise ValueError(f"the view does not fit the rules of {self.game.title(self.rules)}: {error}") from None
        return position

    def position_to_move(self, seat: object) -> Position:
        """Return the position, and raise ValueError unless it is this seat's turn in it."""
        checked = self.checked_seat(seat)
        position = self.position(checked)
        if position.over:
            raise ValueError("the deal is over")
        if position.turn != checked:
            raise ValueError(f"it is seat {position.turn}'s turn, not seat {checked}'s")
        return position


def typed_view(game: Game, view: object) -> Any:
    if isinstance(view, game.view_type):
        return view
    try:
        return msgspec.convert(plain(view), game.view_type)
    except msgspec.ValidationError as error:
        raise ValueError(f"the view is not of {game.name}: {str(error).replace('$.', '')}") from None


def read_view(view: object, rules: Mapping[str, object] | None, game: Game | None = None) -> ViewInGame:
    """Find a view's game by its fields, unless that is given. Without rules, take those that the view shows."""
    problems = []
    for candidate in [game] if game else _likely_games(view):
        try:
            typed = typed_view(candidate, view)
        except ValueError as error:
            problems.append(str(error))
            continue
        given = candidate.rules_shown(typed) if rules is None else rules
        return ViewInGame(candidate, _completed(candidate, given), typed)
    raise ValueError("; ".join(problems))


def _likely_games(view: object) -> Iterable[Game]:
    """Return the game of a typed view, or else all. The bundled games are tried first, as others are slow to list."""
    for game in map(find_game, BUNDLED):
        if isinstance(view, game.view_type):
            return [game]
    return map(find_game, game_names())


def _completed(game: Game, given: Any) -> Rules:
    try:
        key: Any = tuple([(name, type(value), value) for name, value in given.items()])
        return _cached_rules(game, key)
    except (AttributeError, TypeError):  # They are no mapping, or a value cannot be hashed.
        return game.rules(given)


@lru_cache(64)
def _cached_rules(game: Game, given: Any) -> Rules:
    """The types are part of the key, because True equals 1."""
    return game.rules({name: value for name, _, value in given})
