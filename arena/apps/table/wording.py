"""Moves and an adviser's reasons, worded for the page."""

import re
from contextlib import suppress
from typing import Any

from arena.games.moves import Move
from arena.games.parts.presenter import Presenter
from arena.games.rules import Game


def move_option(presenter: Presenter[Any, Any], view: object, move: Move) -> dict[str, Any]:
    return {"move": move.text, "label": presenter.offer(view, move), **presenter.cards_in(move)._asdict()}


def split_note(game: Game, presenter: Presenter[Any, Any], view: object, note: str) -> list[str]:
    """Split an adviser's note into a list that alternates between its own text and the moves that it names."""
    parts = [""]
    for word in re.split(r"(: |[ ;,])", note):
        move = None
        with suppress(ValueError):
            move = game.move_type.parse(word)
        if move and move.text == word:  # Parsing is lenient, and would take "as" for an ace.
            parts += [presenter.offer(view, move), ""]
        else:
            parts[-1] += word
    return parts
