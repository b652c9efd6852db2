"""Choose the estimator that ranks a run, to suit its game and its schedule."""

from arena.analysis.reports.model import FigureName
from arena.tournament.results import SHARE_SWING, BlockPage, PairedComparison, comparison_of
from arena.tournament.stats.blocks import Blocks, Floats
from arena.tournament.stats.elo import ELO_PER_LOGIT, MEAN_ELO, Ratings, logit
from arena.tournament.stats.head_to_head import HeadToHead
from arena.tournament.stats.intervals import Estimate, Fit
from arena.tournament.stats.paired import PairedSums
from arena.tournament.stats.schedule import Evenness, PlayedSchedule
from arena.tournament.stats.scores import AdjustedScores, Scores
from arena.tournament.stats.sequential import STOPPING_ALLOWANCE
from arena.tournament.store.reader import RunReader

MIN_SHARE = 0.001
"""The distance from 0 and 1 at which a share is clipped. One from branches or adjusted for luck may pass either."""


class Estimates:
    """All estimators of a run. `add` every page, `fit`, `add_residuals` for every block, and then ask for `fits`."""

    def __init__(self, run: RunReader, bots: int) -> None:
        settings = run.settings
        swing = run.scoring.swing
        self._by_elo = run.scoring.ranked_by == "elo"
        self._is_branched = settings.branching is not None
        self._takes_out_luck = settings.luck
        reference = 0 if settings.league else None
        planned = "league" if settings.league else "round-robin" if settings.against else settings.schedule
        self.schedule = PlayedSchedule(bots, run.shape.table_size, planned)
        self.comparison = comparison_of(run)
        self.widening = STOPPING_ALLOWANCE if self.comparison else 1.0
        """The factor by which every interval of the run must be widened, to allow for optional stopping."""
        self.scores = Scores(self.schedule, swing)
        self.head_to_head = HeadToHead(self.schedule, swing)
        self._ratings = Ratings(self.schedule, reference)
        self._adjusted = AdjustedScores(self.schedule, swing, reference)

    @property
    def ranked_by(self) -> FigureName:
        if self._by_elo:
            return "elo"
        return "score" if self.evenness() == "even" else "adjusted_score"

    def pools(self) -> list[list[int]]:
        """Return the groups of bots that are ranked together."""
        return self.schedule.pools()

    def evenness(self) -> Evenness:
        return self.schedule.evenness()

    def add(self, page: BlockPage) -> None:
        self.schedule.add(page.blocks)
        if self.comparison:
            self.comparison.feed(page)

    def point_estimates(self) -> Floats:
        """Return the figure that the bots are ranked by, from the pages so far and without intervals."""
        if tested := self._test_fit():
            return tested.values
        if self._by_elo:
            return self._ratings.point_estimates()
        if self.schedule.is_gauntlet:
            return self.head_to_head.point_estimates()
        return (self.scores if self.ranked_by == "score" else self._adjusted).point_estimates()

    def fit(self) -> None:
        self._estimators: list[Ratings | Scores | HeadToHead | AdjustedScores]
        self._estimators = [self._ratings, self.scores, self.head_to_head]
        if self.ranked_by == "adjusted_score" and not self.schedule.is_gauntlet:
            self._estimators.append(self._adjusted)
        for estimator in self._estimators:
            estimator.fit()

    def add_residuals(self, blocks: Blocks) -> None:
        for estimator in self._estimators:
            estimator.add_residuals(blocks)

    def fits(self) -> dict[FigureName, Fit]:
        fits: dict[FigureName, Fit] = {"elo": self._ratings.result(), "score": self.scores.result()}
        if self.ranked_by == "adjusted_score":
            fits["adjusted_score"] = self.head_to_head.leads() if self.schedule.is_gauntlet else self._adjusted.result()
        if tested := self._test_fit():
            fits[self.ranked_by] = tested
        return {name: fit.widened(self.widening) for name, fit in fits.items()}

    def _test_fit(self) -> Fit | None:
        """Return the estimate of a comparison's test, if that knows more than the results of the matches show."""
        if not (self.comparison and self.comparison.test.blocks and (self._is_branched or self._takes_out_luck)):
            return None
        mean = self.comparison.test.mean()
        blocks = self.comparison.test.blocks
        if not self._by_elo:
            return Fit.of_two(mean, 0.0, blocks)
        is_inside = [share is not None and MIN_SHARE < share < 1 - MIN_SHARE for share in mean]
        if not self._is_branched and not all(is_inside):  # Near a perfect score, the plain Elo has the better bounds.
            return None
        shares = mean.clipped(MIN_SHARE, 1 - MIN_SHARE)
        value, *ends = (ELO_PER_LOGIT * logit(share) if share else None for share in shares)
        low, high = (end if inside else None for end, inside in zip(ends, is_inside[1:], strict=True))
        return Fit.of_two(Estimate(value, low, high), MEAN_ELO, blocks)


class PairedEstimates(Estimates):
    """The estimators of two bots that play common opponents. Those are not rated."""

    comparison: PairedComparison

    def __init__(self, run: RunReader, bots: int) -> None:
        super().__init__(run, bots)
        self._shares = PairedSums(bots, SHARE_SWING, by_elo=True)

    def add(self, page: BlockPage) -> None:
        super().add(page)
        if not self._is_branched:
            self._shares.add(page.paired_shares(), page.blocks.bots[::2, 1])

    def pools(self) -> list[list[int]]:
        return [[0, 1]] if self.comparison.test.blocks else []

    def evenness(self) -> Evenness:
        return "even"

    def fits(self) -> dict[FigureName, Fit]:
        # Branches measure no Elo, so a branched run has none.
        other = self.scores.result() if self._by_elo else self._shares.fit(self._shares.difference())
        fits: dict[FigureName, Fit] = {"elo": other, "score": other, self.ranked_by: self._test_fit()}
        return {name: fit.widened(self.widening) for name, fit in fits.items()}

    def _test_fit(self) -> Fit:
        return self.comparison.sums.fit(self.comparison.test.mean())
