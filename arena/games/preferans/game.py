"""Preferans' options are defined here, and its other parts are named."""

from collections.abc import Sequence
from types import MappingProxyType
from typing import TYPE_CHECKING

from arena.games.parts.hosting import Hosting, Level
from arena.games.preferans.rules.cards import PACK
from arena.games.preferans.rules.moves import STAY, PreferansMove
from arena.games.preferans.rules.state import PreferansState
from arena.games.preferans.rules.tradition import HIGHEST_KONTRA, SWITCHES, TRADITIONAL
from arena.games.preferans.rules.view import ALL_SEATS, PHASES, PreferansView
from arena.games.rules import MAX_DEALS, Conflict, Game, Option, Rules

if TYPE_CHECKING:
    from arena.games.preferans.ai.curriculum import PreferansCurriculum
    from arena.games.preferans.ai.position import PreferansPosition
    from arena.games.preferans.display.presenter import PreferansPresenter
    from arena.games.preferans.judging import PreferansJudging
    from arena.games.preferans.scenarios import PreferansScenarios
    from arena.games.preferans.scoring import PreferansScoring


class Preferans(Game):
    name = "preferans"
    pack = PACK
    move_type = PreferansMove
    view_type = PreferansView
    phases = PHASES
    options = MappingProxyType(
        {
            "bula": Option(30, range(1, 10_001)),
            "refa_doubles_defenders": Option(True),
            "clamp_bula": Option(False),
            "max_deals": MAX_DEALS,
            "traditional": Option(False),
            "kontra": Option(0, range(HIGHEST_KONTRA + 1)),
            **dict.fromkeys(SWITCHES, Option(False)),
        }
    )
    presets = MappingProxyType({"traditional": {"traditional": True}})
    hosting = Hosting(
        # A score against `random` is huge and says little, yet it would decide the order of a ladder.
        anchors=("mika", "zika"),
        opponents={"mika": "Mika", "zika": "Žika"},
        levels=(
            Level("Laza", "mika", 1320, {"blunder": 0.8, "bid": 5.2, "defend": 1.2, "defend_alone": 1.8}),
            Level("Mika", "mika", 1500),
            Level("Žika", "zika", 1730),
            Level("Pera", "pera", 1830),
        ),
        strongest_bot="zika",
        adviser="pera",
        # A judge guesses the hands that others bid on, and so overstates what its own bids and defences gain.
        review_player=("pera", {"effort": 0}),
        table_option="bula",
        table_values=(20, 30, 50),
    )

    def complete(self, given: Rules) -> Rules:
        rules = super().complete((TRADITIONAL if given.get("traditional") else {}) | given)
        if rules["calling"] and not rules["absent_sits_out"]:
            raise Conflict(
                "calling", "absent_sits_out", "needs absent_sits_out, since otherwise the partner plays anyway"
            )
        if rules["spades_need_kontra"] and not rules["kontra"]:
            raise Conflict(
                "spades_need_kontra", "kontra", "needs a kontra of 1 or more, or spades could never be played"
            )
        if rules["sum_to_zero"] and rules["clamp_bula"]:
            raise Conflict("sum_to_zero", "clamp_bula", "does not go with clamp_bula, since it needs bule below zero")
        return rules

    def sides(self, rules: Rules) -> tuple[int, ...]:
        return 0, 1, 2

    def start(self, rules: Rules) -> PreferansState:
        return PreferansState(rules)

    def stand_in(self, legal: Sequence[PreferansMove]) -> int:
        return legal.index(STAY) if STAY in legal else 0  # A pass comes first.

    def scoring(self, rules: Rules) -> "PreferansScoring":
        from arena.games.preferans.scoring import PreferansScoring

        return PreferansScoring(rules)

    def presenter(self, rules: Rules, translated: bool = False) -> "PreferansPresenter":
        from arena.games.preferans.display.presenter import PreferansPresenter

        return PreferansPresenter(PACK, rules, translated)

    def scenarios(self) -> "PreferansScenarios":
        from arena.games.preferans.scenarios import PreferansScenarios

        return PreferansScenarios()

    def judging(self, rules: Rules) -> "PreferansJudging":
        from arena.games.preferans.judging import PreferansJudging

        return PreferansJudging(rules)

    def rules_shown(self, view: PreferansView) -> Rules:
        return {"traditional": view.playing is not ALL_SEATS}  # The field has this very value only if it was not sent.

    def position(self, rules: Rules) -> "PreferansPosition":
        from arena.games.preferans.ai.position import PreferansPosition

        return PreferansPosition(rules)

    def curriculum(self) -> "PreferansCurriculum":
        from arena.games.preferans.ai.curriculum import PreferansCurriculum

        return PreferansCurriculum()


GAME = Preferans()
