"""A review files each Skopa decision as a capture, a trail or a sweep given away."""

from arena.games.parts.judging import Judging
from arena.games.skopa.rules.cards import PACK
from arena.games.skopa.rules.moves import SkopaMove
from arena.games.skopa.rules.reconstruction import unseen_cards
from arena.games.skopa.rules.variants import variant_of
from arena.games.skopa.rules.view import SkopaView
from arena.games.skopa.style import sweepers


class SkopaJudging(Judging[SkopaView, SkopaMove]):
    kinds = ("capture", "trail", "sweep given away")

    def kind_of(self, view: SkopaView, played: SkopaMove, better: SkopaMove) -> str:
        if self._offers_sweep(view, played) and not self._offers_sweep(view, better):
            return "sweep given away"
        return "capture" if played.taken or better.taken else "trail"

    def _offers_sweep(self, view: SkopaView, move: SkopaMove) -> bool:
        """Say whether a card that the mover has not seen would make a skopa of what the move leaves."""
        left = PACK.mask(view.table) ^ PACK.mask(move.taken or [move.card])
        return bool(sweepers(left, variant_of(self.rules)) & unseen_cards(view))
