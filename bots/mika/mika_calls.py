"""Mika's calls in the traditional game: he announces igra, calls his partner and doubles on enough tricks."""

from mika_habits import THRESHOLDS
from mika_hand import CONTRACTS, Hand, declarer_tricks, defence_tricks

from arena.sdk import Ask, PreferansView

SANS_MARGIN = 0.9
"""The extra tricks needed for sans. With no trumps to stop a long suit, it fails more often than its count says."""
PARTNER_IN_SANS = 1.2
"""The tricks expected of a partner who chose to defend against sans. Against trumps, that choice proves little."""


def offer_igra(ask: Ask[PreferansView], hand: Hand) -> tuple[str, str] | None:
    """Return the igra that this hand is worth in the auction, if any."""
    offers = []
    for tricks, name in zip(declarer_tricks(hand), CONTRACTS, strict=True):
        move = f"igra:{name}" if name in ("betl", "sans") else "igra"
        if move in ask.legal and tricks >= THRESHOLDS["igra"] + (SANS_MARGIN if name == "sans" else 0):
            offers.append((tricks, move, f"{name} needs no talon"))
    return max(offers)[1:] if offers else None


def name_igra(ask: Ask[PreferansView], hand: Hand) -> tuple[str, str]:
    counts = {f"igra:{name}": tricks for tricks, name in zip(declarer_tricks(hand), CONTRACTS, strict=True)}
    best = max((move for move in ask.legal if move != "pass"), key=counts.__getitem__)
    if "pass" in ask.legal and counts[best] < 6:
        return "pass", "my suit is lower"
    return best, f"about {counts[best]:.1f} tricks"


def answer_contract(ask: Ask[PreferansView], hand: Hand) -> tuple[str, str]:
    """Return the move in phase `kontra`."""
    view = ask.view
    contract = ask.view.contract or ""
    if ask.seat == view.declarer:
        tricks = dict(zip(CONTRACTS, declarer_tricks(hand), strict=True))[contract]
        needs = THRESHOLDS["rekontra"] + view.kontra // 2 + (SANS_MARGIN if contract == "sans" else 0)
        return ask.legal[-1] if tricks >= needs else "pass", f"about {tricks:.1f} tricks"
    if contract == "betl":
        return "pass", "no hand is sure to break betl"
    tricks = defence_tricks(hand, contract)
    in_sans = SANS_MARGIN + PARTNER_IN_SANS * (len(view.defending) - 1) if contract == "sans" else 0
    if ask.legal[-1] != "call" and tricks + in_sans >= THRESHOLDS["kontra"] + view.kontra // 2:
        return ask.legal[-1], f"with my {tricks:.1f} tricks he should fail"
    if "call" in ask.legal and tricks >= THRESHOLDS["call"]:
        return "call", f"about {tricks:.1f} tricks, and my partner's on top"
    return "pass", f"about {tricks:.1f} tricks"
