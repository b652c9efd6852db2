"""Sample the hidden cards, play deals out and solve open hands. See [Search](docs/search.md) for examples.

A `view` is a view of `arena.sdk` or the protocol's dictionary. `rules` must be the match's own, such as `ask.rules`;
`{}` means the defaults. The same `seed` gives the same result. A seat that does not exist, or a view that cannot arise
under the rules, raises `ValueError`.
"""

from collections.abc import Mapping, Sequence
from random import Random
from typing import Any, NamedTuple

from arena.core.arguments import legal_texts, whole_number
from arena.games.preferans.ai.hidden import HiddenCards
from arena.games.preferans.ai.open_hands import Solution, solve
from arena.games.preferans.game import GAME as PREFERANS
from arena.games.preferans.rules.reconstruction import check_shape
from arena.games.preferans.rules.view import PreferansView
from arena.games.skopa.ai.search import Guesser, Search, deal_of
from arena.games.skopa.game import GAME as SKOPA
from arena.games.skopa.rules.reconstruction import hand_sizes, move_number, unseen_cards
from arena.games.skopa.rules.view import SkopaView
from arena.games.views import read_view, typed_view
from arena.search import preferans, skopa
from arena.search.racing import race

__all__ = [
    "Sample",
    "Solution",
    "preferans",
    "race",
    "sample_preferans",
    "sample_skopa",
    "skopa",
    "skopa_playouts",
    "solve",
]

MAX_SAMPLES = 10_000_000


class Sample(NamedTuple):
    """One way in which all the cards may lie, given what a seat has seen."""

    hands: list[list[str]]
    """The hands by seat, including the viewer's own. A Preferans defender who sits out has all ten cards."""
    aside: list[str]
    """Skopa's stock, top card first. In Preferans, the talon until it is taken, and then the discard."""


def sample_preferans(view: PreferansView | Mapping[str, Any], seat: int, count: int, seed: int) -> list[Sample]:
    """Return `count` deals that agree with the view, all equally likely.

    They respect the suits that a seat has failed to follow, the talon and the discard.
    """
    seen = typed_view(PREFERANS, view)
    try:
        check_shape(seen)
    except ValueError as error:
        raise ValueError(f"the view is not one of Preferans: {error}") from None
    hidden = HiddenCards(seen, whole_number("seat", seat, range(3)))
    rng = Random(whole_number("seed", seed))
    samples = []
    for _ in range(whole_number("count", count, range(MAX_SAMPLES + 1))):
        *hands, aside = map(PREFERANS.pack.named, hidden.deal(rng))
        samples.append(Sample(hands, aside))
    return samples


def sample_skopa(
    view: SkopaView | Mapping[str, Any], seat: int, rules: Mapping[str, int], count: int, seed: int
) -> list[Sample]:
    """Return `count` deals that agree with the view, all equally likely."""
    seen = read_view(view, rules, SKOPA)
    seat = seen.checked_seat(seat)
    seen.position(seat)  # This checks the view.
    pack = SKOPA.pack
    rng = Random(whole_number("seed", seed))
    unseen = pack.named(unseen_cards(seen.view))
    sizes = hand_sizes(seen.view, seen.rules)
    samples = []
    for _ in range(whole_number("count", count, range(MAX_SAMPLES + 1))):
        rest = rng.sample(unseen, len(unseen))
        hands = [
            list(seen.view.hand) if other == seat else pack.named(pack.mask([rest.pop() for _ in range(size)]))
            for other, size in enumerate(sizes)
        ]
        samples.append(Sample(hands, rest))
    return samples


def skopa_playouts(
    view: SkopaView | Mapping[str, Any],
    seat: int,
    rules: Mapping[str, int],
    moves: Sequence[str],
    count: int,
    seed: int,
) -> dict[str, float]:
    """Value each of `moves` by playing the rest of the deal at random `count` times, under all the given rules.

    A move's value is the mean lead of the seat's side in this deal's points.
    """
    seen = read_view(view, rules, SKOPA)
    position = seen.position_to_move(seat)
    count = whole_number("count", count, range(1, 1 << 31))
    guesser = Guesser(position.turn, unseen_cards(seen.view), whole_number("seed", seed))
    search = Search(deal_of(seen.view, position.turn, seen.rules), guesser, bool(seen.rules["setante_needs_all_suits"]))
    legal = {move.text for move in position.legal_moves()}
    return {move: search.random_playouts(move_number(move), count) for move in legal_texts("moves", moves, legal)}
