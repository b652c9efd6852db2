"""Value moves without sampling, shortly before an endgame that can be solved.

The hidden cards are placed in every possible way. The network plays on from each, from what each seat can see, and the
endgame is then solved.
"""

from collections.abc import Sequence
from itertools import combinations
from math import prod

import numpy as np

from arena.games.parts.position import Position
from arena.games.rng import Rng
from arena.learning.network import Network

NEGLIGIBLE_SHARE = 0.02
"""The least likely placements are left out, up to this share of the probability."""


def endgame_values(network: Network, root: Position, plies: Sequence[int], for_match: bool) -> list[float]:
    """Return the value of each ply for the seat to move, in a position that precedes the endgame."""
    worlds, weights = _likely_worlds(network, root)
    positions = [world.after(ply) for ply in plies for world in worlds]
    while unsolved := [position for position in positions if position.precedes_endgame()]:
        network.play_on(unsolved, 1)
    values = np.array([position.endgame_value(root.turn, for_match) for position in positions])
    return list(map(float, np.average(values.reshape(len(plies), -1), 1, weights)))


def _likely_worlds(network: Network, root: Position) -> tuple[list[Position], list[float]]:
    """Return the placements of the hidden cards, and weights in proportion to the network's belief in each."""
    *holders, aside = (holder for holder in range(root.holders) if root.hidden(holder))
    if not holders:
        return [root], [1.0]
    (holder,) = holders
    hidden = root.hidden(holder) | root.hidden(aside)
    belief = network.belief(root)
    ratios = (belief[:, holder] / belief[:, aside]).tolist()
    odds = {1 << card: ratios[root.slot(card)] for card in range(hidden.bit_length()) if hidden >> card & 1}
    hands = combinations(odds, root.hidden(holder).bit_count())
    weighted = sorted((prod(map(odds.__getitem__, hand)), sum(hand)) for hand in hands)
    shares = np.cumsum([weight for weight, _ in weighted])
    likely = weighted[int(shares.searchsorted(NEGLIGIBLE_SHARE * shares[-1])) :]
    rng = Rng(0)
    worlds = [root.copy() for _ in likely]
    for world, (_, hand) in zip(worlds, likely, strict=True):
        world.set_hidden(holder, hand, rng)
        world.set_hidden(aside, hidden ^ hand, rng)
        world.refresh()
    return worlds, [weight for weight, _ in likely]
