"""Žika as a judge for `arena review`: the expected score that a move loses against his own choice."""

from copy import copy

from zika_decision import Decision
from zika_hands import contracts_by_worth

from arena.sdk import Judge, PreferansMove, PreferansView
from arena.search.preferans import BETL, CONTRACTS, LOWEST_BID, PACK

SEED_OFFSET = 1 << 31
"""Added to a request's seed to sample other deals. Requests' own seeds are all below it."""


def judge(ask: Judge[PreferansView]) -> tuple[str, float, str]:
    better, reason = Decision(ask, judging=True).choose()
    if ask.view.phase != "play":  # Those reasons are figures of points, which would contradict the loss.
        reason = _reason(ask, PreferansMove.parse(better))
    if better == ask.played:
        return better, 0.0, reason
    # The loss is measured on deals that had no part in the choice, so that they do not favour it.
    again = copy(ask)
    again.seed += SEED_OFFSET
    decision = Decision(again, judging=True)
    phase = ask.view.phase
    if phase == "play":
        gains, _ = decision.card_gains()
        return better, (gains[PACK.numbers[better]] - gains[PACK.numbers[ask.played]]) / decision.total_weight, reason
    if phase in ("discard", "contract"):
        best, own = decision.plan_gains([_plan(ask, PreferansMove.parse(move)) for move in (better, ask.played)])
        return better, best - own, reason
    if phase == "defend":
        values = decision.defence_gains()
    elif phase == "kontra":
        values = decision.call_gains()
    else:
        values = decision.bid_gains([better, ask.played])
    return better, values[better] - values[ask.played], reason


def _reason(ask: Judge[PreferansView], move: PreferansMove) -> str:
    """Say what the hand is good for, or nothing if it is a defender's."""
    view = ask.view
    if view.phase in ("defend", "kontra"):
        return ""
    kept = PACK.mask(view.hand) ^ PACK.mask(move.cards)
    ranked = contracts_by_worth(kept, max(view.bid, move.number, LOWEST_BID))
    tricks, contract = next(each for each in ranked if move.kind != "contract" or each[1] == move.number)
    if contract == BETL:
        return "the hand is low enough to think of betl"
    return f"about {tricks:.1f} tricks in {CONTRACTS[contract]}"


def _plan(ask: Judge[PreferansView], move: PreferansMove) -> tuple[int, int]:
    """Return a move's contract and ten cards. A discard is taken with the contract that suits it best."""
    hand = PACK.mask(ask.view.hand)
    if move.kind == "contract":
        return move.number, hand
    kept = hand ^ PACK.mask(move.cards)
    plans = [(contract, kept) for _, contract in contracts_by_worth(kept, ask.view.bid)[:3]]
    contract, kept, _ = Decision(ask, judging=True).best_of(plans)
    return contract, kept
