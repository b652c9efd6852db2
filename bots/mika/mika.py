"""Mika plays Preferans by rules of thumb: he counts his likely tricks, and never searches."""

from mika_calls import answer_contract, name_igra, offer_igra
from mika_habits import HABITS, greet
from mika_hand import CONTRACTS, Hand, by_suit, declarer_tricks, defence_tricks, rank
from mika_play import play_card

from arena.sdk import Ask, PreferansMove, PreferansView, serve

TALON_TRICKS = 0.8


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
        tricks, contract = best_contract(hand, PreferansMove.parse(legal[1]).number)
        good = tricks + (HABITS["betl_talon"] if contract == "betl" else TALON_TRICKS) >= HABITS["bid"]
        return (legal[1], f"hoping for {contract}") if good else ("pass", "not enough tricks")
    if view.phase == "discard":
        return max(legal, key=lambda move: _after_discard(hand, move, view.bid)), "keeping the most tricks"
    if view.phase == "contract":
        tricks, contract = best_contract(hand, view.bid)
        return str(
            PreferansMove("contract", CONTRACTS[contract])
        ), "a low hand" if contract == "betl" else f"about {tricks:.1f} tricks"
    tricks = defence_tricks(hand, view.contract or "")
    alone = any(move.kind == "stay" for _, move in view.moves())
    comes = (
        tricks >= HABITS["defend" if not alone else "defend_two" if ask.rules["absent_sits_out"] else "defend_alone"]
    )
    return "defend" if comes else "stay", f"about {tricks:.1f} tricks"


def _after_discard(twelve: Hand, move: str, bid: int) -> float:
    hand = twelve.copy()
    for card in PreferansMove.parse(move).cards:
        place = hand[card[1]].index(rank(card))
        hand[card[1]] = hand[card[1]][:place] + hand[card[1]][place + 1 :]
    return best_contract(hand, bid)[0] + HABITS["void"] * sum(not suit for suit in hand.values())


if __name__ == "__main__":
    serve(choose, games=["preferans"], on_hello=greet)
