"""`arena check` tries a Skopa bot in these forms and situations."""

from collections.abc import Iterable, Sequence
from itertools import compress

from arena.games.parts.scenarios import Scenarios
from arena.games.rules import Rules
from arena.games.skopa.rules.moves import SkopaMove
from arena.games.skopa.rules.view import SkopaView

USUAL = "an empty table", "nothing to take", "a skopa", "equal cards", "many captures", "the last cards"
BY_RULE = {"an ace that takes all": "ace_takes_all", "an opening sweep": "opening_sweep"}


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
