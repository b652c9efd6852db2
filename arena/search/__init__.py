"""Bots that search build on this public API. docs/python.md describes it.

The functions here work with card names. The modules `skopa` and `preferans` hold the tools on bit masks below them.
"""

from collections.abc import Mapping, Sequence
from random import Random
from typing import Any, NamedTuple

import msgspec

from arena.games.preferans.ai.hidden import HiddenCards
from arena.games.preferans.ai.open_hands import Solution, solve
from arena.games.preferans.rules import cards as preferans_cards
from arena.games.preferans.rules.view import PreferansView
from arena.games.registry import find_game
from arena.games.skopa.ai.position import deal_of, hand_sizes, move_number, unseen_cards
from arena.games.skopa.ai.search import Guesser, Search
from arena.games.skopa.rules import cards as skopa_cards
from arena.games.skopa.rules.codes import legal_moves
from arena.games.skopa.rules.view import SkopaView
from arena.search import preferans, skopa

__all__ = ["Sample", "Solution", "preferans", "sample_preferans", "sample_skopa", "skopa", "skopa_playouts", "solve"]


class Sample(NamedTuple):
    """A sample is one way in which all the cards may lie, given what a seat has seen."""

    hands: list[list[str]]
    """The hands are listed by seat, and include the viewer's own."""
    aside: list[str]
    """The cards aside are Skopa's stock, top first, or the Preferans talon, which any discard replaces."""


def sample_preferans(view: PreferansView | Mapping[str, Any], seat: int, count: int, seed: int) -> list[Sample]:
    """Return deals that agree with the view: with the suits that others could not follow, the talon and the discard."""
    hidden = HiddenCards(msgspec.convert(view, PreferansView), seat)
    chance = Random(seed)
    deals = ([preferans_cards.PACK.named(mask) for mask in hidden.deal(chance)] for _ in range(count))
    return [Sample(deal[:3], deal[3]) for deal in deals]


def sample_skopa(
    view: SkopaView | Mapping[str, Any], seat: int, rules: Mapping[str, int], count: int, seed: int
) -> list[Sample]:
    """Return deals that agree with the view, each as likely as any other."""
    seen = msgspec.convert(view, SkopaView)
    rules = find_game("skopa").rules(rules)
    pack = skopa_cards.PACK
    chance = Random(seed)
    unseen = pack.named(unseen_cards(seen))
    sizes = hand_sizes(seen, rules)
    samples = []
    for _ in range(count):
        rest = chance.sample(unseen, len(unseen))
        hands = [
            list(seen.hand) if other == seat else pack.named(pack.mask([rest.pop() for _ in range(size)]))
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
    """Return for each move the mean lead of the mover's side in this deal's points, over `count` random playouts."""
    seen = msgspec.convert(view, SkopaView)
    rules = find_game("skopa").rules(rules)
    if seen.points is not None or count < 1:
        raise ValueError("the deal is over" if count > 0 else "count must be 1 or more")
    deal = deal_of(seen, seat, rules)
    if deal.turn != seat:
        raise ValueError(f"it is seat {deal.turn}'s turn, not seat {seat}'s")
    legal = {move.text for move in legal_moves(deal)}
    if not legal.issuperset(moves):
        raise ValueError(f"{min(set(moves) - legal)!r} is not a legal move")
    search = Search(deal, Guesser(seat, unseen_cards(seen), seed), bool(rules["setante_needs_all_suits"]))
    return {move: search.random_playouts(move_number(move), count) for move in moves}
