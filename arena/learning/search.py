"""A champion's search: the policy proposes moves, and rollouts on sampled deals correct its opinion of them."""

from collections.abc import Mapping, Sequence
from math import inf
from time import process_time
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

from arena.core.arguments import legal_texts, real_number, whole_number
from arena.games.parts.position import Position
from arena.games.views import read_view
from arena.learning.endgame import endgame_values
from arena.learning.inference import Guesses, guessed
from arena.learning.layouts import network_layout
from arena.learning.network import Network

TEMPERATURE = 0.005
"""A move that the policy is e times less likely to choose is worse by about this share of the stake."""
PRIOR_DEVIATION = 0.03
"""The policy's opinion of one move against another is off by about this share of the stake."""
ADMISSION_Z = 1.5
"""A move is searched if the policy has it within this number of those deviations of the best."""
ELIMINATION_Z = 2.0
"""A move is dropped once it trails by this number of standard deviations of what the rounds to come can change."""
MAX_SEARCHED_MOVES = 5
ROUNDS = 3
EXPANDED_PLIES = 4
"""Where a move takes two plies, as a discard does, only this number of likeliest first plies is followed up."""
MAX_ROLLOUTS = 1_000_000
ANY_COUNT = range(1 << 31)
Doubles = NDArray[np.float64]
KeyT = TypeVar("KeyT")


class Outlook:
    """A network's opinion of the `legal` moves of the seat to move.

    Its values are in points of this deal. With `for_match`, a Skopa result is valued mostly by the chance of winning
    the match, scaled so that a point is still worth one on average. It raises `ValueError` if the network was trained
    for another game.
    """

    def __init__(
        self,
        network: Network,
        view: object,
        seat: int,
        rules: Mapping[str, int],
        legal: Sequence[str],
        for_match: bool = False,
    ) -> None:
        if not isinstance(network, Network):
            raise ValueError(f"network must be a Network, not {network!r:.60}")
        seen = read_view(view, rules)
        network.bind(network_layout(seen.game))
        self._network = network
        self._root = seen.position_to_move(seat)
        if for_match:
            self._root.play_for_match()
        self._seat = self._root.turn
        self._legal = {move.text: move for move in self._root.legal_moves()}
        self._plies = {text: self._plies_of(text) for text in legal_texts("legal", legal, self._legal)}

    def _plies_of(self, text: str) -> tuple[int, ...]:
        return self._root.plies_of(self._legal[text])

    def on_sight(self) -> dict[str, float]:
        """Return the moves, best first, as the network values them without searching.

        The best has the value 0, and each other has its expected loss as a negative number. A card that is equivalent
        to another is left out, and so are unlikely discards.
        """
        texts = {frozenset(plies): text for text, plies in self._plies.items()}
        starts_of_pairs = {ply for plies in texts if len(plies) > 1 for ply in plies}
        first_plies = self._network.log_probs(self._root)
        log_probs = {}
        for rank, first in enumerate(_best_first(first_plies)):
            if text := texts.get(frozenset([first])):
                log_probs[text] = first_plies[first]
            elif rank < EXPANDED_PLIES and first in starts_of_pairs:
                for second, log_prob in self._network.log_probs(self._root.after(first)).items():
                    if text := texts.get(frozenset([first, second])):
                        log_probs[text] = max(log_probs.get(text, -inf), first_plies[first] + log_prob)
        # The caller may have left out every move that the policy looks at.
        log_probs = log_probs or dict.fromkeys(self._plies, 0.0)
        top = max(log_probs.values())
        unit = TEMPERATURE * self._root.stake()
        return _best_first({text: unit * (log_prob - top) for text, log_prob in log_probs.items()})

    def outcomes(self, moves: Sequence[str], guesses: int, depth: int, seed: int) -> NDArray[np.float32]:
        """Return an array with a row for each move, holding its results on the same `guesses` sampled deals.

        After the move, the network makes `depth` more decisions, each from what that seat can see. Then it estimates
        the value of the deal. In Preferans, a deal that explains the others' calls well may be among them repeatedly.
        """
        return self._outcomes(moves, guesses, depth, seed)[0]

    def _outcomes(self, moves: Sequence[str], count: int, depth: int, seed: int) -> tuple[NDArray[np.float32], Guesses]:
        positions, guesses = self._after(moves, count, seed)
        values = self._network.rollout_values(positions, whole_number("depth", depth, ANY_COUNT))
        return values[:, self._seat].reshape(len(moves), len(guesses.worlds))[:, guesses.picks], guesses

    def forecast(self, moves: Sequence[str], guesses: int, depth: int, seed: int) -> dict[str, dict[str, float]]:
        """Return for each move what is likely to happen within `depth` more decisions, as means over sampled deals.

        In Skopa the keys are the kinds of points, such as `dinari` and `skope`, and `skope_against` for the others.
        In Preferans, where `depth` must reach the end of the deal, they are `declares`, `made`, `declares_and_makes`,
        `falls_short`, `tricks`, the `stake` and `own_stake` on the bula, and each contract that the seat may declare.
        """
        positions, sample = self._after(moves, whole_number("guesses", guesses, ANY_COUNT[1:]), seed)
        self._network.play_on(positions, whole_number("depth", depth, ANY_COUNT))
        facts = [position.facts(self._seat) for position in positions]
        by_world = np.array([list(each.values()) for each in facts], float).reshape(len(moves), len(sample.worlds), -1)
        means = by_world[:, sample.picks].mean(1)
        return {move: dict(zip(facts[0], own, strict=True)) for move, own in zip(moves, means.tolist(), strict=True)}

    def _after(self, moves: Sequence[str], guesses: int, seed: int) -> tuple[list[Position], Guesses]:
        """Return the positions after the first move in each sampled deal, then those after the second, and so on."""
        plies = list(map(self._plies_of, legal_texts("moves", moves, self._legal)))
        count = whole_number("guesses", guesses, range(MAX_ROLLOUTS // len(plies) + 1))
        sample = guessed(self._network, self._root, count, whole_number("seed", seed))
        positions = []
        for first, *rest in plies:
            for world in sample.worlds:
                positions.append(world.after(first))
                for ply in rest:
                    positions[-1].play(ply)
        return positions, sample

    def solved(self, seconds: float = inf) -> dict[str, float] | None:
        """Return the most promising moves of `on_sight` with values that need no sampling, where that is possible.

        That is in the last hand but one of two-player Skopa, with hands of two or three cards. The other seat is given
        each hand that it may hold, the network plays that hand out, and every last hand that can follow is solved.

        Return None in any other position, or if it would take more than `seconds` of CPU time.
        """
        if not self._root.precedes_endgame():
            return None
        moves = list(self.on_sight())[:MAX_SEARCHED_MOVES]
        plies = [self._plies[move][0] for move in moves]
        values = endgame_values(self._network, self._root, plies, real_number("seconds", seconds))
        if values is None:
            return None
        return _best_first({move: value - max(values) for move, value in zip(moves, values, strict=True)})

    def searched(self, effort: int, depth: int, seed: int, seconds: float = inf) -> dict[str, float]:
        """Return the most promising moves of `on_sight`, with their values corrected by up to `effort` outcomes.

        The outcomes are computed in up to three rounds. No round begins after `seconds` of CPU time.
        """
        effort = whole_number("effort", effort, ANY_COUNT)
        depth = whole_number("depth", depth, ANY_COUNT)
        seed = whole_number("seed", seed)
        values = self.on_sight()
        deadline = process_time() + real_number("seconds", seconds)
        deviation = PRIOR_DEVIATION * self._root.stake()
        moves = [move for move in values if values[move] > -ADMISSION_Z * deviation][:MAX_SEARCHED_MOVES]
        priors = np.array([values[move] for move in moves])
        results = np.zeros((len(moves), 0))
        sum_of_squares = 0
        for number in range(ROUNDS):
            guesses = min(effort // ROUNDS, MAX_ROLLOUTS) // len(moves)
            if len(moves) == 1 or guesses < 2 or process_time() > deadline:
                break
            outcomes, sample = self._outcomes(moves, guesses, depth, ROUNDS * seed + number)
            results = np.hstack([results, outcomes])
            sum_of_squares += sample.sum_of_squares
            count = results.shape[1] ** 2 / sum_of_squares
            means, change = _posterior(priors, deviation, results, count, count * ROUNDS / (number + 1))
            values = dict(zip(moves, means.tolist(), strict=True))
            kept = [row for row in np.argsort(-means) if means[row] >= -ELIMINATION_Z * change]
            moves = [moves[row] for row in kept]
            priors = priors[kept]
            results = results[kept]
        return _best_first(values)


def _posterior(
    priors: Doubles, deviation: float, results: Doubles, count: float, final_count: float
) -> tuple[Doubles, float]:
    """Return each move's posterior mean below the best, and the largest standard deviation of its change to come.

    The model is normal. The moves are compared with the first on the same deals, so that the luck of those cancels out.
    The counts are the effective numbers of those deals, now and at the end of the search.
    """
    gaps = results - results[0]
    counts = np.array([[count], [final_count]])
    # One made-up deal with a wide spread keeps a few that happen to agree from counting as certainty.
    sampling_variances = (gaps.var(1) * counts + (10 * deviation) ** 2) / counts**2
    weight, final_weight = deviation**2 / (deviation**2 + sampling_variances)
    means = (1 - weight) * (priors - priors[0]) + weight * gaps.mean(1)
    return means - means.max(), deviation * np.sqrt(max((final_weight - weight).max(), 0))


def _best_first(values: dict[KeyT, float]) -> dict[KeyT, float]:
    return dict(sorted(values.items(), key=lambda item: -item[1]))
