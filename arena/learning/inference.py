"""Sample the deals that a search plays on, by the network's belief and by how well each explains the others' calls.

The belief gives the odds of each card by itself, so many of its deals make no sense as a whole: a declarer may get no
suit worth declaring. Such deals are weeded out by sampling-importance-resampling, with the policy as the likelihood,
after Rebstock et al., "Policy Based Inference in Trick-Taking Card Games" (2019).
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from arena.games.parts.features import BYTE_SCALE
from arena.games.parts.position import Position
from arena.learning import inputs
from arena.learning.network import Network

SURPLUS_FACTOR = 2
MAX_SURPLUS = 10_000
"""For each deal that is wanted, this number more is sampled to choose from, up to the limit."""
WORLDS_A_BATCH = 256
LOGIT_SCALE = 0.5
RANDOM_CALL_SHARE = 0.01
LIKELIHOOD_EXPONENT = 0.5
BELIEF_EXPONENT = -0.4
"""Other players do not call just as the network does, so the likelihood is softened. The belief is divided out, since
it already knows the calls, but only in part, since it also knows the cards played. These four values were fitted to the
true deals of games against `zika`."""
Indices = NDArray[np.int64]


class Guesses(NamedTuple):
    worlds: list[Position]
    picks: Indices
    """Each guess is this one of the `worlds`, which need to be played on only once."""
    sum_of_squares: int
    """This is over how often each sample was picked. The effective sample size is the guesses squared, over this."""


def guessed(network: Network, root: Position, count: int, seed: int) -> Guesses:
    """Return `count` guesses at the cards that the seat to move cannot see."""
    odds = network.belief(root)
    if not count or not root.others_calls():
        return Guesses(root.determinizations(odds, count, seed), np.arange(count), count)
    pool = root.determinizations(odds, count + min(SURPLUS_FACTOR * count, MAX_SURPLUS), seed)
    worlds, world_of = _distinct(pool)
    batches = (worlds[first : first + WORLDS_A_BATCH] for first in range(0, len(worlds), WORLDS_A_BATCH))
    log_weights = np.concatenate([_log_weights(network, batch, odds) for batch in batches])
    totals = np.exp(log_weights - log_weights.max())[world_of].cumsum()
    # Evenly spaced draws add less noise than random ones.
    drawn = totals.searchsorted((np.arange(count) + 0.5) / count * totals[-1])
    needed, picks = np.unique(world_of[drawn], return_inverse=True)
    return Guesses([worlds[index] for index in needed], picks, int((np.bincount(drawn) ** 2).sum()))


def _distinct(pool: list[Position]) -> tuple[list[Position], Indices]:
    """Return the different placements, of which there are few late in a deal, and which of them each sample is."""
    numbers: dict[tuple[int, ...], int] = {}
    holders = range(pool[0].holders)
    world_of = np.array([numbers.setdefault(tuple(map(each.hidden, holders)), len(numbers)) for each in pool])
    return [pool[index] for index in np.unique(world_of, return_index=True)[1]], world_of


def _log_weights(network: Network, worlds: list[Position], odds: NDArray[np.float32]) -> NDArray[np.float64]:
    layout = network.layout
    secrets = inputs.position_rows(worlds, layout, with_secrets=True)[:, layout.public.size :]
    log_beliefs = secrets[:, layout.secret.columns("hidden_cards")] @ np.log(odds).ravel() / BYTE_SCALE
    calls = [world.others_calls() for world in worlds]
    owners = inputs.owners(np.array([len(own) for own in calls]))
    probs = _call_probs(network, [call for own in calls for call in own])
    log_likelihoods = np.bincount(owners, np.log(probs), len(worlds))
    log_weights: NDArray[np.float64] = LIKELIHOOD_EXPONENT * log_likelihoods + BELIEF_EXPONENT * log_beliefs
    return log_weights


def _call_probs(network: Network, calls: list[tuple[Position, int]]) -> NDArray[np.float64]:
    logits, counts = network.logits([position for position, _ in calls])
    firsts = inputs.firsts(counts)
    made = firsts + [position.candidates().index(ply) for position, ply in calls]
    scaled = LOGIT_SCALE * logits.astype(float)
    probs: NDArray[np.float64] = np.exp(scaled[made] - np.logaddexp.reduceat(scaled, firsts))
    return (1 - RANDOM_CALL_SHARE) * probs + RANDOM_CALL_SHARE / counts
