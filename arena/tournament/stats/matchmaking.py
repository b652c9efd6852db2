"""Matchmaking chooses the table that does most to put a ladder in order. Its rule is our own heuristic."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from arena.tournament.stats.blocks import Blocks, Floats, Integers, add_at, pair_matrix, sum_by
from arena.tournament.stats.elo import ELO_PER_LOGIT, MEAN_ELO, Ratings
from arena.tournament.stats.intervals import gap_variances
from arena.tournament.stats.misfit import PRIOR_BLOCKS
from arena.tournament.stats.schedule import PlayedSchedule
from arena.tournament.stats.scores import AdjustedScores

UNKNOWN_ELO = 400
"""A rating has this standard deviation before its bot has played."""
LUCK = 2.0
"""Tables are chosen only by the part of a gap that lies beyond so many standard deviations.

Otherwise a lucky bot would be paired with other lucky ones, and would keep its luck while its interval shrank.
"""


class Belief(NamedTuple):
    """A belief is a rough estimate of all ratings, for choosing what to play. Only their differences mean anything."""

    values: Floats
    covariance: Floats
    clear_gaps: Floats
    """Each pair of bots is at least this far apart, beyond what luck would explain."""
    precision: Floats
    """The next block between two bots adds this much to the inverse variance of their gap."""
    tables: Integers
    """These tables have played, and one may be listed twice."""
    filled: Floats
    """Each of them has played this many times the blocks after which its misfit outweighs its noise."""
    saturation: float

    def gap_variances(self) -> Floats:
        return gap_variances(self.covariance)


class Survey:
    """A survey sums a ladder's blocks in one pass to give a belief. `swing` is None for a game ranked by Elo."""

    def __init__(self, bots: int, table_size: int, block_matches: int, swing: float | None) -> None:
        self._table_size = table_size
        self._block_matches = block_matches
        self._swing = swing
        self._schedule = PlayedSchedule(bots, table_size, "league")
        self._estimator = Ratings(self._schedule) if swing is None else AdjustedScores(self._schedule, swing)
        self._sum, self._squares = np.zeros((2, bots, bots))

    @property
    def met(self) -> Floats:
        """Each pair of bots has played this many blocks together."""
        return self._schedule.meetings()

    def add(self, blocks: Blocks) -> None:
        self._schedule.add(blocks)
        firsts, seconds = blocks.pairs
        means = blocks.mean_scores
        results = blocks.points / blocks.weight if self._swing is None else means[:, firsts] - means[:, seconds]
        for total, power in ((self._sum, 1), (self._squares, 2)):
            add_at(total, blocks.bots[:, firsts], blocks.bots[:, seconds], results**power)

    def belief(self, with_misfit: bool = True) -> Belief:
        """Return the belief. With the misfit, a table that has played much has little more to tell."""
        met = self.met
        (sums, blocks, *_) = self._schedule.tables
        rated = met.any(1).sum()
        values = np.nan_to_num(self._estimator.so_far(), nan=MEAN_ELO if self._swing is None else 0)
        if self._swing is not None:
            values *= 1 - 1 / max(rated, 2)  # This turns adjusted scores into ratings.
        saturation = self._estimator.misfit.saturation if with_misfit else np.inf
        worth = blocks / (1 + blocks / saturation)
        worth = pair_matrix(len(met), sums, worth, worth)
        gaps = np.abs(values[:, None] - values)
        covariance = self._covariance(worth * self._precision(gaps, met))
        clear_gaps = np.maximum(gaps - LUCK * np.sqrt(gap_variances(covariance)), 0)
        precision = self._precision(clear_gaps, met)
        if with_misfit and self._swing is None:  # What a block tells of Elo depends on the gap, and so on the luck.
            covariance = self._covariance(worth * precision)
        tables_a_pair = max(rated - 2, 1) if self._table_size == 3 else 1
        precision /= (1 + met / tables_a_pair / saturation) ** 2
        return Belief(values, covariance, clear_gaps, precision, sums.bots, blocks[:, 0] / saturation, saturation)

    def _precision(self, gaps: Floats, met: Floats) -> Floats:
        """Return what one block adds to the inverse variance of each gap."""
        if self._swing is None:
            spread = 0.25 / np.cosh(gaps / ELO_PER_LOGIT / 2) ** 2
            slope = spread / ELO_PER_LOGIT
            usual = spread / self._block_matches
        else:
            slope = self._table_size / (self._table_size - 1)
            usual = (self._swing / 2) ** 2
        # Two versions that play alike scatter little, so a few blocks tell them apart as far as they can be.
        scatter = self._squares - self._sum**2 / np.maximum(met, 1)
        variance = (scatter + scatter.T + PRIOR_BLOCKS * usual) / (np.maximum(met - 1, 0) + PRIOR_BLOCKS)
        return np.asarray(slope**2 / variance * 2 / self._table_size)

    def _covariance(self, known: Floats) -> Floats:
        unknown = UNKNOWN_ELO if self._swing is None else 2 * self._swing
        return np.asarray(np.linalg.inv(np.diag(known.sum(1) + unknown**-2.0) - known))


def best_table(belief: Belief, active: Sequence[int], size: int, newcomer: int | None = None) -> tuple[int, ...]:
    """Return the table at which one block is expected to correct most misplacement, counted in rating.

    Two bots whose gap has deviation s and lies z deviations from zero are misplaced by an amount that falls by
    φ(z) ÷ 2s for each unit of variance removed. A block removes variance from every gap that it is linked to.
    With a `newcomer`, only its own gaps count, and it is always seated.
    """
    among = np.ix_(active, active)
    covariance = belief.covariance[among]
    precision = belief.precision[among]
    variances = belief.gap_variances()[among]
    z_squared = belief.clear_gaps[among] ** 2 / variances
    # The heavier tail of a Student's curve keeps a bot from being left alone after a few freak results.
    doubt = (1 + z_squared / 5) ** -3 / np.sqrt(variances)
    np.fill_diagonal(doubt, 0)
    allowed = ~np.eye(len(active), dtype=bool)
    if newcomer is not None:
        own = np.array(active) == newcomer
        allowed &= own[:, None] | own
        doubt *= allowed
    spread = covariance @ (np.diag(doubt.sum(1)) - doubt) @ covariance
    gain = (np.diag(spread)[:, None] + np.diag(spread) - 2 * spread) / (1 / precision + variances)
    table = list(divmod(int(np.where(allowed, gain, -np.inf).argmax()), len(active)))
    if size == 3:
        with_both = np.isin(belief.tables, [active[place] for place in table]).sum(1) == 2
        filled = sum_by(belief.tables[with_both], belief.filled[with_both].repeat(size), len(belief.values))
        added: Floats = gain[table].sum(0) / (1 + filled[list(active)]) ** 2
        added[table] = -np.inf
        table.append(int(added.argmax()))
    return tuple(sorted(active[place] for place in table))


def after_blocks(belief: Belief, table: Sequence[int], blocks: int) -> Belief:
    """Return the belief with the certainty that these blocks will add, so that tables chosen meanwhile go elsewhere.

    Each pair is a rank-one update of the covariance, by Sherman and Morrison, "Adjustment of an Inverse Matrix
    Corresponding to a Change in One Element of a Given Matrix" (1950).
    """
    covariance = belief.covariance
    for place, one in enumerate(table):
        for other in table[:place]:
            with_gap = covariance[one] - covariance[other]
            noise = 1 / (blocks * belief.precision[one, other])
            covariance = covariance - np.outer(with_gap, with_gap) / (noise + with_gap[one] - with_gap[other])
    tables = np.vstack([belief.tables, table])
    filled = np.append(belief.filled, blocks / belief.saturation)
    return belief._replace(covariance=covariance, tables=tables, filled=filled)
