"""Skopa's options are defined here, and its other parts are named."""

from types import MappingProxyType
from typing import TYPE_CHECKING

from arena.games.parts.hosting import Hosting, Level
from arena.games.rules import MAX_DEALS, Conflict, Game, Option, Rules, RulesError
from arena.games.skopa.rules.cards import PACK
from arena.games.skopa.rules.moves import SkopaMove
from arena.games.skopa.rules.state import SkopaState
from arena.games.skopa.rules.variants import BITS
from arena.games.skopa.rules.view import SkopaView

if TYPE_CHECKING:
    from arena.games.skopa.ai.curriculum import SkopaCurriculum
    from arena.games.skopa.ai.position import SkopaPosition
    from arena.games.skopa.display.presenter import SkopaPresenter
    from arena.games.skopa.judging import SkopaJudging
    from arena.games.skopa.scenarios import SkopaScenarios
    from arena.games.skopa.scoring import SkopaScoring

DEFAULTS_BY_PLAYERS: dict[int, Rules] = {3: {"hand_size": 12}, 4: {"hand_size": 10, "table_cards": 0, "target": 21}}


class Skopa(Game):
    name = "skopa"
    pack = PACK
    move_type = SkopaMove
    view_type = SkopaView
    options = MappingProxyType(
        {
            "players": Option(2, range(2, 5)),
            "hand_size": Option(3, range(1, 21)),
            "table_cards": Option(4, range(39)),
            "target": Option(16, range(1, 10_001)),
            "setante_needs_all_suits": Option(True),
            "max_deals": MAX_DEALS,
            **dict.fromkeys([*BITS, "redeal_kings"], Option(False)),
        }
    )
    presets = MappingProxyType(
        {
            "scopa": {"target": 11, "redeal_kings": True},
            "scopone": {"players": 4, "hand_size": 9, "table_cards": 4, "target": 11, "redeal_kings": True},
            "napoletana": {"target": 21, "napola": True, "re_bello": True},
            "asso": {"target": 16, "ace_takes_all": True},
            "escoba": {"hand_size": 3, "table_cards": 4, "target": 21, "fifteen": True, "opening_sweep": True},
        }
    )
    hosting = Hosting(
        anchors=("greedy", "random", "expert"),
        opponents={"expert": "Expert"},
        levels=(
            Level("Beginner", "greedy", 1090, {"blunder": 0.7}),
            Level("Amateur", "greedy", 1340, {"blunder": 0.3}),
            Level("Regular", "greedy", 1500),
            Level("Expert", "expert", 1710),
            Level("Maestro", "maestro", 1720),
        ),
        strongest_bot="expert",
        adviser="maestro",
        table_option="players",
        table_values=(2, 3, 4),
    )
    optimiser = "bayes"
    tuning_budget = 30_000

    def complete(self, given: Rules) -> Rules:
        rules = super().complete(DEFAULTS_BY_PLAYERS.get(given.get("players", 2), {}) | given)
        players = rules["players"]
        to_deal = len(PACK.names) - rules["table_cards"]
        if to_deal % (players * rules["hand_size"]):
            sizes = [str(size) for size in range(1, to_deal) if to_deal % (players * size) == 0]
            cure = f"hand_size can be {', '.join(sizes)}" if sizes else "change table_cards"
            raise RulesError(
                f"{players} hands of {rules['hand_size']} with {rules['table_cards']} cards on the table "
                f"do not use up the {len(PACK.names)} cards evenly; {cure}",
                "hand_size" if "hand_size" in given else "table_cards",
            )
        if rules["ace_takes_all"] and rules["fifteen"]:
            raise Conflict(
                "ace_takes_all", "fifteen", "does not go with fifteen, where an ace takes only what makes 15"
            )
        if rules["ace_sweeps"] and not rules["ace_takes_all"]:
            raise Conflict("ace_sweeps", "ace_takes_all", "needs ace_takes_all, since it makes that capture a skopa")
        if rules["opening_sweep"] and not rules["fifteen"]:
            raise Conflict("opening_sweep", "fifteen", "needs fifteen, since it takes a table that totals 15")
        return rules

    def sides(self, rules: Rules) -> tuple[int, ...]:
        return (0, 1, 0, 1) if rules["players"] == 4 else tuple(range(rules["players"]))

    def start(self, rules: Rules) -> SkopaState:
        return SkopaState(rules, len(set(self.sides(rules))))

    def scoring(self, rules: Rules) -> "SkopaScoring":
        from arena.games.skopa.scoring import SkopaScoring

        return SkopaScoring(rules)

    def presenter(self, rules: Rules, translated: bool = False) -> "SkopaPresenter":
        from arena.games.skopa.display.presenter import SkopaPresenter

        return SkopaPresenter(PACK, rules, translated)

    def scenarios(self) -> "SkopaScenarios":
        from arena.games.skopa.scenarios import SkopaScenarios

        return SkopaScenarios()

    def judging(self, rules: Rules) -> "SkopaJudging":
        from arena.games.skopa.judging import SkopaJudging

        return SkopaJudging(rules)

    def rules_shown(self, view: SkopaView) -> Rules:
        # Either a third seat has dealt or played, or the others hold more than one opponent could.
        held = len(PACK.names) - view.stock - sum(map(len, (view.hand, view.table, *view.piles)))
        are_four = held > len(view.hand) or max([view.dealer, *(seat for seat, _ in view.history)]) > 1
        return {"players": 3 if len(view.piles) == 3 else 4 if are_four else 2}

    def position(self, rules: Rules) -> "SkopaPosition":
        from arena.games.skopa.ai.position import SkopaPosition

        return SkopaPosition(rules)

    def curriculum(self) -> "SkopaCurriculum":
        from arena.games.skopa.ai.curriculum import SkopaCurriculum

        return SkopaCurriculum()


GAME = Skopa()
