"""The champions `maestro` and `pera` think with these public tools. docs/search.md describes them."""

from collections.abc import Mapping, Sequence
from math import inf
from time import process_time

import numpy as np
from numpy.typing import NDArray

from arena.games.parts.network import Network
from arena.games.parts.playout import Playout
from arena.games.preferans.ai import hidden as preferans
from arena.games.preferans.rules.view import PreferansView
from arena.games.skopa.ai import position as skopa
from arena.games.skopa.rules.view import SkopaView

__all__ = ["Network", "Outlook"]

SOFTNESS = 0.005
"""A move that the network is e times less likely to choose is worse by about this share of the stake."""
DOUBT = 0.03
"""The network's opinion of one move against another is off by about this share of the stake."""
HOPELESS = 2.5
MOST_CANDIDATES = 5
"""A move is dropped once it trails by so many standard errors."""
ROUNDS = 3
FIRST_DISCARDS = 4
View = SkopaView | PreferansView


class Outlook:
    """An outlook is what a network makes of the position of the seat to move. Its values are points of lead."""

    def __init__(
        self,
        network: Network,
        view: View,
        seat: int,
        rules: Mapping[str, int],
        legal: Sequence[str],
    ) -> None:
        self._network = network
        self._seat = seat
        self._root: Playout
        self._parts: dict[str, tuple[int, ...]]
        if isinstance(view, SkopaView):
            self._root = skopa.playout_of(view, seat, rules)
            self._parts = {text: (skopa.move_number(text),) for text in legal}
        else:
            self._root = preferans.playout_of(view, seat, rules)
            self._parts = {text: preferans.actions_of(text) for text in legal}

    def on_sight(self) -> dict[str, float]:
        """Return the network's moves, best first, each with a value of 0 or less for how it compares with the best."""
        texts = {frozenset(parts): text for text, parts in self._parts.items()}
        firsts = self._network.log_chances(self._root)
        found = {}
        for place, first in enumerate(sorted(firsts, key=lambda move: -firsts[move])):
            if text := texts.get(frozenset([first])):
                found[text] = firsts[first]
            elif place < FIRST_DISCARDS:
                for second, more in self._network.log_chances(self._root.after(first)).items():
                    text = texts[frozenset([first, second])]
                    found[text] = max(found.get(text, -inf), firsts[first] + more)
        top = max(found.values())
        unit = SOFTNESS * self._root.stake()
        return _best_first({text: unit * (rating - top) for text, rating in found.items()})

    def outcomes(self, moves: Sequence[str], guesses: int, depth: int, seed: int) -> NDArray[np.float32]:
        """Return a row for each move, with its result on each of the same guessed deals.

        The network plays `depth` more decisions, each from what that seat can see, and then values the deal.
        """
        worlds = self._network.guesses(self._root, guesses, seed)
        playouts = []
        for first, *rest in map(self._parts.__getitem__, moves):
            for world in worlds:
                playouts.append(world.after(first))
                for part in rest:
                    playouts[-1].play(part)
        return self._network.outcomes(playouts, depth)[:, self._seat].reshape(len(moves), guesses)

    def searched(self, effort: int, depth: int, seed: int, seconds: float = inf) -> dict[str, float]:
        """Return the hopeful moves as `on_sight` does, with that opinion corrected by up to `effort` outcomes."""
        values = self.on_sight()
        deadline = process_time() + seconds
        doubt = DOUBT * self._root.stake()
        moves = [move for move in values if values[move] > -HOPELESS * doubt][:MOST_CANDIDATES]
        opinions = np.array([values[move] for move in moves])
        seen = np.zeros((len(moves), 0))
        for number in range(ROUNDS):
            guesses = effort // (ROUNDS * len(moves))
            if len(moves) == 1 or guesses < 2 or process_time() > deadline:
                break
            seen = np.hstack([seen, self.outcomes(moves, guesses, depth, ROUNDS * seed + number)])
            # A few guesses that happen to agree must not count as certainty.
            gaps = seen - seen[0]
            count = seen.shape[1]
            noise = (gaps.var(1) * count + (10 * doubt) ** 2) / count**2
            trust = doubt**2 / (doubt**2 + noise)
            expected = (1 - trust) * (opinions - opinions[0]) + trust * gaps.mean(1)
            expected -= expected.max()
            values = dict(zip(moves, expected.tolist(), strict=True))
            kept = [row for row in np.argsort(-expected) if expected[row] >= -HOPELESS * np.sqrt(trust * noise).max()]
            moves = [moves[row] for row in kept]
            opinions = opinions[kept]
            seen = seen[kept]
        return _best_first(values)


def _best_first(values: dict[str, float]) -> dict[str, float]:
    return dict(sorted(values.items(), key=lambda item: -item[1]))
