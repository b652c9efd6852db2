"""A run's history shows how its figures settled, and which of its blocks are worth a look."""

from collections.abc import Callable, Sequence

import numpy as np

from arena.tournament.results import MATCHES_A_PAGE, BlockPage
from arena.tournament.stats.blocks import Floats
from arena.tournament.store.reader import RunReader

FEWEST_CHECKPOINTS = 10
MOST_CHECKPOINTS = 60
FIGURES_FITTED = 10_000
"""Each checkpoint fits every bot's figure anew, so a large field gets only as many as make up this number."""
BLOCKS_OF_EACH_KIND = 6


class RunHistory:
    def __init__(self, run: RunReader) -> None:
        checkpoints = min(max(FIGURES_FITTED // len(run.settings.bots), FEWEST_CHECKPOINTS), MOST_CHECKPOINTS)
        self._stride = -(-run.stored_matches() // checkpoints)
        self.page_matches = min(self._stride, MATCHES_A_PAGE)
        """A page should hold so many matches, since a checkpoint can only follow a page."""
        self._seen = self._last_block = 0
        self.matches: list[int] = []
        self.blocks: list[int] = []
        """Each checkpoint comes after so many `matches`, and after the block of this number."""
        self.figures: list[Floats] = []
        """The figure that the game ranks by is kept for each checkpoint and bot."""
        self._firsts: list[int] = []
        self._widest: list[tuple[float, int]] = []

    def see(self, page: BlockPage, figures: Callable[[], Floats]) -> None:
        self._seen += page.sides.shape[0] * page.sides.shape[1]
        self._last_block = int(page.numbers[-1])
        if self._seen - sum(self.matches[-1:]) > self._stride - self.page_matches:
            self._checkpoint(figures())
        self._firsts.append(int(page.numbers[0]))
        gaps = np.ptp(page.blocks.mean_scores, axis=1) * (page.blocks.sides > 0).all(1)
        self._widest += [
            (-gaps[at], int(page.numbers[at])) for at in np.argsort(-gaps, kind="stable")[:BLOCKS_OF_EACH_KIND]
        ]

    def end(self, figures: Floats) -> None:
        """Let the last checkpoint come after all the matches, and hold the very figures of the report."""
        if self._seen > sum(self.matches[-1:]):
            self._checkpoint(figures)
        elif self.figures:
            self.figures[-1] = figures

    def _checkpoint(self, figures: Floats) -> None:
        self.matches.append(self._seen)
        self.blocks.append(self._last_block)
        self.figures.append(figures)

    def times(self, marks: Sequence[tuple[float, int]]) -> Floats:
        """Return about when each checkpoint was played, from a league's marks. One before the first has NaN."""
        times, blocks = np.array(marks, dtype=float).reshape(-1, 2).T
        if not len(times):
            return np.full(len(self.blocks), np.nan)
        # Between two marks of one block the league stood still, so a block lies just after the later of them.
        return np.asarray(np.interp(np.array(self.blocks) + 0.5, blocks, times, left=np.nan))

    @property
    def lopsided(self) -> list[int]:
        """The lopsided blocks have the widest gaps in mean score. The widest comes first."""
        return [block for gap, block in sorted(self._widest)[:BLOCKS_OF_EACH_KIND] if gap]

    @property
    def sample(self) -> list[int]:
        """The sample holds blocks from all over the run that are not among the lopsided ones."""
        lopsided = self.lopsided
        others = [block for block in self._firsts if block not in lopsided]
        return others[:: max(-(-len(others) // BLOCKS_OF_EACH_KIND), 1)]
