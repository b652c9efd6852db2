"""Skopa views and moves become numbers for bots that learn. docs/training.md lists the places."""

from typing import Any

from arena.games.parts.encoding import Encoding, one_of, planes, scaled
from arena.games.rules import Rules
from arena.games.skopa.ai import previews
from arena.games.skopa.ai.stepper import SkopaStepper
from arena.games.skopa.game import GAME
from arena.games.skopa.rules.cards import PACK
from arena.games.skopa.rules.kernel import next_capture
from arena.games.skopa.rules.moves import SkopaMove
from arena.games.skopa.rules.variants import variant_of
from arena.games.skopa.rules.view import SkopaView


class SkopaEncoding(Encoding[SkopaView, SkopaMove]):
    actions = (*PACK.names, *(f"take {card}" for card in PACK.names))
    preview_names = previews.NAMES

    def __init__(self, rules: Rules) -> None:
        super().__init__(rules)
        self.card_sets = 2 + len(set(GAME.sides(rules))) + rules["players"]

    def parts(self, move: SkopaMove) -> list[set[int]]:
        return [{PACK.numbers[move.card]}, {len(PACK.names) + PACK.numbers[name] for name in move.taken}]

    def features(self, view: SkopaView, seat: int) -> list[float]:
        players = self.rules["players"]
        table = PACK.mask(view.table)
        variant = variant_of(self.rules)
        sides = [(seat + step) % len(view.piles) for step in range(len(view.piles))]
        takers = [card for card in view.hand if next_capture(table, PACK.numbers[card], 0, variant)]
        played = [
            [SkopaMove.parse(move).card for player, move in view.history if player == (seat + step) % players]
            for step in range(1, players)
        ]
        return [
            *planes(PACK, [view.hand, takers, view.table, *(view.piles[side] for side in sides), *played]),
            *(scaled(view.sweeps[side], 10) for side in sides),
            *(scaled(view.score[side], self.rules["target"]) for side in sides),
            *(float(view.last_capture == side) for side in sides),
            *one_of((view.dealer - seat) % players, players),
            view.stock / len(PACK.names),
        ]

    def turn(self, view: SkopaView) -> int:
        players = self.rules["players"]
        if GAME.rules_shown(view)["players"] != players:
            raise ValueError(f"the view is not one of a seat to move among {players} players")
        return (view.dealer + 1 + len(view.history)) % players

    def stepper(self, observation: Any, mask: Any) -> SkopaStepper:
        return SkopaStepper(self.rules, GAME.sides(self.rules), observation, mask)

    def preview(self, observations: Any, masks: Any, counts: Any) -> None:
        previews.write(observations, masks, counts, len(set(GAME.sides(self.rules))), variant_of(self.rules))
