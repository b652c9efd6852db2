"""Choose the table that does most to put a ladder in order. The rule is our own heuristic."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from arena.tournament.stats.blocks import Blocks, Floats, Integers, add_at, pair_matrix, sum_by
from arena.tournament.stats.elo import ELO_PER_LOGIT, MEAN_ELO, Ratings
from arena.tournament.stats.intervals import gap_variances
from arena.tournament.stats.lack_of_fit import PRIOR_BLOCKS
from arena.tournament.stats.schedule import PlayedSchedule
from arena.tournament.stats.scores import AdjustedScores

PRIOR_ELO_DEVIATION = 400
"""The standard deviation of a rating before its bot has played."""
LUCK_DEVIATIONS = 2.0
"""The number of standard deviations by which each gap is shrunk towards zero before tables are chosen by it.

Otherwise a lucky bot would be paired with other lucky ones, and would keep its luck while its interval shrank.
"""


class RatingPosterior(NamedTuple):
    """An approximate Gaussian posterior over all ratings, for choosing what to play. Only differences matter."""

    values: Floats
    covariance: Floats
    shrunk_gaps: Floats
    """The absolute gap of each pair of bots, less what luck would explain."""
    precision: Floats
    """For each pair of bots, the inverse variance that their next block adds to their gap."""
    tables: Integers
    """The tables that have played. One may be listed twice."""
    saturations: Floats
    """For each of the `tables`, its number of blocks divided by `saturation`."""
    saturation: float
    """The number of blocks after which a table's lack of fit outweighs its sampling noise."""

    def gap_variances(self) -> Floats:
        return gap_variances(self.covariance)


class LadderSummary:
    """A one-pass summary of a ladder's blocks, which gives the posterior. `swing` is None in a game ranked by Elo."""

    def __init__(self, bots: int, table_size: int, block_matches: int, swing: float | None) -> None:
        self._table_size = table_size
        self._block_matches = block_matches
        self._swing = swing
        self._schedule = PlayedSchedule(bots, table_size, "league")
        self._estimator = Ratings(self._schedule) if swing is None else AdjustedScores(self._schedule, swing)
        # By pair of bots: the sum of the blocks' results, and of their squares.
        self._sum = np.zeros((bots, bots))
        self._squares = np.zeros((bots, bots))

    @property
    def met(self) -> Floats:
        """The number of blocks that each pair of bots has played together."""
        return self._schedule.meetings()

    def add(self, blocks: Blocks) -> None:
        self._schedule.add(blocks)
        firsts, seconds = blocks.pairs
        means = blocks.mean_scores
        results = blocks.points / blocks.weight if self._swing is None else means[:, firsts] - means[:, seconds]
        for total, power in ((self._sum, 1), (self._squares, 2)):
            add_at(total, blocks.bots[:, firsts], blocks.bots[:, seconds], results**power)

    def posterior(self, with_lack_of_fit: bool = True) -> RatingPosterior:
        """Return the posterior. Allowing for lack of fit, a table that has played much has little more to tell."""
        met = self.met
        sums, blocks, *_ = self._schedule.tables
        rated = met.any(1).sum()
        values = np.nan_to_num(self._estimator.point_estimates(), nan=MEAN_ELO if self._swing is None else 0)
        if self._swing is not None:
            values *= 1 - 1 / max(rated, 2)  # This turns adjusted scores into ratings.
        saturation = self._estimator.lack_of_fit.saturation if with_lack_of_fit else np.inf
        effective_blocks = blocks / (1 + blocks / saturation)
        pair_blocks = pair_matrix(len(met), sums, effective_blocks, effective_blocks)
        gaps = np.abs(values[:, None] - values)
        covariance = self._covariance(pair_blocks * self._precision(gaps, met))
        shrunk_gaps = np.maximum(gaps - LUCK_DEVIATIONS * np.sqrt(gap_variances(covariance)), 0)
        precision = self._precision(shrunk_gaps, met)
        if (
            with_lack_of_fit and self._swing is None
        ):  # A block's information on Elo depends on the gap, and so on the luck.
            covariance = self._covariance(pair_blocks * precision)
        tables_per_pair = max(rated - 2, 1) if self._table_size == 3 else 1
        precision /= (1 + met / tables_per_pair / saturation) ** 2  # The slope of `effective_blocks`.
        return RatingPosterior(
            values, covariance, shrunk_gaps, precision, sums.bots, blocks[:, 0] / saturation, saturation
        )

    def _precision(self, gaps: Floats, met: Floats) -> Floats:
        """Return the Fisher information of one block about each gap."""
        if self._swing is None:
            bernoulli_variance = 0.25 / np.cosh(gaps / ELO_PER_LOGIT / 2) ** 2
            slope = bernoulli_variance / ELO_PER_LOGIT
            prior_variance = bernoulli_variance / self._block_matches
        else:
            slope = self._table_size / (self._table_size - 1)
            prior_variance = (self._swing / 2) ** 2
        # The results of two versions that play alike vary little, so a few blocks tell them apart as far as any can.
        squares = self._squares - self._sum**2 / np.maximum(met, 1)
        variance = (squares + squares.T + PRIOR_BLOCKS * prior_variance) / (np.maximum(met - 1, 0) + PRIOR_BLOCKS)
        return np.asarray(slope**2 / variance * 2 / self._table_size)

    def _covariance(self, information: Floats) -> Floats:
        """Return the posterior covariance of the ratings, given the information about each gap."""
        prior_deviation = PRIOR_ELO_DEVIATION if self._swing is None else 2 * self._swing
        return np.asarray(np.linalg.inv(np.diag(information.sum(1) + prior_deviation**-2.0) - information))


def best_table(
    belief: RatingPosterior, active: Sequence[int], size: int, newcomer: int | None = None, costs: Floats | None = None
) -> tuple[int, ...]:
    """Return the table at which one block most reduces the expected loss from wrong orderings, in rating points.

    If a gap has standard deviation s and lies z deviations from zero, its expected loss falls by φ(z) / 2s for each
    unit of variance removed. A block removes variance from every gap that is correlated with its own.
    With a `newcomer`, only its own gaps count, and it is always seated. With each bot's `costs`, the reduction is
    taken per unit of the table's total cost.
    """
    among = np.ix_(active, active)
    covariance = belief.covariance[among]
    precision = belief.precision[among]
    variances = belief.gap_variances()[among]
    z_squared = belief.shrunk_gaps[among] ** 2 / variances
    # Student's density stands in for φ: its heavier tail keeps a bot from being left alone after a few freak results.
    loss_slopes = (1 + z_squared / 5) ** -3 / np.sqrt(variances)
    np.fill_diagonal(loss_slopes, 0)
    allowed = ~np.eye(len(active), dtype=bool)
    if newcomer is not None:
        own = np.array(active) == newcomer
        allowed &= own[:, None] | own
        loss_slopes *= allowed
    weighted = covariance @ (np.diag(loss_slopes.sum(1)) - loss_slopes) @ covariance
    gain = (np.diag(weighted)[:, None] + np.diag(weighted) - 2 * weighted) / (1 / precision + variances)
    cost = np.ones(len(active)) if costs is None else costs[list(active)]
    best_pair = int(np.where(allowed, gain / (cost[:, None] + cost), -np.inf).argmax())
    table = list(divmod(best_pair, len(active)))
    if size == 3:  # The third bot is the one that adds most, discounted by how saturated its table with the pair is.
        with_both = np.isin(belief.tables, [active[place] for place in table]).sum(1) == 2
        saturations = sum_by(belief.tables[with_both], belief.saturations[with_both].repeat(size), len(belief.values))
        added: Floats = gain[table].sum(0) / (1 + saturations[list(active)]) ** 2 / (cost[table].sum() + cost)
        added[table] = -np.inf
        table.append(int(added.argmax()))
    return tuple(sorted(active[place] for place in table))


def with_pending_blocks(belief: RatingPosterior, table: Sequence[int], blocks: int) -> RatingPosterior:
    """Return the posterior with the information that these blocks will add, so that the next tables go elsewhere.

    Each pair is a rank-one update of the covariance, by Sherman and Morrison, "Adjustment of an Inverse Matrix
    Corresponding to a Change in One Element of a Given Matrix" (1950).
    """
    covariance = belief.covariance
    for place, one in enumerate(table):
        for other in table[:place]:
            gap_covariance = covariance[one] - covariance[other]
            noise_variance = 1 / (blocks * belief.precision[one, other])
            covariance = covariance - np.outer(gap_covariance, gap_covariance) / (
                noise_variance + gap_covariance[one] - gap_covariance[other]
            )
    tables = np.vstack([belief.tables, table])
    saturations = np.append(belief.saturations, blocks / belief.saturation)
    return belief._replace(covariance=covariance, tables=tables, saturations=saturations)
