"""Work out from a view how its deal was dealt, so that it can be played again up to that view.

reconstruction.pxd gives the C types.
"""

from collections.abc import Mapping, Sequence
from functools import lru_cache

from arena.games import bits, pack
from arena.games.skopa.rules import codes, kernel
from arena.games.skopa.rules.cards import PACK
from arena.games.skopa.rules.kernel import Deal
from arena.games.skopa.rules.moves import SkopaMove
from arena.games.skopa.rules.variants import variant_of
from arena.games.skopa.rules.view import SkopaView

CARD_NUMBERS = tuple(PACK.numbers.values())
MAX_SCORE = 1 << 30


@lru_cache(1 << 14)
def move_number(name: str) -> int:
    """Return the number by which `Policy`, `Guesser` and `Search` know a move such as `7D:3B+4K`."""
    return codes.code_of(SkopaMove.parse(name))


def unseen_cards(view: SkopaView) -> int:
    """Return the mask of the cards that the viewer has not seen: those in other hands and in the stock."""
    seen = PACK.mask(view.hand) | PACK.mask(view.table)
    for pile in view.piles:
        seen |= PACK.mask(pile)
    return kernel.ALL_CARDS ^ seen


def hand_sizes(view: SkopaView, rules: Mapping[str, int]) -> list[int]:
    """Return how many cards each seat holds."""
    players = rules["players"]
    dealt = rules["hand_size"] if view.points is None else 0
    moves = len(view.history) % (players * rules["hand_size"])
    sizes = []
    for seat in range(players):
        turns_before = (seat + 2 * players - view.dealer % players - 1) % players
        sizes.append(dealt - (moves + players - 1 - turns_before) // players)
    return sizes


def reconstruct(
    view: SkopaView, seat: int, rules: Mapping[str, int], hands: Sequence[int] | None = None, stock: Sequence[int] = ()
) -> tuple[Deal, list[int]]:
    """Return the view's deal before its first move, and the moves since. Raise ValueError if the rules disagree.

    The unseen cards lie in the `hands` and the `stock`, or anyhow if those are not given.
    """
    _check_shape(view, rules["players"])
    if hands is None:
        unseen = pack.select(CARD_NUMBERS, unseen_cards(view))
        hands = []
        for size in hand_sizes(view, rules):
            hand = PACK.mask(view.hand) if len(hands) == seat else 0
            for _ in range(0 if len(hands) == seat else min(size, len(unseen))):
                hand |= bits.bit(unseen.pop())
            hands.append(hand)
        stock = unseen
    moves = [move_number(text) for _, text in view.history]
    deck = _dealt_cards(view, rules, hands, moves) + list(stock)
    if len(deck) != kernel.CARDS or len(set(deck)) != kernel.CARDS:
        raise ValueError("its cards and its history do not make up one pack, dealt as the rules say")
    start = Deal(
        bytes(deck), rules["players"], rules["hand_size"], rules["table_cards"], view.dealer, variant_of(rules)
    )
    _check_replay(start.copy(), moves, view, seat)
    return start, moves


def _check_shape(view: SkopaView, players: int) -> None:
    sides = 2 if players == 4 else players
    if not 0 <= view.dealer < players:
        raise ValueError(f"among {players} players the dealer cannot be seat {view.dealer}")
    if len(view.piles) != sides or len(view.sweeps) != sides or len(view.score) != sides:
        raise ValueError(f"among {players} players, piles, sweeps and score are listed for {sides} sides")
    if min(view.score) < 0 or max(view.score) > MAX_SCORE:
        raise ValueError(f"{view.score!r:.60} is no score")
    names = [*view.hand, *view.table]
    for pile in view.piles:
        names += pile
    PACK.require_distinct(names)


def _dealt_cards(view: SkopaView, rules: Mapping[str, int], hands: Sequence[int], moves: list[int]) -> list[int]:
    """Return the cards that have left the deck, in the order of dealing. A seat was dealt what it has played since."""
    players = rules["players"]
    round_moves = players * rules["hand_size"]
    played = 0
    for move in moves:
        played |= bits.bit(move >> kernel.CARDS)
    opening_table = kernel.ALL_CARDS & ~(unseen_cards(view) | PACK.mask(view.hand) | played)
    cards = []
    for first in range(0, len(moves) + 1, round_moves):
        for step in range(players):
            hand = hands[(view.dealer + 1 + step) % players] if first + round_moves > len(moves) else 0
            for index in range(first + step, min(first + round_moves, len(moves)), players):
                move = moves[index]
                hand |= bits.bit(move >> kernel.CARDS)
            cards += pack.select(CARD_NUMBERS, hand)
        if not first:
            cards += pack.select(CARD_NUMBERS, opening_table)
    return cards


def _check_replay(deal: Deal, moves: list[int], view: SkopaView, seat: int) -> None:
    for index in range(len(moves)):
        player, text = view.history[index]
        if player != deal.turn or not deal.allows(moves[index]):
            raise ValueError(f"seat {player} cannot have played {text}")
        deal.play(moves[index])
    if view.stock != deal.stock:
        raise ValueError(f"its stock must be {deal.stock}, not {view.stock}")
    is_same = PACK.mask(view.hand) == deal.hands[seat] and PACK.mask(view.table) == deal.table
    is_same &= view.last_capture == (None if deal.last_capture < 0 else deal.last_capture)
    is_same &= (view.points is None) == (deal.moves_left > 0)
    for side in range(deal.sides):
        is_same &= PACK.mask(view.piles[side]) == deal.piles[side] and view.sweeps[side] == deal.sweeps[side]
    if not is_same:
        raise ValueError(f"its history does not lead to this hand of seat {seat}, and these piles and sweeps")
