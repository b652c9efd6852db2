"""A review files each Skopa decision as a capture, a trail or a sweep given away."""

from arena.games.pack import select
from arena.games.parts.judging import Judging
from arena.games.skopa.cards import PACK
from arena.games.skopa.kernel import may_sweep, next_capture
from arena.games.skopa.moves import SkopaMove
from arena.games.skopa.position import unseen_cards
from arena.games.skopa.variants import variant_of
from arena.games.skopa.view import View


class SkopaJudging(Judging[View, SkopaMove]):
    kinds = ("capture", "trail", "sweep given away")

    def kind_of(self, view: View, played: SkopaMove, better: SkopaMove) -> str:
        if self._offers_sweep(view, played) and not self._offers_sweep(view, better):
            return "sweep given away"
        return "capture" if played.taken or better.taken else "trail"

    def _offers_sweep(self, view: View, move: SkopaMove) -> bool:
        """Say whether a card that the mover has not seen would make a skopa of what the move leaves."""
        left = PACK.mask(view.table) ^ PACK.mask(move.taken or [move.card])
        variant, cards = variant_of(self.rules), len(PACK.names)
        return bool(left) and any(
            next_capture(left, card, 0, variant) == left and may_sweep(card << cards | left, variant)
            for card in select(tuple(range(cards)), unseen_cards(view))
        )
