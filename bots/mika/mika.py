"""Mika plays Preferans by rules of thumb: he counts his likely tricks, and never searches."""

from mika_hand import CONTRACTS, Hand, betl_risk, by_suit, declarer_tricks, defence_tricks
from mika_play import play_card

from arena.sdk import Ask, PreferansView, serve

TALON_TRICKS = 0.8
TRICKS_TO_BID = 5.9
TRICKS_TO_DEFEND = 1.4
TRICKS_TO_DEFEND_ALONE = 2.1
BETL_RISK_TO_BID = 0.7


def strength(hand: Hand, contract: str) -> float:
    """In tricks. Betl is put on the same scale, where six just makes a contract."""
    return 6.8 - 2 * betl_risk(hand) if contract == "betl" else declarer_tricks(hand, contract)


def best_contract(hand: Hand, bid: int) -> tuple[float, str]:
    """The likeliest contract of at least this number; of those that are safe, the dearest."""
    tricks = {contract: strength(hand, contract) for contract, number in CONTRACTS.items() if number >= bid}
    contract = max(tricks, key=lambda name: min(tricks[name], 7) + 0.03 * CONTRACTS[name])
    return tricks[contract], contract


def choose(ask: Ask[PreferansView]) -> tuple[str, str]:
    view, legal = ask.view, list(ask.legal)
    if view.phase == "play":
        return play_card(view, ask.seat, legal)
    hand = by_suit(view.hand)
    if view.phase == "bid":
        tricks, contract = best_contract(hand, int(legal[1].partition(":")[2]))
        good = betl_risk(hand) <= BETL_RISK_TO_BID if contract == "betl" else tricks + TALON_TRICKS >= TRICKS_TO_BID
        return (legal[1], f"hoping for {contract}") if good else ("pass", "not enough tricks")
    if view.phase == "discard":
        return max(legal, key=lambda move: _after_discard(view, move)), "keeping the most tricks"
    if view.phase == "contract":
        tricks, contract = best_contract(hand, view.bid)
        return f"contract:{contract}", "a low hand" if contract == "betl" else f"about {tricks:.1f} tricks"
    tricks = defence_tricks(hand, view.contract or "")
    alone = view.history[-1][1] == "stay"
    comes = tricks >= (TRICKS_TO_DEFEND_ALONE if alone else TRICKS_TO_DEFEND)
    return "defend" if comes else "stay", f"about {tricks:.1f} tricks"


def _after_discard(view: PreferansView, move: str) -> float:
    hand = by_suit(card for card in view.hand if card not in move)
    tricks, _ = best_contract(hand, view.bid)
    return tricks + 0.05 * sum(not suit for suit in hand.values())


if __name__ == "__main__":
    serve(choose, games=["preferans"])
