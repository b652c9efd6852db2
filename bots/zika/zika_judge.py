"""For `arena review`, Žika measures the expected score that a move loses against his own choice."""

from copy import copy

from zika_decision import Decision
from zika_hands import contracts_by_worth

from arena.sdk import Judge, PreferansMove, PreferansView
from arena.search.preferans import PACK

FRESH_SEED = 1 << 31


def judge(ask: Judge[PreferansView]) -> tuple[str, float, str]:
    better, reason = Decision(ask, judging=True).choose()
    if better == ask.played:
        return better, 0.0, reason
    # The loss is measured on deals that had no part in the choice, so that they do not favour it.
    again = copy(ask)
    again.seed += FRESH_SEED
    decision, phase = Decision(again, judging=True), ask.view.phase
    if phase == "play":
        gains, _ = decision.card_gains()
        return better, (gains[PACK.numbers[better]] - gains[PACK.numbers[ask.played]]) / decision.weight, reason
    if phase not in ("discard", "contract"):
        values = (
            decision.defence_gains()
            if phase == "defend"
            else decision.call_gains()
            if phase == "kontra"
            else decision.bid_gains([better, ask.played])
        )
        return better, values[better] - values[ask.played], reason
    best, own = decision.plan_gains([_plan(ask, PreferansMove.parse(move)) for move in (better, ask.played)])
    return better, best - own, reason


def _plan(ask: Judge[PreferansView], move: PreferansMove) -> tuple[int, int]:
    """Return a move's contract and ten cards. A discard is taken with the contract that suits it best."""
    hand = PACK.mask(ask.view.hand)
    if move.kind == "contract":
        return move.number, hand
    kept = hand ^ PACK.mask(move.cards)
    plans = [(contract, kept) for _, contract in contracts_by_worth(kept, ask.view.bid)[:3]]
    contract, kept, _ = Decision(ask, judging=True).best_of(plans)
    return contract, kept
