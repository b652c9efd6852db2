"""Rebuild a deal from a view, and check that play under the rules can lead to that view.

reconstruction.pxd gives the C types.
"""

from collections.abc import Mapping

from arena.games import bits, pack
from arena.games.preferans.rules import codes
from arena.games.preferans.rules.cards import NUMBERS, PACK
from arena.games.preferans.rules.deal import PreferansDeal
from arena.games.preferans.rules.sheet import Sheet
from arena.games.preferans.rules.view import PreferansView

ALL_CARDS = 0xFFFFFFFF
CARD_NUMBERS = tuple(PACK.numbers.values())
ACTIONS = codes.ACTIONS


def checked_sheet(view: PreferansView, rules: Mapping[str, int]) -> Sheet:
    sheet = Sheet(view.bula, view.refas, view.supe, view.refas_left)
    sheet.check(rules)
    return sheet


def check_shape(view: PreferansView) -> None:
    """Check what must hold under any rules: the seats exist, and no card is in two places."""
    seats = [view.dealer, view.declarer or 0, *view.playing, *[seat for seat, _ in view.history]]
    if min(seats) < 0 or max(seats) > 2 or len(view.playing) not in (2, 3):
        raise ValueError("its seats must be 0, 1 and 2")
    if view.contract is not None and view.contract not in NUMBERS:
        raise ValueError(f"{view.contract[:20]!r} is no contract")
    for cards in (view.talon, view.discard):
        if cards is not None and len(cards) != 2:
            raise ValueError("a talon or a discard has two cards")
    PACK.require_distinct(view.talon or [])
    PACK.require_distinct([*view.hand, *(view.discard or ()), *[name for _, name in view.cards_played()]])


def replay(view: PreferansView, deal: PreferansDeal, discard: int) -> list[int]:
    """Play a view's history in a new deal, and return its actions. Any card is let through, whoever holds it."""
    taken = []
    for seat, text in view.history:
        action = ACTIONS.get(text, -1)
        if deal.phase == "discard":
            is_allowed = text.startswith("discard")
        elif deal.phase == "play":
            is_allowed = 0 <= action < 32
        else:
            is_allowed = deal.phase != "over" and action >= 0 and deal.legal() >> action & 1 != 0
        if seat != deal.turn or not is_allowed:
            raise ValueError(f"under these rules seat {seat} cannot have played {text[:20]}")
        if deal.phase == "discard":
            deal.put_aside(discard)
            taken += pack.select(CARD_NUMBERS, discard)
        else:
            deal.play(action)
            taken.append(action)
    if deal.phase != view.phase:
        raise ValueError(f"under these rules its history leads to phase {deal.phase}, not {view.phase[:20]}")
    return taken


def replay_anyhow(view: PreferansView, rules: Mapping[str, int]) -> tuple[PreferansDeal, list[int]]:
    """Return a new deal with the view's talon, and the actions of its history, in which the talon is the discard.

    After those actions the hands mean nothing until `place_cards`.
    """
    check_shape(view)
    talon = PACK.mask(view.talon) if view.talon else 0b11
    deck = bytes(pack.select(CARD_NUMBERS, ALL_CARDS ^ talon) + pack.select(CARD_NUMBERS, talon))
    start = PreferansDeal(deck, view.dealer, rules)
    return start, replay(view, start.copy(), talon)


def place_cards(deal: PreferansDeal, view: PreferansView, seat: int) -> None:
    """Give a seat its hand in a deal that has reached the view, and the unseen cards to the other holders anyhow."""
    sizes = [10, 10, 10]
    if deal.phase == "discard":
        sizes[deal.turn] = 12
    hand = PACK.mask(view.hand)
    discard = PACK.mask(view.discard or ())
    unseen = ALL_CARDS ^ hand ^ discard
    for player, name in view.cards_played():
        sizes[player] -= 1
        unseen ^= bits.bit(PACK.numbers[name])
    if len(view.hand) != sizes[seat]:
        raise ValueError(f"seat {seat} must hold {sizes[seat]} cards, not {len(view.hand)}")
    if bool(discard) != (deal.discard != 0 and seat == deal.terms.declarer):
        raise ValueError("the discard is shown to the declarer alone, once it is made")
    for player in range(3):
        cards = hand if player == seat else 0
        for _ in range(0 if player == seat else sizes[player]):
            cards |= bits.bit(bits.highest(unseen))
            unseen &= ~cards
        deal.set_hand(player, cards)
    deal.set_aside(discard | unseen)
    _check_agreement(deal, view, seat)


def _check_agreement(deal: PreferansDeal, view: PreferansView, seat: int) -> None:
    sheet = Sheet(view.bula, view.refas, view.supe, view.refas_left)
    expected = codes.view_of(deal, seat, sheet, view.history, True, view.refa_given)
    for name in ("bid", "declarer", "contract", "defending", "trick", "tricks", "igra", "kontra", "doubler", "caller"):
        if getattr(view, name) != getattr(expected, name):
            raise ValueError(f"by its history, its {name} must be {getattr(expected, name)}")
    if (view.talon is None) != (expected.talon is None) or tuple(view.playing) != expected.playing:
        raise ValueError("its talon, or who is playing, does not follow from its history")
