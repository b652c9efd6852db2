"""Mika, a rule-based Preferans bot. He counts his likely tricks, and never searches."""

from mika_calls import answer_contract, name_igra, offer_igra
from mika_habits import THRESHOLDS, greet
from mika_hand import CONTRACTS, Hand, by_suit, declarer_tricks, defence_tricks, rank
from mika_play import play_card

from arena.sdk import Ask, PreferansMove, PreferansView, serve

TALON_TRICKS = 0.8
"""The tricks that the talon is expected to add, except in betl."""


def best_contract(hand: Hand, bid: int) -> tuple[float, str]:
    """Return the tricks and name of the likeliest contract of at least this bid; among safe ones, the highest."""
    counted = zip(declarer_tricks(hand), CONTRACTS.items(), strict=True)
    _, tricks, contract = max(
        (min(tricks, 7) + 0.03 * number, tricks, name) for tricks, (name, number) in counted if number >= bid
    )
    return tricks, contract


def choose(ask: Ask[PreferansView]) -> tuple[str, str]:
    view = ask.view
    legal = list(ask.legal)
    if view.phase == "play":
        pick, thousandths = divmod(ask.seed, 1000)
        if thousandths < 1000 * THRESHOLDS["blunder"]:
            return legal[pick % len(legal)], "without thinking"
        return play_card(view, ask.seat, legal)
    hand = by_suit(view.hand)
    calls = ask.options.get("calls", True)
    if view.phase == "kontra":
        return answer_contract(ask, hand) if calls else ("pass", "I never call")
    if view.phase == "igra":
        return name_igra(ask, hand)
    if view.phase == "bid":
        if calls and ask.rules["igra"] and (igra := offer_igra(ask, hand)):
            return igra
        if view.igra:
            return "pass", "not enough tricks for igra"
        next_bid = legal[1]  # The first legal move is to pass.
        tricks, contract = best_contract(hand, PreferansMove.parse(next_bid).number)
        good = tricks + (THRESHOLDS["betl_talon"] if contract == "betl" else TALON_TRICKS) >= THRESHOLDS["bid"]
        return (next_bid, f"hoping for {contract}") if good else ("pass", "not enough tricks")
    if view.phase == "discard":
        return max(legal, key=lambda move: _after_discard(hand, move, view.bid)), "keeping the most tricks"
    if view.phase == "contract":
        tricks, contract = best_contract(hand, view.bid)
        reason = "a low hand" if contract == "betl" else f"about {tricks:.1f} tricks"
        return str(PreferansMove("contract", CONTRACTS[contract])), reason
    tricks = defence_tricks(hand, view.contract or "")
    alone = any(move.kind == "stay" for _, move in view.moves())
    if not alone:
        needed = THRESHOLDS["defend"]
    elif ask.rules["absent_sits_out"]:
        needed = THRESHOLDS["defend_two"]
    else:
        needed = THRESHOLDS["defend_alone"]
    return "defend" if tricks >= needed else "stay", f"about {tricks:.1f} tricks"


def _after_discard(twelve: Hand, move: str, bid: int) -> float:
    """Return the worth, in tricks, of the ten cards that a discard leaves."""
    hand = twelve.copy()
    for card in PreferansMove.parse(move).cards:
        place = hand[card[1]].index(rank(card))
        hand[card[1]] = hand[card[1]][:place] + hand[card[1]][place + 1 :]
    return best_contract(hand, bid)[0] + THRESHOLDS["void"] * sum(not suit for suit in hand.values())


if __name__ == "__main__":
    serve(choose, games=["preferans"], on_hello=greet)
