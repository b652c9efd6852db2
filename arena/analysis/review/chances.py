"""Each side's chance to win a recorded match, after every move, as it looks with all the cards open.

A champion's critic estimates how the present deal will end. The rest of the match is taken to be normally distributed
about that, between equal players. The model is our own.
"""

from statistics import NormalDist

import numpy as np

from arena.core.records import Record
from arena.games.parts.position import Position
from arena.games.replayer import driver_for, replay_record
from arena.games.state import State
from arena.learning.layouts import network_layout
from arena.learning.network import Network
from arena.tournament.stats.blocks import Floats

_NORMAL = NormalDist()
_QUANTILES = [_NORMAL.inv_cdf((step + 0.5) / 50) for step in range(50)]


def win_chances(record: Record, network: Network) -> list[list[list[float]]]:
    """Return each seat's chance, by deal and by the number of moves made in it."""
    match = driver_for(record)
    game = match.game
    state = match.state
    scoring = game.scoring(state.rules)
    network.bind(network_layout(game))
    seat_of_side = [match.sides.index(side) for side in range(len(state.scores()))]
    # A lead is over the mean of the others, unless scores sum to zero. This turns it into a gain over the mean of all.
    scale = 1 if scoring.ranked_by == "score" else 1 - 1 / len(seat_of_side)
    scores = state.scores()
    variance_before = scoring.variance_to_come(state)
    positions: list[Position] = []
    chances = []
    for step in replay_record(record, match):
        if step.played is not None:
            if not step.move:
                position = _followed(game.position(state.rules), state)
            positions.append(_at_next_decision(position))
            for ply in position.plies_of(step.played):
                position.apply(ply)
                position.refresh()
            continue
        expected = [*(scores + scale * network.rollout_values(positions, 0)[:, seat_of_side]), state.scores()]
        variance_after = scoring.variance_to_come(state)
        variances = np.linspace(variance_before, variance_after, len(expected))
        by_side = [_chances(np.array(own), variance) for own, variance in zip(expected, variances, strict=True)]
        chances.append([match.by_seat(own.round(3).tolist()) for own in by_side])
        scores = state.scores()
        variance_before = variance_after
        positions = []
    return chances


def _followed(position: Position, state: State) -> Position:
    position.follow(state.copy())
    position.refresh()
    return position


def _at_next_decision(position: Position) -> Position:
    """Return a copy with the forced moves made, as the critic has learned only from decisions."""
    if position.candidate_count == 1:
        return position.after(position.candidate(0))
    copy = position.copy()
    copy.refresh()
    return copy


def _chances(scores: Floats, variance: float) -> Floats:
    """Return each side's chance to end first, if the lead of one over another has this variance still to come."""
    if variance:
        leads = (scores[:, None] - scores) / np.sqrt(variance / 2)
        beaten = np.vectorize(_NORMAL.cdf)(leads[..., None] + _QUANTILES)
        beaten[np.diag_indices(len(scores))] = 1
        weights = beaten.prod(1).mean(1)
    else:
        weights = scores == scores.max()
    return np.asarray(weights / weights.sum())
