"""`arena check` tries a Skopa bot in these forms and situations. The rule test vectors add these events."""

from collections.abc import Iterable, Sequence
from itertools import compress
from random import Random
from typing import Any

from arena.games.parts.scenarios import Scenarios
from arena.games.rules import Rules
from arena.games.skopa.rules.cards import PACK
from arena.games.skopa.rules.moves import SkopaMove
from arena.games.skopa.rules.points import deal_points, is_won, point_kinds
from arena.games.skopa.rules.state import SkopaState
from arena.games.skopa.rules.variants import variant_of
from arena.games.skopa.rules.view import SkopaView
from arena.games.state import State

USUAL = "an empty table", "nothing to take", "a skopa", "equal cards", "many captures", "the last cards"
BY_RULE = {"an ace that takes all": "ace_takes_all", "an opening sweep": "opening_sweep"}
EVENTS = (
    *("a skopa scored", "a capture of three or more cards", "cards left on the table", "a last card that clears"),
    *("a tie in cards", "a tie in dinari", "no setante", "a pile without a suit", "a tie at the target"),
)
EVENTS_BY_RULE = {"a napola": "napola", "the re bello": "re_bello", "a table taken by an ace": "ace_takes_all"}
NEW_HANDS = "new hands"


class SkopaScenarios(Scenarios[SkopaView, SkopaMove]):
    forms = ({}, {"players": 3}, {"players": 4}, {"players": 4, "hand_size": 9, "table_cards": 4})
    variants = ("asso", "escoba")

    def situations(self, rules: Rules) -> tuple[str, ...]:
        return *USUAL, *(name for name, option in BY_RULE.items() if rules[option])

    def situations_of(self, view: SkopaView, seat: int, legal: Sequence[SkopaMove]) -> Iterable[str]:
        captures = [move for move in legal if move.taken]
        singles = [move.card for move in captures if len(move.taken) == 1]
        holds = (
            not view.table,
            view.table and not captures,
            any(len(move.taken) == len(view.table) for move in captures),
            len(set(singles)) < len(singles),
            len(captures) >= len(view.hand) + 6,
            not view.stock and len(view.hand) <= 2,
            any(move.card[:-1] == "1" and len(move.taken) > 1 for move in captures),
            not view.history and any(view.sweeps),
        )
        return compress((*USUAL, *BY_RULE), holds)

    def events(self, rules: Rules) -> tuple[str, ...]:
        has_stock = rules["players"] * rules["hand_size"] + rules["table_cards"] < len(PACK.names)
        by_rule = [name for name, option in EVENTS_BY_RULE.items() if rules[option]]
        return *EVENTS, *by_rule, *([NEW_HANDS] if has_stock else [])

    def events_of(self, rules: Rules, move: SkopaMove, before: SkopaView, after: SkopaView) -> Iterable[str]:
        clears = bool(move.taken) and len(move.taken) == len(before.table)
        applies = {
            "a skopa scored": after.sweeps != before.sweeps,
            "a capture of three or more cards": len(move.taken) >= 3,
            "a table taken by an ace": clears and move.card[:-1] == "1",
            NEW_HANDS: after.stock < before.stock,
        }
        if after.points is not None:
            points = _points_by_kind(rules, after)
            totals = [score + gain for score, gain in zip(after.score, after.points, strict=True)]
            applies |= {
                "cards left on the table": not clears,
                "a last card that clears": clears,
                "a tie in cards": not any(points["cards"]),
                "a tie in dinari": not any(points["dinari"]),
                "no setante": not any(points["setante"]),
                "a pile without a suit": any(len({card[-1] for card in pile}) < 4 for pile in after.piles),
                "a tie at the target": max(totals) >= rules["target"] and not is_won(totals, rules["target"]),
                "a napola": any(points.get("napole", ())),
                "the re bello": any(points.get("re_bello", ())),
            }
        return [event for event, holds in applies.items() if holds]

    def hidden(self, state: State) -> dict[str, Any]:
        assert isinstance(state, SkopaState) and state.position is not None
        deal = state.position
        fields: dict[str, Any] = {
            "hands": [state.view(seat).hand for seat in range(state.seats)],
            "undealt": [PACK.names[card] for card in deal.deck[len(PACK.names) - deal.stock :]],
        }
        if state.turn < 0:
            fields["points_by_kind"] = _points_by_kind(state.rules, state.view(0))
        return fields

    def late_standing(self, rules: Rules, start: dict[str, Any], rng: Random) -> dict[str, Any]:
        return {"score": [max(0, rules["target"] - rng.randint(1, 3)) for _ in start["score"]]}


def _points_by_kind(rules: Rules, view: SkopaView) -> dict[str, tuple[int, ...]]:
    variant = variant_of(rules)
    by_side = deal_points([PACK.mask(pile) for pile in view.piles], view.sweeps, variant)
    return dict(zip(point_kinds(variant), zip(*by_side, strict=True), strict=True))
