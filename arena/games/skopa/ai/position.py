"""A Skopa view is turned back into the kernel's deal, so that a bot can search from it."""

from collections.abc import Callable, Mapping, Sequence
from functools import lru_cache

from arena.games.skopa.ai.playout import SkopaPlayout
from arena.games.skopa.rules.cards import PACK
from arena.games.skopa.rules.codes import code_of
from arena.games.skopa.rules.kernel import Deal, may_sweep
from arena.games.skopa.rules.moves import SkopaMove
from arena.games.skopa.rules.variants import variant_of
from arena.games.skopa.rules.view import SkopaView

_CARDS = len(PACK.names)


@lru_cache(1 << 14)
def move_number(name: str) -> int:
    """Return the kernel's number for a move as the protocol writes it."""
    return code_of(SkopaMove.parse(name))


def unseen_cards(view: SkopaView) -> int:
    return (1 << _CARDS) - 1 ^ PACK.mask(card for cards in (view.hand, view.table, *view.piles) for card in cards)


def hand_sizes(view: SkopaView, rules: Mapping[str, int]) -> list[int]:
    """Return how many cards each seat holds."""
    players = rules["players"]
    size = rules["hand_size"] if view.points is None else 0
    moves = len(view.history) % (players * rules["hand_size"])
    return [size - len(range((seat - view.dealer - 1) % players, moves, players)) for seat in range(players)]


def deal_of(
    view: SkopaView,
    seat: int,
    rules: Mapping[str, int],
    watch: Callable[[Deal, int], object] | None = None,
    held: Sequence[int] = (),
    stock: bytes = b"",
) -> Deal:
    """Return the position. `watch` is shown each move of the others from these hands, which are empty unless `held`."""
    deal, moves = _start_of_hands(view, seat, rules, held, stock)
    for move in moves:
        if watch and deal.turn != seat:
            watch(deal, move)
        deal.play(move)
    return deal


def playout_of(view: SkopaView, seat: int, rules: Mapping[str, int]) -> SkopaPlayout:
    """Return the position with the unseen cards placed anyhow."""
    unseen = [PACK.numbers[name] for name in PACK.named(unseen_cards(view))]
    sizes = [size * (each != seat) for each, size in enumerate(hand_sizes(view, rules))]
    held = [sum(1 << unseen.pop() for _ in range(size)) for size in sizes]
    deal, moves = _start_of_hands(view, seat, rules, held, bytes(unseen))
    playout = SkopaPlayout(deal)
    for move in moves:
        playout.take(move)
    playout.look()
    return playout


def _start_of_hands(
    view: SkopaView, seat: int, rules: Mapping[str, int], held: Sequence[int], stock: bytes
) -> tuple[Deal, list[int]]:
    """Return the deal when the present hands were dealt, and the moves since. Each seat holds what it has played."""
    players = rules["players"]
    hand_size = rules["hand_size"]
    variant = variant_of(rules)
    earlier = len(view.history) - len(view.history) % (players * hand_size)
    moves = [(player, move_number(name)) for player, name in view.history[earlier:]]
    hands = [*held, 0, 0, 0, 0][:4]
    piles = [*map(PACK.mask, view.piles), 0, 0][:4]
    table = PACK.mask(view.table)
    sweeps = [*view.sweeps, 0, 0][:4]
    sides = len(view.piles)
    hands[seat] = PACK.mask(view.hand)
    for player, move in reversed(moves):
        card, taken = divmod(move, 1 << _CARDS)
        hands[player] |= 1 << card
        if taken:
            sweeps[player % sides] -= not table and may_sweep(move, variant)
            piles[player % sides] ^= taken | 1 << card
        table ^= taken or 1 << card
    takers = (player % sides for player, name in reversed(view.history[:earlier]) if SkopaMove.parse(name).taken)
    deck = bytes(range(_CARDS - len(stock))) + stock
    deal = Deal(deck, players, hand_size, rules["table_cards"], view.dealer, variant)
    # A pile that no move made is the dealer's opening sweep.
    deal.arrange(hands, piles, sweeps, table, view.stock, next(takers, view.dealer % sides if any(piles) else -1))
    return deal, [move for _, move in moves]
