"""Show a position in a few lines, from the view of the seat that had to decide."""

from collections.abc import Iterator, Mapping

import msgspec

from arena.analysis.replay.renderer import TextRenderer
from arena.games.rules import Game, Rules


class PositionLines:
    def __init__(self, game: Game, rules: Rules, seat: int, view: Mapping[str, object]) -> None:
        self._game = game
        self._seat = seat
        self._presenter = game.presenter(rules)
        seats = len(game.sides(rules))
        self._view = msgspec.convert(view, game.view_type)
        self._scene = self._presenter.scene({seat: self._view}, seats)
        self._renderer = TextRenderer(self._presenter, [f"seat {seat}" for seat in range(seats)], colour=False)
        self.heading = self._scene.heading

    def cards(self) -> Iterator[str]:
        scene = self._scene
        yield f"   hand    {self._renderer.cards(scene.hands[self._seat].cards or ())}"
        if scene.spots and (spot := scene.spots[0]).cards and "back" not in spot.cards:
            yield f"   {spot.label.lower():8}{self._renderer.cards(spot.cards)}"

    def move(self, text: str, note: str = "") -> str:
        words = self._renderer.text(self._presenter.offer(self._view, self._game.move_type.parse(text)))
        return f"{words}  “{note}”" if note else words
