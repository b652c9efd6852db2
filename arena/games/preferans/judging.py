"""A review files each Preferans decision under its phase, and tells a lead from following."""

from itertools import compress

from arena.games.parts.judging import Judging
from arena.games.preferans.rules.moves import PreferansMove
from arena.games.preferans.rules.view import PreferansView
from arena.games.rules import Rules


class PreferansJudging(Judging[PreferansView, PreferansMove]):
    def __init__(self, rules: Rules) -> None:
        super().__init__(rules)
        calls = compress(("igra", "kontra"), (rules["igra"], rules["kontra"] or rules["calling"]))
        self.kinds = ("bid", "discard", "contract", "defend", "lead", "follow", *calls)

    def kind_of(self, view: PreferansView, played: PreferansMove, better: PreferansMove) -> str:
        if "igra" in (played.kind, better.kind):
            return "igra"
        return view.phase if view.phase != "play" else "follow" if view.trick else "lead"
