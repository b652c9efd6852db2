"""Skopa's options, and what the arena needs to know of it."""

from collections.abc import Mapping, Sequence
from types import MappingProxyType

from arena.games.api import MAX_DEALS, Figure, Game, Rules, RulesError, ratio
from arena.games.skopa.cards import PACK
from arena.games.skopa.state import POINTS, SkopaState

LAYOUTS = {
    2: {"hand_size": 3, "table_cards": 4, "target": 16},
    3: {"hand_size": 12, "table_cards": 4, "target": 16},
    4: {"hand_size": 10, "table_cards": 0, "target": 21},
}


class Skopa(Game):
    name = "skopa"
    rules_version = 1
    pack = PACK
    options = MappingProxyType(
        {
            "players": range(2, 5),
            "hand_size": range(1, 21),
            "table_cards": range(39),
            "target": range(1, 10_001),
            "setante_needs_all_suits": bool,
            "max_deals": MAX_DEALS,
        }
    )
    longest_deal = len(PACK.names)
    ranked_by = "elo"
    counters = POINTS

    def _with_defaults(self, given: Rules) -> Rules:
        players = given.get("players", 2)
        rules = {"players": players, **LAYOUTS[players], "setante_needs_all_suits": True, "max_deals": 100}
        rules |= given
        to_deal = len(PACK.names) - rules["table_cards"]
        if to_deal % (players * rules["hand_size"]):
            sizes = [str(size) for size in range(1, to_deal) if to_deal % (players * size) == 0]
            cure = f"hand_size can be {', '.join(sizes)}" if sizes else "change table_cards"
            raise RulesError(
                f"{players} hands of {rules['hand_size']} with {rules['table_cards']} cards on the table "
                f"do not use up the {len(PACK.names)} cards evenly; {cure}",
                "hand_size" if "hand_size" in given else "table_cards",
            )
        return rules

    def sides(self, rules: Rules) -> tuple[int, ...]:
        return (0, 1, 0, 1) if rules["players"] == 4 else tuple(range(rules["players"]))

    def start(self, rules: Rules) -> SkopaState:
        return SkopaState(rules, len(set(self.sides(rules))))

    def spelled(self, move: str) -> str:
        card, colon, taken = "".join(move.split()).partition(":")
        return card.upper() + colon + PACK.in_order(taken)

    def stand_in(self, legal: Sequence[str]) -> int:
        return 0

    def forfeit_score(self, rules: Rules, played: int) -> int:
        return 0

    def figures(self, totals: Mapping[str, int], matches: int, deals: int) -> list[Figure]:
        points = {kind: totals[kind] for kind in POINTS} | {"all": sum(totals[kind] for kind in POINTS)}
        return [Figure("Points a deal", kind, kind.capitalize(), ratio(won, deals)) for kind, won in points.items()]


GAME = Skopa()
