"""Value moves without sampling, shortly before an endgame that can be solved.

The hidden cards are placed in every possible way. The network plays on from each, from what each seat can see, and the
endgame is then solved.
"""

from collections.abc import Iterator, Sequence
from itertools import combinations
from math import prod
from time import process_time

import numpy as np

from arena.games.parts.position import Position
from arena.games.rng import Rng
from arena.learning.network import Network

NEGLIGIBLE_SHARE = 0.02
"""The least likely placements are left out, up to this share of the probability."""
WORLDS_A_BATCH = 16
HEAD_START = 0.2
"""The work is given up once it has used this share of its time more than the share that it has done."""


def endgame_values(network: Network, root: Position, plies: Sequence[int], seconds: float) -> list[float] | None:
    """Return each ply's value for the seat to move, or None if that would take more than these seconds of CPU time."""
    started = process_time()
    worlds, weights = _likely_worlds(network, root)
    values: list[float] = []
    for position in _endgames(network, worlds, plies):
        if process_time() - started > seconds * min(HEAD_START + len(values) / len(worlds) / len(plies), 1):
            return None
        values.append(position.endgame_value(root.turn))
    return list(map(float, np.average(np.reshape(values, (-1, len(plies))), 0, weights)))


def _endgames(network: Network, worlds: Sequence[Position], plies: Sequence[int]) -> Iterator[Position]:
    """Yield the start of the endgame after each ply in the first world, then in the second, and so on."""
    for first in range(0, len(worlds), WORLDS_A_BATCH):
        positions = [world.after(ply) for world in worlds[first : first + WORLDS_A_BATCH] for ply in plies]
        while unsolved := [position for position in positions if position.precedes_endgame()]:
            network.play_on(unsolved, 1)
        yield from positions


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
